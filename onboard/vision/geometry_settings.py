"""The parts of a profile that tie pixels to the floor."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from onboard.support.settings import Settings
from onboard.vision.settings import Pixels

Place = tuple[Annotated[float, Meta(ge=-20_000, le=20_000)], Annotated[float, Meta(ge=-20_000, le=20_000)]]
Height = Annotated[float, Meta(ge=0, le=3)]
Lean = Annotated[float, Meta(ge=-30, le=30)]
Strain = Annotated[float, Meta(ge=-0.3, le=0.3)]
Keystone = Annotated[float, Meta(ge=-10, le=10)]
MeasuredTo = Literal["floor", "ball"]


class Forward(Settings, frozen=True):
    """Where ahead lies in the picture."""

    angle_deg: Annotated[float, Meta(ge=-360, le=360)]
    """Clockwise from the top of the picture, round the mirror's centre."""
    flipped: bool = False
    """False for an unflipped camera looking up at a mirror, where the robot's left lies clockwise from ahead."""
    radius_px: Pixels | None = None
    """How far out the ball was. In a tilted mirror, straight ahead is not a straight line."""
    mirror_centre: Place | None = None
    """Where the mirror was at the time."""
    left_checked: bool | None = None
    """False while no ball on the left has confirmed `flipped`. A profile that does not say counts as checked."""


class Tilt(Settings, frozen=True):
    """How a mirror departs from a level, centred one, in the picture's x and y."""

    axis_px: Place
    """The pixel round which the range curve turns."""
    height_m: Annotated[float, Meta(ge=0.02, le=3)]
    """The mirror's height that the fit assumed."""
    reach_m: Annotated[float, Meta(gt=0, le=1000)] = 1000
    """The floor beyond this is beyond the curve."""
    lean_deg: tuple[Lean, Lean] = (0, 0)
    stretch: tuple[Strain, Strain] = (0, 0)
    """How much wider than high the picture is, along its axes and along its diagonals."""
    keystone: tuple[Keystone, Keystone] = (0, 0)
    """How much larger the picture grows in 1000 pixels, as when the lens looks askew at the mirror."""
    skew: tuple[Strain, Strain] = (0, 0)
    """The sideways push on every direction, as when the lens stands off the mirror's axis."""


class Range(Settings, frozen=True):
    """A rising curve from pixels off the mirror's centre to metres from the robot's centre."""

    radius_px: Annotated[tuple[Pixels, ...], Meta(min_length=2, max_length=1000)]
    distance_m: tuple[Annotated[float, Meta(ge=0, le=1000)], ...]
    measured_to: MeasuredTo = "floor"
    error_m: Annotated[float, Meta(ge=0)] | None = None
    mirror_centre: Place | None = None
    """Where the mirror was at the time."""
    tilt: Tilt | None = None

    def __post_init__(self) -> None:
        if len(self.radius_px) != len(self.distance_m):
            raise ValueError("radius_px and distance_m must be equally long")
        if any(b - a < 1e-6 for column in (self.radius_px, self.distance_m) for a, b in pairwise(column)):
            raise ValueError("radius_px and distance_m must both rise from each entry to the next")


class Heights(Settings, frozen=True):
    """Metres above the floor. Range depends on their ratios, which differ little between the leagues."""

    mirror: Annotated[float, Meta(ge=0.02, le=3)] = 0.16
    ball: Height = 0.021
    """The ball's centre, which is also its radius."""
    marker: Height = 0.07
    """The middle of the teammate's band."""

    def __post_init__(self) -> None:
        if max(self.ball, self.marker) >= self.mirror:
            raise ValueError("the ball and the marker must be lower than the mirror")


ROBOT_HEIGHTS = {"junior": Heights(), "midsize": Heights(mirror=0.75, ball=0.11, marker=0.3)}
