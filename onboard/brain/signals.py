"""What goes into the brain and what comes out. All are integers, so that robot and trainer agree at a cell's edge."""

from typing import NamedTuple

HALF_TURN = 3142
UNSEEN = 0
"""The range of a thing that is not in sight."""
FAR = 30_000
"""The range of a thing beyond the calibrated curve."""
NO_LINE = 9999
"""The line's bearing when no line is under the robot."""
NO_READING = 1 << 30
"""The value of a sensor that the robot does not have."""


class Polar(NamedTuple):
    bearing: int = 0
    """Milliradians anticlockwise from ahead, within half a turn."""
    range: int = UNSEEN
    """Millimetres."""


class Robots(NamedTuple):
    """The nearest three robots in sight, of either team."""

    first: Polar = Polar()
    second: Polar = Polar()
    third: Polar = Polar()


class Report(NamedTuple):
    """What the teammate says by radio. Millimetres from the centre spot, with +x toward the attacked goal."""

    heard: bool = False
    """Whether a message arrived in this tick. If not, the rest means nothing."""
    playing: bool = False
    located: bool = False
    x: int = 0
    y: int = 0
    held: bool = False
    ball_age_ms: int = NO_READING
    """The time since the teammate itself saw the ball."""
    ball_x: int = 0
    ball_y: int = 0
    ball_vx: int = 0
    ball_vy: int = 0


class Senses(NamedTuple):
    """All that camera, board and radio report in one tick."""

    ball: Polar = Polar()
    goal: Polar = Polar()
    mate: Polar = Polar()
    """The teammate's coloured band."""
    opening: Polar = Polar()
    """The attacked goal's widest open part. In place of a range it has its width in milliradians."""
    own_goal: Polar = Polar()
    held: bool = False
    line: int = NO_LINE
    """The bearing from the robot's centre to the white line under it."""
    goal_width: int = 0
    """The angle from one visible end of the goal to the other, in milliradians. Zero is unknown."""
    own_goal_width: int = 0
    robots: Robots = Robots()
    gyro: int = NO_READING
    """Milliradians a second."""
    forward_speed: int = NO_READING
    """Millimetres a second, as the board measures it, like `left_speed`."""
    left_speed: int = NO_READING
    radio: Report = Report()


class Motion(NamedTuple):
    forward: int = 0
    """Millimetres a second, like `left`."""
    left: int = 0
    turn: int = 0
    """Milliradians a second."""
    kick: int = 0
    """Kick now, to this ball speed in millimetres a second. A board that is recharging drops it."""
    auto_kick: int = 0
    """Arm the board's automatic kick, to this ball speed. Zero disarms it."""
    dribble: bool = False


class Decision(NamedTuple):
    state: int
    """A drill table's state, or NO_STATE for any other player."""
    action: int
    """An index into the policy's actions, or NO_ACTION for a strategy."""
    motion: Motion


NO_STATE = NO_ACTION = -1
