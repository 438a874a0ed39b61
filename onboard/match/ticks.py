"""What one tick knew and did."""

from enum import StrEnum
from typing import NamedTuple, Protocol

from firmware_protocol.messages import Command, Fault, Status
from onboard.brain.controller import Decision
from onboard.brain.signals import Report
from onboard.cameras.frames import Frame
from onboard.match.settings import GoalColour
from onboard.vision.sightings import Scene


class Stop(StrEnum):
    """Why the robot stands still. The board's reasons are the values of `firmware_protocol.trouble.Trouble`."""

    REFEREE = "referee_stop"
    REFEREE_LOST = "referee_lost"
    END_UNKNOWN = "end_unknown"
    OFF_FIELD = "off_field"
    MIRROR_MOVED = "mirror_moved"
    CAMERA_FROZEN = "camera_frozen"
    CAMERA_LOST = "camera_lost"
    STALE_FRAME = "stale_frame"
    STRATEGY_ERROR = "strategy_error"
    STRATEGY_SLOW = "strategy_slow"
    ERROR = "error"
    SHUTDOWN = "shutdown"


class Situation(NamedTuple):
    """All that a command depends on, besides the player, the profile and the ticks since it last started afresh."""

    stop: str | None
    attack: GoalColour
    scene: Scene = Scene()
    status: Status = Status()
    elapsed_ms: int = 0
    in_doubt: bool = False
    """The robot may have just been picked up, and the next frames will tell."""
    radio: Report = Report()

    @property
    def starts_afresh(self) -> bool:
        """Whether this stop wipes the belief and the player's memory. A stale or missing frame does not."""
        return self.stop not in (None, Stop.STALE_FRAME, Stop.CAMERA_FROZEN)

    @property
    def may_kick(self) -> bool:
        return not (self.in_doubt or self.status.faults & Fault.KICKER)


class Timing(NamedTuple):
    """Milliseconds. The stages up to `send` add up to `frame_to_command`."""

    vision: float
    listen: float
    """Reading the board and the referee."""
    control: float
    """Tracking, deciding and guarding."""
    send: float
    frame_to_command: float
    sensor_to_command: float


class Tick(NamedTuple):
    number: int
    time: float
    """When the command was sent, on the match's clock."""
    situation: Situation
    decision: Decision | None
    command: Command
    timing: Timing | None = None
    frame: Frame | None = None
    detail: str = ""
    """More about the reason to stop."""


class Log(Protocol):
    def write(self, tick: Tick) -> None:
        """Keep a tick, without waiting."""


class NoLog:
    def write(self, tick: Tick) -> None:
        pass
