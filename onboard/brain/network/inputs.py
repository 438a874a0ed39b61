"""The belief as the numbers that a drill's network reads."""

from typing import NamedTuple

from onboard.brain.belief.ball import has_ball
from onboard.brain.belief.motion import heading_on_arrival
from onboard.brain.belief.others import has_mate
from onboard.brain.belief.state import Belief
from onboard.brain.geometry import clamp, rotate, unit
from onboard.brain.setup import Setup

_AIM_GAIN = 4.0


class Inputs(NamedTuple):
    """Most lie between -1 and 1. Those about a thing that the robot has lost are zero.

    Directions count from the heading that the robot will have when its next command reaches the wheels. Distances
    are in halves of the field's length, and speeds are shares of the robot's best.
    """

    role: float
    held: float
    forward: float
    left: float
    turn: float
    turn_sent: float

    ball_known: float
    ball_cos: float
    ball_sin: float
    ball_range: float
    ball_near: float
    """1 when the ball touches the robot, a half at twice that distance, and so on. `mate_near` is the same."""
    ball_forward: float
    """The ball's velocity, like `ball_left`."""
    ball_left: float

    located: float
    x: float
    y: float
    ball_x: float
    ball_y: float
    opening_cos: float
    opening_sin: float
    opening_aim: float
    """The sine, magnified so that a few degrees matter. `mate_aim` is the same."""
    opening_range: float
    opening_width: float
    shot_cos: float
    """The angle from the robot's line to the ball, to the ball's line to the opening. `pass_cos` is to the teammate."""
    shot_sin: float

    mate_known: float
    mate_cos: float
    mate_sin: float
    mate_aim: float
    mate_range: float
    mate_near: float
    pass_cos: float
    pass_sin: float
    pass_range: float


INPUTS = Inputs._fields


def inputs_of(belief: Belief, setup: Setup) -> Inputs:
    pose, ball, mate, velocity = belief.pose, belief.ball, belief.mate, belief.velocity
    cos, sin = heading_on_arrival(belief, setup)
    has, located = 1.0 if has_ball(belief) else 0.0, 1.0 if pose.located else 0.0
    together, held = 1.0 if has_mate(belief) else 0.0, 1.0 if belief.held else 0.0
    goal_line = 0.5 * setup.length
    per_metre, per_speed, per_turn = 1.0 / goal_line, 1.0 / (setup.speed + 1e-6), 1.0 / (setup.turn_rate + 1e-6)

    ball_cos, ball_sin, to_ball = _seen_along(ball.x - pose.x, ball.y - pose.y, cos, sin, has)
    ball_forward, ball_left = rotate(ball.vx * has, ball.vy * has, cos, -sin)
    line_x, line_y = rotate(ball_cos, ball_sin, cos, sin)
    open_cos, open_sin, to_opening = _seen_along(goal_line - pose.x, belief.opening_y - pose.y, cos, sin, located)
    shot_cos, shot_sin, _ = _seen_along(goal_line - ball.x, belief.opening_y - ball.y, line_x, line_y, located)
    mate_cos, mate_sin, to_mate = _seen_along(mate.x - pose.x, mate.y - pose.y, cos, sin, together)
    pass_cos, pass_sin, pass_length = _seen_along(mate.x - ball.x, mate.y - ball.y, line_x, line_y, together * has)
    return Inputs(
        float(setup.number),
        held,
        velocity.forward * per_speed,
        velocity.left * per_speed,
        velocity.turn * per_turn,
        belief.on_its_way.turn * per_turn,
        has,
        ball_cos,
        ball_sin,
        to_ball * per_metre,
        has * _nearness(to_ball, setup.radius + setup.ball_radius),
        ball_forward * per_speed,
        ball_left * per_speed,
        located,
        located * pose.x * per_metre,
        located * pose.y * per_metre,
        located * has * ball.x * per_metre,
        located * has * ball.y * per_metre,
        open_cos,
        open_sin,
        _aim(open_cos, open_sin),
        to_opening * per_metre,
        belief.opening_width,
        shot_cos,
        shot_sin,
        together,
        mate_cos,
        mate_sin,
        _aim(mate_cos, mate_sin),
        to_mate * per_metre,
        together * _nearness(to_mate, 2.0 * setup.radius),
        pass_cos,
        pass_sin,
        pass_length * per_metre,
    )


def _seen_along(x: float, y: float, cos: float, sin: float, known: float) -> tuple[float, float, float]:
    """The cosine and sine of the angle from a direction to a vector, and the vector's length."""
    along, across = rotate(x * known, y * known, cos, -sin)
    return unit(along, across)


def _nearness(distance: float, touching: float) -> float:
    return touching / max(distance, touching)


def _aim(cos: float, sin: float) -> float:
    return clamp(_AIM_GAIN * sin, 1.0) if cos >= 0.0 else 1.0 if sin > 0.0 else -1.0
