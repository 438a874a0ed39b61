"""A match policy's three choices, and the motion that follows from them in each tick until the next choice."""

from dataclasses import dataclass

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
from onboard.brain.geometry import angle_between, clamp, rotate, shortened, turned, unit
from onboard.brain.match.features import ball_ahead, banked_y, bounce_y, corner_y, nearest_two, place_on_arrival
from onboard.brain.setup import Setup
from onboard.brain.signals import Motion

# "Outward" is toward the side of the field that the ball is on, for a robot that faces the attacked goal.
MOVES = (
    "charge",
    "go ahead and outward",
    "go outward",
    "go back and outward",
    "go back",
    "go back and inward",
    "go inward",
    "go ahead and inward",
    "stop",
    "fetch the ball",
    "get behind the ball",
    "keep goal",
    "block the shot",
    "wait on the far wing",
    "curve in behind the ball",
)
FACES = (
    "the opening",
    "the near corner",
    "the far corner",
    "the goal by the near wall",
    "the goal by the far wall",
    "the teammate",
    "away from the nearest opponent",
)
"""What a held ball is aimed at. A robot without the ball faces the ball, turned a little toward this."""
HANDLINGS = ("carry gently", "carry fast", "shoot when aimed", "kick at once")
CHOICES = (MOVES, FACES, HANDLINGS)
OPTIONS = sum(map(len, CHOICES))

_STOP, _FETCH, _BEHIND, _KEEP, _BLOCK, _WAIT, _CURVE = range(8, 15)
_OPENING, _NEAR, _FAR, _NEAR_WALL, _FAR_WALL, _MATE, _AWAY = range(7)
_GENTLY, _FAST, _SHOOT, _KICK = range(4)
_DIAGONAL = 0.5**0.5
_DRIVE_GAIN, _TURN_GAIN = 6.0, 9.0
_MOUTH = 0.3
"""How far off its front the robot lets the ball arrive, in radians."""


@dataclass(slots=True)
class Choice:
    move: int = _STOP
    face: int = _OPENING
    handling: int = _GENTLY
    mirror: float = 1.0
    """-1 if the field was mirrored when this was chosen."""


def _keeping_spot(belief: Belief, setup: Setup, ball_x: float, ball_y: float) -> tuple[float, float]:
    """Before the penalty area: where a shot will pass, off a wall too, or else between the ball and the goal."""
    ball, wall = belief.ball, bounce_y(setup)
    x = 0.3 * setup.radius - min(setup.area_x, 0.5 * setup.length - 2.0 * setup.radius)
    post = 0.5 * setup.goal_width + setup.radius
    between = ball_y * min((x + setup.goal_x) / max(ball_x + setup.goal_x, 0.01), 1.0)
    straight = ball.y + ball.vy * (x - ball.x) / min(ball.vx, -0.01)
    passing = clamp(straight, wall) - setup.wall_bounce * (straight - clamp(straight, wall))
    shot = (ball.vx < -0.5 * setup.speed) & (ball.x > x) & (abs(passing) < post + setup.radius)
    return x, clamp(passing if shot else between, post)


def _spot(choice: Choice, belief: Belief, setup: Setup, ball_x: float, ball_y: float) -> tuple[float, float]:
    """Where one of the moves that have a place leads."""
    move, pose, contact = choice.move, belief.pose, setup.radius + setup.ball_radius
    defending = move == _BLOCK
    way_x, way_y = (-setup.goal_x if defending else setup.goal_x) - ball_x, -ball_y
    way_x, way_y = (ball_x - pose.x, ball_y - pose.y) if move == _FETCH else (way_x, way_y)
    way_x, way_y, _ = unit(way_x, way_y)
    along, across = rotate(pose.x - ball_x, pose.y - ball_y, way_x, -way_y)
    # A robot on the wrong side goes round the ball, not through it.
    wrong_side = (-along if defending else along) > -0.7 * contact
    aside = (1.9 * contact if across > 0.0 else -1.9 * contact) if wrong_side else 0.0
    # One that fetches the ball stands off until its dribbler faces it.
    askew = min(1.0 - (way_x * pose.cos + way_y * pose.sin), 0.8)
    ahead = 2.2 * contact if defending else -1.4 * contact
    dx, dy = rotate(-2.0 * askew * contact if move == _FETCH else ahead, 0.0 if move == _FETCH else aside, way_x, way_y)
    x, y = _keeping_spot(belief, setup, ball_x, ball_y) if move == _KEEP else (ball_x + dx, ball_y + dy)
    wing_x, wing_y = min(ball_x + 0.1 * setup.length, 0.25 * setup.length), -0.2 * setup.width * choice.mirror
    return wing_x if move == _WAIT else x, wing_y if move == _WAIT else y


def _velocity(choice: Choice, belief: Belief, setup: Setup, x: float, y: float) -> tuple[float, float]:
    move, ball, held = choice.move, belief.ball, belief.held != 0
    away = abs(ball.x - x) + abs(ball.y - y)
    ball_x, ball_y = ball_ahead(
        belief, setup, delay_of(belief, setup) + setup.lag + min(0.4 * away / (setup.speed + 1e-6), 0.3)
    )
    to_x, to_y = (0.5 * setup.length if held else ball_x) - x, (belief.opening_y if held else ball_y) - y
    line_x, line_y, distance = unit(to_x, to_y)
    along = 1.0 if (move <= 1) | (move == 7) else -1.0 if (move >= 3) & (move <= 5) else 0.0
    across = 1.0 if (move >= 1) & (move <= 3) else -1.0 if move >= 5 else 0.0
    speed = setup.speed * (_DIAGONAL if move & 1 else 1.0)
    vx, vy = rotate(speed * along, speed * across * choice.mirror, line_x, line_y)

    tangent = min(1.8 * setup.radius / (distance + 1e-6), 1.3)
    curve = clamp(-0.7 * angle_between(line_x, line_y, setup.goal_x - ball_x, -ball_y), tangent)
    curve_speed = setup.speed * (1.0 - 0.35 * abs(curve))
    vx, vy = turned(curve_speed * line_x, curve_speed * line_y, curve) if move == _CURVE else (vx, vy)

    spot_x, spot_y = _spot(choice, belief, setup, ball_x, ball_y)
    rest_x, rest_y = resting_place(belief, setup)
    to_x, to_y = shortened(_DRIVE_GAIN * (spot_x - rest_x), _DRIVE_GAIN * (spot_y - rest_y), setup.speed)
    return (vx, vy) if (move < _STOP) | (move == _CURVE) else (to_x, to_y) if move > _STOP else (0.0, 0.0)


def _spare_own_goal(belief: Belief, setup: Setup, x: float, y: float, vx: float, vy: float) -> tuple[float, float]:
    """Do not bump the ball toward the own goal. A dribbler that faces it will catch it, and may come at any speed."""
    ball_x, ball_y = ball_ahead(belief, setup, delay_of(belief, setup))
    line_x, line_y, distance = unit(ball_x - x, ball_y - y)
    along, across = rotate(-setup.goal_x - ball_x, -ball_y, line_x, -line_y)
    catches = (line_x * belief.pose.cos + line_y * belief.pose.sin > 0.9) & (setup.catch_speed > 0.0)
    risky = (along > 0.0) & (abs(across) < 0.6 * setup.goal_width + 0.3 * along) & (belief.held == 0) & (not catches)
    allowed = 3.0 * max(distance - 1.5 * (setup.radius + setup.ball_radius), 0.0)
    excess = max(vx * line_x + vy * line_y - allowed, 0.0) if risky else 0.0
    return vx - excess * line_x, vy - excess * line_y


def _target(choice: Choice, belief: Belief, setup: Setup, x: float, y: float) -> tuple[float, float]:
    """The way from the robot to what a shot aims at."""
    face, side = choice.face, choice.mirror if (choice.face == _NEAR) | (choice.face == _NEAR_WALL) else -choice.mirror
    goal_y = side * (corner_y(setup) if face <= _FAR else banked_y(setup))
    to_x, to_y = 0.5 * setup.length - x, (goal_y if (face != _OPENING) & (face < _MATE) else belief.opening_y) - y
    to_x, to_y = (belief.mate.x - x, belief.mate.y - y) if (face == _MATE) & has_mate(belief) else (to_x, to_y)
    distance, other_x, other_y, _, _, _ = nearest_two(belief, x, y, setup.length)
    return (x - other_x, y - other_y) if (face == _AWAY) & (distance < setup.length) else (to_x, to_y)


def steer(choice: Choice, belief: Belief, setup: Setup) -> Motion:
    held, velocity = belief.held != 0, belief.velocity
    x, y = place_on_arrival(belief, setup)
    cos, sin = heading_for_driving(belief, setup)
    vx, vy = _velocity(choice, belief, setup, x, y)
    vx, vy = _spare_own_goal(belief, setup, x, y, vx, vy)
    forward, left = rotate(vx, vy, cos, -sin)

    target_x, target_y = _target(choice, belief, setup, x, y)
    ball_x, ball_y = ball_ahead(belief, setup, delay_of(belief, setup) + 0.5 * setup.lag)
    to_target = angle_between(belief.pose.cos, belief.pose.sin, target_x, target_y)
    to_ball = angle_between(belief.pose.cos, belief.pose.sin, ball_x - x, ball_y - y)
    error = (to_target if held else to_ball + clamp(to_target - to_ball, _MOUTH)) - remaining_turn(belief, setup)
    turn = clamp(_TURN_GAIN * error, setup.turn_rate)

    # The body pushes the ball forward, but sideways and backward only the dribbler's grip holds it.
    change = (0.9 if choice.handling == _FAST else 0.45) * setup.grip * max(setup.lag, 0.03)
    gain_forward = forward - velocity.forward
    gentle_forward, gentle_left = shortened(min(gain_forward, 0.0), left - velocity.left, change)
    if held & (setup.catch_speed > 0.0):
        forward, left = velocity.forward + max(gain_forward, 0.0) + gentle_forward, velocity.left + gentle_left
        most = change / (setup.radius + setup.ball_radius)
        turn = clamp(velocity.turn + clamp(turn - velocity.turn, most), 1.6 * most)
    forward, left = shortened(forward, left if setup.sideways else 0.0, setup.speed)

    cos, sin = heading_on_arrival(belief, setup)
    along, across = rotate(target_x, target_y, cos, -sin)
    aimed = (along > 0.0) & (abs(across) < 0.06 * setup.goal_width + 0.04 * along)
    forward_enough = cos > -0.3  # A blind kick toward the own end is how own goals happen.
    armed = ((choice.handling == _KICK) & forward_enough) | ((choice.handling == _SHOOT) & aimed)
    scale = 0.0 if is_blind(belief) else 1000.0
    auto_kick = int(scale * setup.kick_speed) if armed & (belief.pose.located != 0) else 0
    dribble = (scale > 0.0) & (setup.catch_speed > 0.0)
    return Motion(int(scale * forward), int(scale * left), int(scale * turn), 0, auto_kick, dribble)
