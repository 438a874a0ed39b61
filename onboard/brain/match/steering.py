"""The motion that follows from a match policy's choices, in each tick until it chooses again."""

from onboard.brain.belief.motion import (
    delay_of,
    heading_for_driving,
    heading_on_arrival,
    is_blind,
    remaining_turn,
    resting_place,
)
from onboard.brain.belief.others import has_mate
from onboard.brain.belief.state import Belief
from onboard.brain.geometry import angle_between, angle_of, clamp, rotate, shortened, unit
from onboard.brain.match.features import ball_ahead, banked_y, corner_y, is_carrying, nearest_two, place_on_arrival
from onboard.brain.match.moves import Point, careful, velocity_of
from onboard.brain.match.options import AWAY, FAR, FAST, KICK, MATE, NEAR, NEAR_WALL, OPENING, SHOOT, Choice
from onboard.brain.match.skills import Skills
from onboard.brain.setup import Setup
from onboard.brain.signals import Motion


def _target(choice: Choice, belief: Belief, setup: Setup, skills: Skills, x: float, y: float) -> Point:
    """The place that a shot aims at."""
    face, side = choice.face, choice.mirror if (choice.face == NEAR) | (choice.face == NEAR_WALL) else -choice.mirror
    goal_y = side * (skills.corner * corner_y(setup) if face <= FAR else skills.bank * banked_y(setup))
    to_x, to_y = 0.5 * setup.length, goal_y if (face != OPENING) & (face < MATE) else belief.opening_y
    to_x, to_y = (belief.mate.x, belief.mate.y) if (face == MATE) & has_mate(belief) else (to_x, to_y)
    distance, other_x, other_y, _, _, _ = nearest_two(belief, x, y, setup.length)
    fleeing = (face == AWAY) & (distance < setup.length)
    return (x + 3.0 * (x - other_x), y + 3.0 * (y - other_y)) if fleeing else (to_x, to_y)


def _is_armed(choice: Choice, belief: Belief, setup: Setup, skills: Skills, aim_x: float, aim_y: float) -> bool:
    pose, (cos, sin) = belief.pose, heading_on_arrival(belief, setup)
    cos, sin = pose.cos + skills.aim_lead * (cos - pose.cos), pose.sin + skills.aim_lead * (sin - pose.sin)
    along, across = rotate(aim_x, aim_y, cos, -sin)
    aimed = (along > 0.0) & (abs(across) < skills.aim_width * setup.goal_width + skills.aim_angle * along)
    forward_enough = cos > -0.3  # A blind kick toward the own end is how own goals happen.
    return (((choice.handling == KICK) & forward_enough) | ((choice.handling == SHOOT) & aimed)) & (pose.located != 0)


def steer(choice: Choice, belief: Belief, setup: Setup, skills: Skills) -> Motion:
    """For a robot that cannot move sideways, pass the result to `on_two_wheels`."""
    pose, velocity, carrying = belief.pose, belief.velocity, is_carrying(belief, setup)
    x, y = place_on_arrival(belief, setup)
    target_x, target_y = _target(choice, belief, setup, skills, x, y)
    armed = _is_armed(choice, belief, setup, skills, target_x - x, target_y - y)
    # A robot with no kicker shoots by driving into the ball with its dribbler off.
    dribbles = (setup.catch_speed > 0.0) & ((setup.kick_speed > 0.0) | (not armed))

    wanted = velocity_of(choice, belief, setup, skills, (x, y), (target_x, target_y))
    vx, vy = careful(belief, setup, skills, (x, y), wanted, dribbles)
    cos, sin = heading_for_driving(belief, setup)
    forward, left = rotate(vx, vy, cos, -sin)
    boost = skills.boost if setup.sideways else 0.0
    forward, left = forward + boost * (forward - velocity.forward), left + boost * (left - velocity.left)

    ball_x, ball_y = ball_ahead(belief, setup, delay_of(belief, setup) + skills.face_lead * setup.lag)
    to_target = angle_between(pose.cos, pose.sin, target_x - x, target_y - y)
    to_ball = angle_between(pose.cos, pose.sin, ball_x - x, ball_y - y)
    error = to_target if carrying else to_ball + clamp(to_target - to_ball, skills.mouth)
    turn = clamp(skills.turn_gain * (error - skills.turn_damping * remaining_turn(belief, setup)), setup.turn_rate)

    # The body pushes the ball forward, but sideways and backward only the dribbler's grip holds it.
    change = (skills.fast_grip if choice.handling == FAST else skills.gentle_grip) * setup.grip * max(setup.lag, 0.03)
    gain_forward = forward - velocity.forward
    gain_left = left - velocity.left if setup.sideways else 0.0
    gentle_forward, gentle_left = shortened(min(gain_forward, 0.0), gain_left, change)
    if carrying & dribbles:
        forward, left = velocity.forward + max(gain_forward, 0.0) + gentle_forward, velocity.left + gentle_left
        most = change * (1.0 / (setup.radius + setup.ball_radius))
        turn = clamp(velocity.turn + clamp(turn - velocity.turn, most), min(skills.swing * most, setup.turn_rate))
    forward, left = shortened(forward, left, setup.speed)

    scale = 0.0 if is_blind(belief) else 1000.0
    power = min(skills.pass_power, 1.0) if (choice.face == MATE) & has_mate(belief) else 1.0
    auto_kick = int(scale * power * setup.kick_speed) if armed else 0
    return Motion(int(scale * forward), int(scale * left), int(scale * turn), 0, auto_kick, dribbles & (scale > 0.0))


def _inside(place: float, speed: float, limit: float, gain: float) -> float:
    return min(max(speed, -gain * (limit + place)), gain * (limit - place))


def on_two_wheels(motion: Motion, belief: Belief, setup: Setup, skills: Skills) -> Motion:
    """Turn to drive the wanted way, forward or backward. A robot that carries the ball keeps to its aim."""
    pose, ball, (cos, sin) = belief.pose, belief.ball, heading_for_driving(belief, setup)
    vx, vy = rotate(motion.forward * 0.001, motion.left * 0.001, cos, sin)
    # The guard can only stop such a robot at a limit, so it must turn away in good time.
    rest_x, rest_y = resting_place(belief, setup)
    if (pose.located != 0) & (setup.margin > 0.0) & (not is_blind(belief)):
        vx = _inside(rest_x, vx, 0.5 * setup.length - skills.end_margin * setup.radius, skills.edge_gain)
        vy = _inside(rest_y, vy, 0.5 * setup.width - skills.side_margin * setup.radius, skills.edge_gain)
    way_x, way_y, speed = unit(vx, vy)
    ball_x, ball_y, _ = unit(ball.x - pose.x, ball.y - pose.y)
    ahead, aside = rotate(way_x, way_y, pose.cos, -pose.sin)
    gear = 1.0 if ahead + skills.reverse * (way_x * ball_x + way_y * ball_y) >= 0.0 else -1.0
    error = angle_of(gear * ahead, gear * aside) - skills.turn_damping * remaining_turn(belief, setup)
    turn = clamp(skills.turn_gain * error, setup.turn_rate)
    forward = gear * min(speed, setup.speed) * max(1.0 - abs(error) * (1.0 / skills.widest_error), 0.0)
    keeps_facing = is_carrying(belief, setup) | (speed <= skills.least_speed * setup.speed)
    forward = clamp(vx * cos + vy * sin, setup.speed) if keeps_facing else forward
    turning = motion.turn if keeps_facing else int(1000.0 * turn)
    return Motion(int(1000.0 * forward), 0, turning, motion.kick, motion.auto_kick, motion.dribble)
