"""The parts of a profile that tie pixels to the floor."""

from onboard.support.settings import Settings


class Forward(Settings, frozen=True):
    angle_deg: float


class Range(Settings, frozen=True):
    radius_px: tuple[float, ...]
    distance_m: tuple[float, ...]


class Heights(Settings, frozen=True):
    """Metres above the floor."""
