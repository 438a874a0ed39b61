"""What the host tells the board, and what the board reports."""

from enum import IntFlag
from typing import NamedTuple

FULL_POWER = 100


class Command(NamedTuple):
    """What the robot should do now. The default is everything off."""

    forward: int = 0
    """Millimetres a second, like `left`."""
    left: int = 0
    turn: int = 0
    """Milliradians a second, anticlockwise."""
    dribbler: bool = False
    auto_kick: int = 0
    """Percent power of the kick that the board fires when it senses the ball. Zero disarms it."""
    kick: int = 0
    """Percent power of one kick, now. A board that is recharging drops it."""


STOP = Command()


class Button(IntFlag):
    """Buttons that are down. The other six bits are the team's own."""

    PLAY = 1
    SWITCH_GOAL = 2


class Fault(IntFlag):
    """What the board finds wrong with the robot. The other four bits are the team's own."""

    LOW_BATTERY = 1
    MOTOR = 2
    KICKER = 4
    SENSOR = 8


class Status(NamedTuple):
    """What the board's sensors say now."""

    ball_held: bool = False
    line: int | None = None
    """Milliradians anticlockwise from ahead to the white line under the robot, if there is one."""
    buttons: int = 0
    """`Button` bits."""
    battery: int = 0
    """Millivolts, or zero on a board that does not measure it."""
    faults: int = 0
    """`Fault` bits."""
    turn_rate: int | None = None
    """Milliradians a second, anticlockwise, on a board with a gyro."""
    velocity: tuple[int, int] | None = None
    """Millimetres a second forward and left, on a board that measures them."""
    ir_bearing: int | None = None
    """Milliradians anticlockwise from ahead to an infrared ball, while the board sees one."""
    ir_strength: int = 0
    """How bright that ball is, up to 65535 in the sensors' own unit. A nearer ball is brighter."""
