"""A striker and a keeper, for robots with omni wheels and a dribbler. Both robots run this file.

Numbers are metres, seconds and radians. A bearing is 0 straight ahead, and grows to the left.
The centre spot is x = 0, y = 0, and we attack toward +x. docs/guide/strategy.md lists all that a robot knows.
"""

from math import cos, hypot, sin

from onboard.players import Ball, Drive, Pose, Setup, View

TURN_GAIN = 4.0  # Higher turns faster, but too high makes the robot wobble.
DRIVE_GAIN = 3.0  # The same, for driving.
CARRY_TURN = 1.8  # The fastest turn with the ball. A faster one loses it.
AIM = 0.07  # Kick when the aim is this good.
PATIENCE = 1.5  # The keeper fetches a ball that has been still for this long.


class Strategy:
    def __init__(self, setup: Setup) -> None:
        """This runs at every kick-off. Keep on `self` what the robot should remember."""
        self.setup = setup
        self.still_s = 0.0

    def step(self, view: View) -> Drive:
        """This runs for every camera frame, and says how to move until the next one."""
        ball, pose = view.ball, view.pose
        if view.held:
            return self.shoot(view)
        if ball is None:  # Drive toward the middle, to see round whatever hides the ball.
            return self.go_to(pose, -0.4 * self.setup.number, 0.3 * sin(view.playing_s), 0.0) if pose else Drive(turn=1)

        self.still_s = self.still_s + view.dt if hypot(ball.vx, ball.vy) < 0.25 else 0.0
        is_keeper = self.setup.number == 1 and view.mate is not None
        # The referee sends off a robot that does not play the ball, so a keeper must come out too.
        if is_keeper and pose and ball.range > 0.3 and self.still_s < PATIENCE:
            return self.keep_goal(pose, ball)
        return self.chase(ball)

    def chase(self, ball: Ball) -> Drive:
        """Drive to the ball, but wait near it until the dribbler faces it."""
        wait_at = 0.05 if abs(ball.bearing) < 0.4 else 2.5 * self.setup.radius
        speed = min(DRIVE_GAIN * (ball.range - wait_at), 0.7 * self.setup.speed)
        forward, left = speed * cos(ball.bearing), speed * sin(ball.bearing)
        return Drive(forward=forward, left=left, turn=TURN_GAIN * ball.bearing, dribble=True)

    def shoot(self, view: View) -> Drive:
        """Circle round the ball until the open part of the goal is ahead, and kick."""
        if view.opening is None:  # A robot hides the goal, so step aside.
            return Drive(left=0.3, dribble=True)
        error = view.opening.bearing
        turn = max(-CARRY_TURN, min(TURN_GAIN * error, CARRY_TURN))
        kick = 1.0 if abs(error) < AIM else 0.0
        return Drive(left=-turn * self.setup.radius, turn=turn, kick=kick, dribble=True)

    def keep_goal(self, pose: Pose, ball: Ball) -> Drive:
        """Stand in front of our penalty area, between the ball and the goal."""
        post = self.setup.goal_width / 2
        return self.go_to(pose, -0.33 * self.setup.length, max(-post, min(0.6 * ball.y, post)), ball.bearing)

    def go_to(self, pose: Pose, x: float, y: float, face: float) -> Drive:
        """Drive to a place on the field, and turn toward the bearing `face`."""
        dx, dy = x - pose.x, y - pose.y
        forward = dx * cos(pose.heading) + dy * sin(pose.heading)
        left = dy * cos(pose.heading) - dx * sin(pose.heading)
        return Drive(forward=DRIVE_GAIN * forward, left=DRIVE_GAIN * left, turn=TURN_GAIN * face, dribble=True)
