"""Plane geometry by arithmetic alone, so that every machine gets the same bits and compiled loops stay vectorised."""

from math import pi, sqrt
from typing import Protocol

from onboard.brain.signals import HALF_TURN

TINY = 1e-9


class Areas(Protocol):
    """The penalty areas: the x of the front edge, half the width, and the radius of the front corners."""

    @property
    def area_x(self) -> float: ...
    @property
    def area_y(self) -> float: ...
    @property
    def area_corner(self) -> float: ...


def direction(bearing: int) -> tuple[float, float]:
    """Return the cosine and sine of milliradians, to 0.001."""
    half_turns = bearing * (1.0 / HALF_TURN)
    return _sine(0.5 - abs(half_turns)), _sine(half_turns)


def _sine(half_turns: float) -> float:
    parabola = 4.0 * half_turns * (1.0 - abs(half_turns))
    return parabola * (0.775 + 0.225 * abs(parabola))


def angle_of(x: float, y: float) -> float:
    """The angle of a vector, to 0.002 rad."""
    slope = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + TINY)
    angle = slope * (0.25 * pi + (1.0 - slope) * (0.2447 + 0.0663 * slope))
    angle = 0.5 * pi - angle if abs(y) > abs(x) else angle
    angle = pi - angle if x < 0.0 else angle
    return -angle if y < 0.0 else angle


def angle_between(from_x: float, from_y: float, to_x: float, to_y: float) -> float:
    return angle_of(from_x * to_x + from_y * to_y, from_x * to_y - from_y * to_x)


def rotate(x: float, y: float, cos: float, sin: float) -> tuple[float, float]:
    return x * cos - y * sin, x * sin + y * cos


def turned(x: float, y: float, angle: float) -> tuple[float, float]:
    """Rotate by up to about a quarter turn."""
    square = angle * angle
    cos = 1.0 - square * (0.5 - square * (1.0 / 24.0))
    return rotate(x, y, cos, angle * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0))))


def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


def unit(x: float, y: float) -> tuple[float, float, float]:
    """Return a vector's direction and its length."""
    size = length(x, y)
    scale = 1.0 / (size + TINY)
    return x * scale, y * scale, size


def clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


def shortened(x: float, y: float, most: float) -> tuple[float, float]:
    scale = min(most / (length(x, y) + TINY), 1.0)
    return x * scale, y * scale


def outside_area(areas: Areas, x: float, y: float) -> tuple[float, float, float]:
    """Return how far a point is outside the nearer penalty area, and its offsets from the area's rounded core."""
    zero = x - x  # A written 0.0 would widen the simulator's 32-bit numbers.
    before, beside = areas.area_x + areas.area_corner - abs(x), abs(y) - (areas.area_y - areas.area_corner)
    off_x, off_y = max(before, zero), max(beside, zero)
    return length(off_x, off_y) + min(max(before, beside), zero) - areas.area_corner, off_x, off_y
