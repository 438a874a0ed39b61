"""One world at one moment, as it truly is. The home team attacks along +x, in both halves."""

from typing import NamedTuple

from trainer.world.outcomes import Call, Ending


class BallState(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float
    holder: int
    """The robot whose dribbler holds it, or NOBODY."""
    friction_scale: float


class RobotState(NamedTuple):
    present: bool
    x: float
    y: float
    heading: float
    vx: float
    vy: float
    turn: float
    touches: bool
    restarts: int
    """How many times its player has been made anew."""
    # The errors that it was dealt for this episode.
    delay: int
    speed_scale: float
    kick_scale: float
    range_scale: float
    grip: float


class WorldState(NamedTuple):
    episode: int
    tick: int
    ending: Ending
    ball: BallState
    robots: tuple[RobotState, ...]
    """The home team, then the away team or a drill's keepers."""
    passed: bool
    """In a drill. The rest are a match's."""
    half: int
    clock_s: float
    """Into this half, restarts included."""
    goals: tuple[int, int]
    calls: Call
