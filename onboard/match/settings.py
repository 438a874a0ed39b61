"""The parts of a profile that govern a match."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from onboard.brain.settings import Role
from onboard.brain.wheels import MAX_WHEELS
from onboard.support.settings import Settings

GoalColour = Literal["yellow", "blue"]
Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]*\Z", max_length=1000)]
"""A control character in a path means that a Windows path lacks its 'single quotes'."""
_USUAL_KICK_M_S = 3.0
_Strength = Annotated[float, Meta(ge=0, le=65_535)]
_Metres = Annotated[float, Meta(gt=0, le=25)]


class Limits(Settings, frozen=True):
    """Caps on what any player may command."""

    speed_m_s: Annotated[float, Meta(ge=0, le=10)] = 1.0
    turn_rad_s: Annotated[float, Meta(ge=0, le=30)] = 3.0
    kick_power: Annotated[float, Meta(ge=0, le=1)] = 1.0
    """The hardest kick allowed, as a share of full power. Zero never kicks."""
    full_kick_m_s: Annotated[float, Meta(ge=0.1, le=20)] | None = None
    """How fast the ball leaves the kicker at full power, if not as fast as in the policy's scenario."""

    @property
    def kicker_speed(self) -> float:
        return self.full_kick_m_s or _USUAL_KICK_M_S


class RobotSettings(Settings, frozen=True):
    """The robot's parts and numbers. A part that is None is not stated: a strategy then assumes a junior robot's."""

    drive: Literal["omni", "differential"] | None = None
    kicker: bool | None = None
    kick_powers: Annotated[int, Meta(ge=0, le=100)] | None = None
    """How many evenly spaced powers the kicker has. Zero is any power."""
    dribbler: bool | None = None
    infrared_ball: bool = False
    """Whether the board finds the ball, and not the camera."""
    radius_m: Annotated[float, Meta(ge=0.02, le=0.5)] = 0.09
    wheels_deg: Annotated[tuple[Annotated[float, Meta(ge=-360, le=360)], ...], Meta(max_length=MAX_WHEELS)] = ()
    """Where each wheel sits, anticlockwise from the front."""
    acceleration_m_s2: Annotated[float, Meta(ge=0.1, le=1000)] = 5.0
    lag_s: Annotated[float, Meta(ge=0, le=2)] = 0.12
    delay_s: Annotated[float, Meta(ge=0, le=0.5)] = 0.067
    line_sensor_radius_m: Annotated[float, Meta(ge=0, le=0.5)] = 0.06
    catch_speed_m_s: Annotated[float, Meta(ge=0, le=15)] = 2.2
    """Zero is no dribbler."""
    grip_m_s2: Annotated[float, Meta(ge=0.1, le=1000)] = 4.0
    infrared: Annotated[tuple[tuple[_Strength, _Metres], ...], Meta(max_length=50)] = ()
    """Pairs of an infrared ball's strength, as the board reports it, and its distance."""

    def __post_init__(self) -> None:
        if any(weak >= strong or far < near for (weak, far), (strong, near) in pairwise(sorted(self.infrared))):
            raise ValueError("each pair in `infrared` is [strength, metres], and a stronger ball must be nearer")
        if self.dribbler and not self.catch_speed_m_s:
            raise ValueError("`dribbler` is true, but a `catch_speed_m_s` of 0 means that there is none")

    @property
    def has_dribbler(self) -> bool | None:
        return self.dribbler if self.catch_speed_m_s else False

    @property
    def has_kicker(self) -> bool | None:
        return True if self.kicker is None and self.kick_powers is not None else self.kicker


class RunOptions(Settings, frozen=True):
    """Options of `onboard run` that stand in the profile. Paths count from the profile's folder."""

    policy: Name | None = None
    """A policy file, a built-in script's name, or FILE.py."""
    role: Literal[Role, "0", "1"] | Annotated[int, Meta(ge=0, le=1)] | None = None
    attack: GoalColour | None = None
    camera: Name | int | None = None
    port: Name | None = None
    baud: Annotated[int, Meta(ge=9600, le=12_000_000)] = 115_200
    referee: Name | None = None
    swap_ends: str = "button"
    alone: bool = False
    """No teammate is on the field, so its marker needs no colour."""
    logs: Name = "logs"
    logs_mb: Annotated[int, Meta(ge=10, le=1_000_000)] = 1000
    """The oldest logs are deleted to keep their folder under this size."""
