"""A match policy's three choices, and the motion that follows from them in each tick until the next choice."""

from dataclasses import dataclass

from onboard.brain.belief.motion import delay_of, heading_on_arrival, is_blind, remaining_turn, resting_place
from onboard.brain.belief.others import has_mate
from onboard.brain.belief.state import Belief
from onboard.brain.geometry import angle_between, clamp, rotate, shortened, unit
from onboard.brain.match.features import ball_ahead, corner_y, place_on_arrival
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
)
FACES = ("the ball", "the opening", "the near corner", "the far corner", "the teammate")
HANDLINGS = ("carry gently", "carry fast", "shoot when aimed", "kick at once")
CHOICES = (MOVES, FACES, HANDLINGS)
OPTIONS = sum(map(len, CHOICES))

_STOP, _FETCH, _BEHIND, _KEEP, _BLOCK, _WAIT = range(8, 14)
_BALL, _OPENING, _NEAR, _FAR, _MATE = range(5)
_GENTLY, _FAST, _SHOOT, _KICK = range(4)
_DIAGONAL = 0.5**0.5
_DRIVE_GAIN, _TURN_GAIN = 6.0, 9.0


@dataclass(slots=True)
class Choice:
    move: int = _STOP
    face: int = _BALL
    handling: int = _GENTLY
    mirror: float = 1.0
    """-1 if the field was mirrored when this was chosen."""


def _spot(choice: Choice, belief: Belief, setup: Setup, ball_x: float, ball_y: float) -> tuple[float, float]:
    """Where one of the moves that have a place leads."""
    move, pose, contact = choice.move, belief.pose, setup.radius + setup.ball_radius
    defending = move >= _KEEP
    way_x, way_y = (-setup.goal_x if defending else setup.goal_x) - ball_x, -ball_y
    way_x, way_y = (ball_x - pose.x, ball_y - pose.y) if move == _FETCH else (way_x, way_y)
    way_x, way_y, to_goal = unit(way_x, way_y)
    along, across = rotate(pose.x - ball_x, pose.y - ball_y, way_x, -way_y)
    # A robot on the wrong side goes round the ball, not through it.
    wrong_side = (-along if defending else along) > -0.7 * contact
    aside = (1.9 * contact if across > 0.0 else -1.9 * contact) if wrong_side else 0.0

    ahead = -0.3 * contact if move == _FETCH else -1.4 * contact
    ahead = 2.2 * contact if move == _BLOCK else ahead
    depth = setup.goal_x - min(setup.area_x, 0.5 * setup.length - 2.0 * setup.radius) + 0.5 * setup.radius
    ahead = max(to_goal - depth / max(-way_x, 0.75), contact) if move == _KEEP else ahead
    dx, dy = rotate(ahead, 0.0 if move == _FETCH else aside, way_x, way_y)
    wing_x, wing_y = min(ball_x + 0.1 * setup.length, 0.25 * setup.length), -0.2 * setup.width * choice.mirror
    return wing_x if move == _WAIT else ball_x + dx, wing_y if move == _WAIT else ball_y + dy


def _velocity(choice: Choice, belief: Belief, setup: Setup, x: float, y: float) -> tuple[float, float]:
    move, ball, held = choice.move, belief.ball, belief.held != 0
    away = abs(ball.x - x) + abs(ball.y - y)
    ball_x, ball_y = ball_ahead(belief, setup, delay_of(belief, setup) + setup.lag + min(0.4 * away / setup.speed, 0.3))
    line_x, line_y, _ = unit((0.5 * setup.length if held else ball_x) - x, (belief.opening_y if held else ball_y) - y)
    along = 1.0 if (move <= 1) | (move == 7) else -1.0 if (move >= 3) & (move <= 5) else 0.0
    across = 1.0 if (move >= 1) & (move <= 3) else -1.0 if move >= 5 else 0.0
    speed = setup.speed * (_DIAGONAL if move & 1 else 1.0)
    vx, vy = rotate(speed * along, speed * across * choice.mirror, line_x, line_y)

    spot_x, spot_y = _spot(choice, belief, setup, ball_x, ball_y)
    rest_x, rest_y = resting_place(belief, setup)
    to_x, to_y = shortened(_DRIVE_GAIN * (spot_x - rest_x), _DRIVE_GAIN * (spot_y - rest_y), setup.speed)
    return (vx, vy) if move < _STOP else (to_x, to_y) if move > _STOP else (0.0, 0.0)


def _target(choice: Choice, belief: Belief, setup: Setup) -> tuple[float, float]:
    """What a shot aims at."""
    face = choice.face
    corner = choice.mirror * corner_y(setup)
    y = corner if face == _NEAR else -corner if face == _FAR else belief.opening_y
    to_mate = (face == _MATE) & has_mate(belief)
    mate_x, mate_y = belief.mate.x, belief.mate.y
    return mate_x if to_mate else 0.5 * setup.length, mate_y if to_mate else y


def steer(choice: Choice, belief: Belief, setup: Setup) -> Motion:
    held, velocity = belief.held != 0, belief.velocity
    x, y = place_on_arrival(belief, setup)
    cos, sin = heading_on_arrival(belief, setup)
    vx, vy = _velocity(choice, belief, setup, x, y)
    forward, left = rotate(vx, vy, cos, -sin)

    target_x, target_y = _target(choice, belief, setup)
    ball_x, ball_y = ball_ahead(belief, setup, delay_of(belief, setup))
    watching = (choice.face == _BALL) & (not held)
    face_x, face_y = (ball_x if watching else target_x) - x, (ball_y if watching else target_y) - y
    error = angle_between(belief.pose.cos, belief.pose.sin, face_x, face_y) - remaining_turn(belief, setup)
    turn = clamp(_TURN_GAIN * error, setup.turn_rate)

    # The body pushes the ball forward, but sideways and backward only the dribbler's grip holds it.
    change = (0.9 if choice.handling == _FAST else 0.45) * setup.grip * max(setup.lag, 0.03)
    gain_forward = forward - velocity.forward
    gentle_forward, gentle_left = shortened(min(gain_forward, 0.0), left - velocity.left, change)
    if held & (setup.catch_speed > 0.0):
        forward, left = velocity.forward + max(gain_forward, 0.0) + gentle_forward, velocity.left + gentle_left
        most = change / (setup.radius + setup.ball_radius)
        turn = clamp(velocity.turn + clamp(turn - velocity.turn, most), 1.6 * most)
    forward, left = shortened(forward, left, setup.speed)

    along, across = rotate(target_x - x, target_y - y, cos, -sin)
    aimed = (along > 0.0) & (abs(across) < 0.06 * setup.goal_width + 0.04 * along)
    armed = (choice.handling == _KICK) | ((choice.handling == _SHOOT) & aimed)
    scale = 0.0 if is_blind(belief) else 1000.0
    auto_kick = int(scale * setup.kick_speed) if armed else 0
    dribble = (scale > 0.0) & (setup.catch_speed > 0.0)
    return Motion(int(scale * forward), int(scale * left), int(scale * turn), 0, auto_kick, dribble)
