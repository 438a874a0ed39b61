"""The numbers that shape how each option steers. Self-play tunes them for the robot, and a policy file carries them."""

from math import sqrt
from typing import NamedTuple

from onboard.brain.setup import Setup

MOST_CHANGE = 8.0
"""A number stays between its default divided by this and its default times this."""


class Skills(NamedTuple):
    """All are positive. Gains are per second, and angles are radians. Distances are in robot radii unless named."""

    # Driving and turning.
    drive_gain: float = 10.0
    run_up: float = 0.15
    """Drive no faster than the robot can stop from within this share of the field's length."""
    braking: float = 0.6
    """The share of its stopping distance that the robot allows for."""
    boost: float = 0.2
    """Ask for this much more of a change in velocity, to make up for the wheels' lag."""
    turn_gain: float = 9.0
    turn_damping: float = 1.0
    mouth: float = 0.3
    """How far from straight ahead the robot lets the ball arrive."""
    face_lead: float = 0.5
    """Face where the ball will be after this share of the lag."""
    # Going to the ball.
    lead: float = 0.55
    """Drive to where the ball will be after this share of the lag, and `intercept` of the time to get there."""
    intercept: float = 0.27
    longest_intercept_s: float = 0.4
    curve: float = 0.7
    curve_clearance: float = 1.8
    widest_curve: float = 1.3
    curve_slowing: float = 0.7
    contact_point: float = 0.45
    """Curve toward a point this far behind the ball."""
    follow: float = 0.4
    """The share of the ball's velocity that is added to a curve."""
    stand_off: float = 2.5
    """How far from the ball a robot waits while its dribbler faces a quarter turn away."""
    behind: float = 1.7
    aside: float = 1.7
    """How widely the robot goes round the ball from the wrong side."""
    closing_speed: float = 0.8
    """Meet the ball at no more than this share of the speed at which the dribbler can catch it."""
    closing_gain: float = 5.0
    # Defending.
    block: float = 2.7
    keeper_depth: float = 1.3
    """From the deepest place for a keeper, which is one radius inside the penalty area."""
    keeper_advance: float = 0.03
    """The share of the ball's distance by which the keeper comes out."""
    keeper_reach: float = 1.0
    """How far past a post the keeper goes."""
    keeper_gain: float = 6.0
    shot_speed: float = 0.5
    """A ball that comes faster than this share of the robot's speed is a shot."""
    own_goal_width: float = 0.6
    """A bump may score an own goal if its line passes within this share of the goal's width."""
    own_goal_gap: float = 1.6
    own_goal_gain: float = 3.0
    wing_ahead: float = 0.1
    """A share of the field's length, as `wing_aside` is of its width."""
    wing_aside: float = 0.2
    # Carrying and kicking.
    gentle_grip: float = 0.38
    """The share of the dribbler's grip that is used, like `fast_grip`."""
    fast_grip: float = 0.65
    swing: float = 1.6
    corner: float = 0.85
    """A factor on the place that a shot at a corner aims at, as `bank` is for a shot off a wall."""
    bank: float = 1.0
    aim_width: float = 0.08
    """A shot is aimed within this share of the goal's width, plus `aim_angle`."""
    aim_angle: float = 0.04
    aim_lead: float = 1.0
    """The share of the turn during the delay that aiming allows for."""
    pass_power: float = 0.7
    # For a robot that cannot move sideways.
    reverse: float = 1.5
    """How much it prefers to keep its front toward the ball, when it could drive forward or backward."""
    widest_error: float = 1.5
    """It turns on the spot when its way is farther than this from its heading."""
    least_speed: float = 0.2
    """Under this share of its speed, it faces the ball and not its way."""
    end_margin: float = 1.5
    """It keeps this far from the end of the field, like `side_margin`."""
    side_margin: float = 1.2
    edge_gain: float = 4.0


USUAL_SKILLS = Skills()


def top_speed(setup: Setup, skills: Skills) -> float:
    return min(setup.speed, sqrt(2.0 * setup.acceleration * skills.run_up * setup.length))
