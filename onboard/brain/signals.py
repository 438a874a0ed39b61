"""What goes into the brain and what comes out. All are integers, so that robot and trainer agree at a cell's edge."""

from typing import NamedTuple

HALF_TURN = 3142
UNSEEN = 0
"""The range of a thing that is not in sight."""
FAR = 30_000
"""The range of a thing beyond the calibrated curve."""
NO_LINE = 9999
"""The line's bearing when no line is under the robot."""


class Polar(NamedTuple):
    bearing: int = 0
    """Milliradians anticlockwise from ahead, within half a turn."""
    range: int = UNSEEN
    """Millimetres."""


class Senses(NamedTuple):
    """All that camera and board report in one tick."""

    ball: Polar = Polar()
    goal: Polar = Polar()
    mate: Polar = Polar()
    opening: Polar = Polar()
    """The attacked goal's widest open part. In place of a range it has its width in milliradians."""
    own_goal: Polar = Polar()
    held: bool = False
    line: int = NO_LINE
    """The bearing from the robot's centre to the white line under it."""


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
