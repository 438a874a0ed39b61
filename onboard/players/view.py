"""What a strategy is shown, and what it answers.

All numbers are metres, seconds and radians. Places are from the centre spot, with +x toward the attacked goal. Bearings
are anticlockwise from the robot's front.
"""

from math import atan2
from typing import NamedTuple

from onboard.brain.belief.ball import has_ball
from onboard.brain.belief.motion import is_blind
from onboard.brain.belief.others import has_mate, is_present
from onboard.brain.belief.state import Belief, Track
from onboard.brain.geometry import clamp, length, rotate, shortened
from onboard.brain.setup import Setup
from onboard.brain.signals import NO_LINE, UNSEEN, Motion, Polar, Senses

_ABSENT = 1e9


class Pose(NamedTuple):
    x: float
    y: float
    heading: float
    vx: float = 0.0
    vy: float = 0.0
    turn: float = 0.0
    """How fast the robot is turning."""


class Ball(NamedTuple):
    bearing: float
    range: float
    x: float
    y: float
    vx: float
    vy: float
    age: float
    """The time since either robot saw it."""


class Goal(NamedTuple):
    bearing: float
    range: float


class Opening(NamedTuple):
    bearing: float
    width: float


class Robot(NamedTuple):
    bearing: float
    range: float
    x: float
    y: float


class View(NamedTuple):
    """While `pose` is None, bearings and ranges are still right, but x and y are not."""

    dt: float
    playing_s: float
    pose: Pose | None
    ball: Ball | None
    goal: Goal | None
    own_goal: Goal | None
    opening: Opening | None
    mate: Robot | None
    opponents: tuple[Robot, ...]
    held: bool
    line: float | None
    mate_held: bool = False
    """Whether the teammate says by radio that it holds the ball."""


class Drive(NamedTuple):
    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0
    kick: float = 0.0
    """Kick now, with this share of full power."""
    dribble: bool = False
    auto_kick: float = 0.0
    """Let the board kick with this share of full power as soon as it senses the ball."""


def _polar(belief: Belief, x: float, y: float) -> tuple[float, float]:
    pose = belief.pose
    forward, left = rotate(x - pose.x, y - pose.y, pose.cos, -pose.sin)
    return atan2(left, forward), length(forward, left)


def _robot(belief: Belief, track: Track, present: bool) -> Robot:
    bearing, distance = _polar(belief, track.x, track.y) if present else (0.0, _ABSENT)
    return Robot(bearing, distance, track.x, track.y)


def _goal(seen: Polar) -> Goal | None:
    return Goal(seen.bearing * 0.001, seen.range * 0.001) if seen.range != UNSEEN else None


def opponents_of(belief: Belief) -> tuple[tuple[Robot, Robot, Robot], int]:
    """Return the three tracks, nearest first, and how many of them are robots."""
    a = _robot(belief, belief.first, is_present(belief.first))
    b = _robot(belief, belief.second, is_present(belief.second))
    c = _robot(belief, belief.third, is_present(belief.third))
    b, c = (c, b) if c.range < b.range else (b, c)
    a, b = (b, a) if b.range < a.range else (a, b)
    b, c = (c, b) if c.range < b.range else (b, c)
    return (a, b, c), int(a.range < _ABSENT) + int(b.range < _ABSENT) + int(c.range < _ABSENT)


def view_of(belief: Belief, senses: Senses, opponents: tuple[Robot, ...]) -> View:
    own, ball, velocity = belief.pose, belief.ball, belief.velocity
    vx, vy = rotate(velocity.forward, velocity.left, own.cos, own.sin)
    pose = Pose(own.x, own.y, atan2(own.sin, own.cos), vx, vy, velocity.turn) if own.located else None
    bearing, distance = _polar(belief, ball.x, ball.y)
    estimate = Ball(bearing, distance, ball.x, ball.y, ball.vx, ball.vy, ball.age) if has_ball(belief) else None
    gap = senses.opening
    opening = Opening(gap.bearing * 0.001, gap.range * 0.001) if gap.range != UNSEEN else None
    mate = _robot(belief, belief.mate, True) if has_mate(belief) else None
    line = senses.line * 0.001 if senses.line != NO_LINE else None
    goal, own_goal, held, mate_held = (
        _goal(senses.goal),
        _goal(senses.own_goal),
        senses.held != 0,
        belief.mate_held != 0,
    )
    return View(
        belief.dt, belief.playing_s, pose, estimate, goal, own_goal, opening, mate, opponents, held, line, mate_held
    )


def motion_of(drive: Drive, belief: Belief, setup: Setup) -> Motion:
    """Hold a strategy's answer to what the robot can do."""
    scale = 0.0 if is_blind(belief) else 1000.0
    asked_left = clamp(drive.left, 1e6) if setup.sideways else 0.0
    forward, left = shortened(clamp(drive.forward, 1e6), asked_left, setup.speed)
    kick, auto_kick = min(max(drive.kick, 0.0), 1.0), min(max(drive.auto_kick, 0.0), 1.0)
    return Motion(
        round(scale * forward),
        round(scale * left),
        round(scale * clamp(drive.turn, setup.turn_rate)),
        round(scale * setup.kick_speed * kick),
        round(scale * setup.kick_speed * auto_kick),
        (scale > 0.0) & (drive.dribble != 0) & (setup.catch_speed > 0.0),
    )
