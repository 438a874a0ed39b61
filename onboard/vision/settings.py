"""The parts of a profile that say where to look and for which colours."""

from onboard.support.settings import Settings


class Mirror(Settings, frozen=True):
    centre: tuple[float, float]
    inner_radius: float
    outer_radius: float


class Colours(Settings, frozen=True):
    """What ball, goals, marker, floor and background look like at one venue."""
