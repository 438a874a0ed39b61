"""The belief as the numbers that a match policy decides by.

The field is mirrored so that the ball is always on the left, which halves what there is to learn. "The line" runs
from the robot to the ball or, once the robot holds the ball, to the goal's opening.
"""

from dataclasses import dataclass, fields

from onboard.brain.belief.ball import has_ball
from onboard.brain.belief.motion import delay_of, heading_on_arrival
from onboard.brain.belief.others import has_mate, is_present
from onboard.brain.belief.state import Belief, Track
from onboard.brain.geometry import angle_between, clamp, length, rotate, unit
from onboard.brain.setup import Setup

MATCH_ROLES = (
    "much nearer the ball than its teammate",
    "nearer the ball than its teammate",
    "farther from the ball than its teammate",
    "much farther from the ball than its teammate",
    "its teammate holds the ball",
    "alone, or robot 0 that does not know where its teammate is",
    "robot 1 that does not know where its teammate is",
    "holding the ball",
)
_MUCH = 0.12
"""Of the field's length."""


@dataclass(slots=True)
class Features:
    """Metres, seconds and radians. A thing that is unknown is one field's length away."""

    role: float = 0.0
    """An index into MATCH_ROLES."""
    number: float = 0.0
    """The robot's own, 0 or 1."""
    ball_age: float = 0.0
    ball_x: float = 0.0
    ball_y: float = 0.0
    ball_range: float = 0.0
    facing: float = 0.0
    """The bearing of the line."""
    approach: float = 0.0
    """The angle from the line to the ball's way to the goal. It is zero for a robot that is behind the ball."""
    own_x: float = 0.0
    own_y: float = 0.0
    cover: float = 0.0
    """How far the robot is to the left of the line from its own goal to the ball."""
    speed_along: float = 0.0
    speed_across: float = 0.0
    ball_along: float = 0.0
    ball_across: float = 0.0
    ball_vx: float = 0.0
    opponent_range: float = 0.0
    opponent_angle: float = 0.0
    """From the line to the nearest opponent."""
    second_range: float = 0.0
    second_angle: float = 0.0
    opponent_to_ball: float = 0.0
    head_start: float = 0.0
    """How much nearer the ball this robot is than the nearest opponent."""
    last_behind: float = 0.0
    """How far this robot is behind both of the nearest opponents. Without radio, the teammate counts as one."""
    mate_x: float = 0.0
    mate_y: float = 0.0
    opening_width: float = 0.0
    opening_y: float = 0.0
    goal_bearing: float = 0.0
    near_clear: float = 0.0
    """The least distance of any opponent from a shot at the goal's near corner, like the next four."""
    far_clear: float = 0.0
    near_wall_clear: float = 0.0
    far_wall_clear: float = 0.0
    pass_clear: float = 0.0


FEATURES = tuple(field.name for field in fields(Features))


def is_carrying(belief: Belief, setup: Setup) -> bool:
    """Without a dribbler, the ball sensor only says that the ball is touching."""
    return (belief.held != 0) & (setup.catch_speed > 0.0)


def corner_y(setup: Setup) -> float:
    """Where a shot at a corner of the goal aims."""
    return 0.35 * setup.goal_width - setup.ball_radius


def bounce_y(setup: Setup) -> float:
    """Where the ball's centre is when it meets a side wall."""
    return 0.5 * setup.width + setup.margin - setup.ball_radius


def banked_y(setup: Setup) -> float:
    """Where on the goal line to aim, for the ball to reach the middle of the goal by a side wall."""
    return bounce_y(setup) * (1.0 + 1.0 / max(setup.wall_bounce, 0.1))


def ball_ahead(belief: Belief, setup: Setup, seconds: float) -> tuple[float, float]:
    """Where the ball will be. A robot that has lost it heads for the centre spot."""
    ball, known = belief.ball, has_ball(belief)
    rolling_s = seconds / (1.0 + (0.6 * setup.ball_drag) * seconds)
    x, y = ball.x + ball.vx * rolling_s, ball.y + ball.vy * rolling_s
    if belief.pose.located:
        x, y = clamp(x, 0.5 * setup.length + setup.margin), clamp(y, 0.5 * setup.width + setup.margin)
    return x if known else 0.0, y if known else 0.0


def place_on_arrival(belief: Belief, setup: Setup) -> tuple[float, float]:
    pose, velocity = belief.pose, belief.velocity
    dx, dy = rotate(
        velocity.forward * delay_of(belief, setup), velocity.left * delay_of(belief, setup), pose.cos, pose.sin
    )
    return pose.x + dx, pose.y + dy


def mirror_of(belief: Belief) -> float:
    return -1.0 if (belief.ball.y if has_ball(belief) else belief.pose.y) < 0.0 else 1.0


def _distance(track: Track, x: float, y: float, far: float) -> float:
    return length(track.x - x, track.y - y) if is_present(track) else far


def nearest_two(belief: Belief, x: float, y: float, far: float) -> tuple[float, float, float, float, float, float]:
    """The distance, x and y of the nearest opponent, and then of the next."""
    a, ax, ay = _distance(belief.first, x, y, far), belief.first.x, belief.first.y
    b, bx, by = _distance(belief.second, x, y, far), belief.second.x, belief.second.y
    c, cx, cy = _distance(belief.third, x, y, far), belief.third.x, belief.third.y
    if c < b:
        b, bx, by, c, cx, cy = c, cx, cy, b, bx, by
    if b < a:
        a, ax, ay, b, bx, by = b, bx, by, a, ax, ay
    if c < b:
        b, bx, by = c, cx, cy
    return a, ax, ay, b, bx, by


def _off_path(track: Track, x: float, y: float, ray_x: float, ray_y: float, reach: float, far: float) -> float:
    along, across = rotate(track.x - x, track.y - y, ray_x, -ray_y)
    return abs(across) if is_present(track) & (along > 0.0) & (along < reach) else far


def _clearance(belief: Belief, x: float, y: float, to_x: float, to_y: float, far: float) -> float:
    ray_x, ray_y, reach = unit(to_x - x, to_y - y)
    first = _off_path(belief.first, x, y, ray_x, ray_y, reach, far)
    second = _off_path(belief.second, x, y, ray_x, ray_y, reach, far)
    return min(min(first, second), _off_path(belief.third, x, y, ray_x, ray_y, reach, far))


def _banked_clearance(belief: Belief, setup: Setup, x: float, y: float, side: float) -> float:
    goal_line, wall_y = 0.5 * setup.length, side * bounce_y(setup)
    wall_x = x + (goal_line - x) * (wall_y - y) / (side * banked_y(setup) - y)
    there = _clearance(belief, x, y, wall_x, wall_y, setup.length)
    return min(there, _clearance(belief, wall_x, wall_y, goal_line, 0.0, setup.length))


def describe(features: Features, belief: Belief, setup: Setup) -> None:
    """Describe things as they will be when a command that is sent now reaches the wheels."""
    pose, ball, mate, mirror, far = belief.pose, belief.ball, belief.mate, mirror_of(belief), setup.length
    goal_line, held, with_mate = 0.5 * setup.length, is_carrying(belief, setup), has_mate(belief)
    x, y = place_on_arrival(belief, setup)
    cos, sin = heading_on_arrival(belief, setup)
    ball_x, ball_y = ball_ahead(belief, setup, delay_of(belief, setup))
    line_x, line_y, distance = unit((goal_line if held else ball_x) - x, (belief.opening_y if held else ball_y) - y)

    behind = distance - length(mate.x - ball_x, mate.y - ball_y)
    role = 0.0 + (behind > -_MUCH * far) + (behind > 0.0) + (behind > _MUCH * far)
    role = 4.0 if belief.mate_held else role
    role = role if with_mate else 5.0 if (belief.mate_stopped != 0) | (setup.robots < 2) else 5.0 + setup.number
    features.role, features.number = 7.0 if held else role, setup.number
    features.ball_age = min(ball.age, 4.0)
    features.ball_x, features.ball_y, features.ball_range = ball_x, mirror * ball_y, distance
    features.facing = mirror * angle_between(cos, sin, line_x, line_y)
    features.approach = mirror * angle_between(line_x, line_y, setup.goal_x - ball_x, -ball_y)
    features.goal_bearing = mirror * angle_between(cos, sin, goal_line - x, -y)
    features.own_x, features.own_y = x, mirror * y
    threat_x, threat_y, _ = unit(ball_x + setup.goal_x, ball_y)
    features.cover = mirror * (y * threat_x - (x + setup.goal_x) * threat_y)

    vx, vy = rotate(belief.velocity.forward, belief.velocity.left, pose.cos, pose.sin)
    along, across = rotate(vx, vy, line_x, -line_y)
    features.speed_along, features.speed_across = along, mirror * across
    along, across = rotate(ball.vx, ball.vy, line_x, -line_y)
    features.ball_along, features.ball_across, features.ball_vx = along, mirror * across, ball.vx

    a, ax, ay, b, bx, by = nearest_two(belief, x, y, far)
    features.opponent_range, features.second_range = a, b
    features.opponent_angle = mirror * angle_between(line_x, line_y, ax - x, ay - y) if a < far else 0.0
    features.second_angle = mirror * angle_between(line_x, line_y, bx - x, by - y) if b < far else 0.0
    a = length(ax - ball_x, ay - ball_y) if a < far else far
    opponent_to_ball = min(a, length(bx - ball_x, by - ball_y) if b < far else far)
    features.opponent_to_ball = opponent_to_ball
    features.head_start = opponent_to_ball - (0.0 if held else distance)
    features.last_behind = min(ax - x if a < far else far, bx - x if b < far else far)

    features.mate_x, features.mate_y = mate.x if with_mate else -far, mirror * mate.y if with_mate else 0.0
    features.opening_width, features.opening_y = belief.opening_width, mirror * belief.opening_y
    corner = mirror * corner_y(setup)
    features.near_clear = _clearance(belief, ball_x, ball_y, goal_line, corner, far)
    features.far_clear = _clearance(belief, ball_x, ball_y, goal_line, -corner, far)
    features.near_wall_clear = _banked_clearance(belief, setup, ball_x, ball_y, mirror)
    features.far_wall_clear = _banked_clearance(belief, setup, ball_x, ball_y, -mirror)
    features.pass_clear = _clearance(belief, ball_x, ball_y, mate.x, mate.y, far) if with_mate else 0.0
