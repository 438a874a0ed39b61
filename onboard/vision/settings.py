"""The parts of a profile that say where to look and for which colours."""

import math
from typing import Annotated

from msgspec import Meta

from onboard.support.settings import Settings

TARGETS = ("ball", "yellow", "blue", "marker")
MAX_SHADES = 48

Pixels = Annotated[float, Meta(ge=0, le=20_000)]
Shades = Annotated[tuple[Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")], ...], Meta(max_length=MAX_SHADES)]
Strut = tuple[Annotated[float, Meta(ge=-360, le=360)], Annotated[float, Meta(ge=0, le=90)]]


class Mirror(Settings, frozen=True):
    """The usable ring of the picture, in pixels from its top left."""

    centre: tuple[Pixels, Pixels]
    inner_radius: Pixels
    outer_radius: Pixels
    struts: Annotated[tuple[Strut, ...], Meta(max_length=32)] = ()
    """Each strut's direction (degrees clockwise from the picture's right) and width in degrees."""

    def __post_init__(self) -> None:
        if self.outer_radius < self.inner_radius + 8:
            raise ValueError("the mirror's outer_radius must be at least 8 pixels more than its inner_radius")


class BallSize(Settings, frozen=True):
    """How large the ball looked, and where it then lay, counted from the mirror's centre."""

    width_px: Annotated[float, Meta(ge=1, le=20_000)]
    length_px: Annotated[float, Meta(ge=1, le=20_000)]
    """Along the ray from the centre. A cone draws the ball long."""
    x_px: Annotated[float, Meta(ge=-20_000, le=20_000)]
    y_px: Annotated[float, Meta(ge=-20_000, le=20_000)]

    @property
    def radius_px(self) -> float:
        return max(math.hypot(self.x_px, self.y_px), 1)


class Colours(Settings, frozen=True):
    """What ball, goals, marker, floor and background look like at one venue, as "#rrggbb" shades."""

    ball: Shades = ()
    yellow: Shades = ()
    blue: Shades = ()
    marker: Shades = ()
    floor: Shades = ()
    background: Shades = ()
    """Shades that come close to a target's but belong to something else."""
    tolerance: Annotated[float, Meta(ge=0.25, le=3)] = 1.0
    """Scales how far a hue may stray from a shade."""
    ball_size: BallSize | None = None
    blind_spots: Annotated[tuple[tuple[Pixels, Pixels, Pixels], ...], Meta(max_length=64)] = ()
    """The x, y and radius of each ball-coloured part of the robot itself, such as an LED."""

    removed: Shades = ()
    """Shades that a person marked as no target. Unlike `background`, they stay when a colour is taught again."""
    added_floor: Shades = ()
    """Shades that a person marked as floor. They stay too."""

    def shades(self, name: str) -> tuple[str, ...]:
        found: tuple[str, ...] = getattr(self, name)
        return found + self.added_floor if name == "floor" else found
