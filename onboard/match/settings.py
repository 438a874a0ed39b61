"""The parts of a profile that govern a match."""

from typing import Annotated, Literal

from msgspec import Meta

from onboard.brain.settings import Role
from onboard.support.settings import Settings

GoalColour = Literal["yellow", "blue"]
Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]*\Z", max_length=1000)]
"""A control character in a path means that a Windows path lacks its 'single quotes'."""
_USUAL_KICK_M_S = 3.0


class Limits(Settings, frozen=True):
    """Caps on what any policy may command."""

    speed_m_s: Annotated[float, Meta(ge=0, le=10)] = 1.0
    turn_rad_s: Annotated[float, Meta(ge=0, le=30)] = 3.0
    kick_power: Annotated[float, Meta(ge=0, le=1)] = 1.0
    """The hardest kick allowed, as a share of full power. Zero never kicks."""
    full_kick_m_s: Annotated[float, Meta(ge=0.1, le=20)] | None = None
    """How fast the ball leaves the kicker at full power, if not as fast as in the policy's scenario."""

    @property
    def kicker_speed(self) -> float:
        return self.full_kick_m_s or _USUAL_KICK_M_S


class RunOptions(Settings, frozen=True):
    """Options of `onboard run` that stand in the profile. Paths count from the profile's folder."""

    policy: Name | None = None
    role: Role | None = None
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
