"""Between a pixel and a place on the field.

A pixel's radius gives its ray's angle from straight down, by the profile's curve. The mirror's tilt turns that ray,
and the ray meets the level of the thing that was seen.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry_settings import Forward

Floats = NDArray[np.float64]
Number = TypeVar("Number", float, Floats)


class Geometry:
    """Bearings are radians anticlockwise from ahead. Until forward is calibrated, ahead is the top of the picture."""

    def __init__(self, profile: Profile) -> None:
        if profile.mirror is None:
            raise InputError("The profile", "has no mirror", "Run `calibrate mirror` first.")
        heights, curve = profile.heights, profile.current_range
        tilt = curve.tilt if curve else None
        self.calibrated = curve is not None
        self._centre = tilt.axis_px if tilt else profile.mirror.centre
        self._stretch = tilt.stretch if tilt else (0.0, 0.0)
        self._turn: list[list[float]] = lean_matrix(np.radians(tilt.lean_deg if tilt else (0, 0))).tolist()
        self._mirror_height = heights.mirror
        curve_height = tilt.height_m if tilt else heights.mirror
        measured_at = heights.ball if curve and curve.measured_to == "ball" else 0.0
        # Metres across, per unit of a ray's slope and per metre that it falls.
        self._scale = curve_height / (heights.mirror - measured_at)
        self._steepest = tilt.reach_m / curve_height if tilt else math.inf

        radii, distances = (curve.radius_px, curve.distance_m) if curve else ((1.0,), (1.0,))
        if radii[0] > 0 and distances[0] > 0:
            radii, distances = (0.0, *radii), (0.0, *distances)
        self._radii = list(radii)
        self._angles = [math.atan2(distance, curve_height) for distance in distances]

        forward = profile.forward or Forward(angle_deg=0.0)
        self._hand, self._ahead = -1.0 if forward.flipped else 1.0, 0.0
        out, angle = forward.radius_px or profile.mirror.outer_radius / 2, math.radians(forward.angle_deg)
        x, y = forward.mirror_centre or profile.mirror.centre
        self._ahead = self._hand * self.locate(x + out * math.sin(angle), y - out * math.cos(angle))[0]

    def locate(self, x: float, y: float, height: float = 0.0) -> tuple[float, float | None]:
        """Bearing and range of a thing `height` above the floor: None until calibrated, infinite beyond the curve."""
        u, v = stretched(x - self._centre[0], y - self._centre[1], self._stretch)
        if not self.calibrated:
            return math.remainder(self._hand * (math.atan2(v, u) - self._ahead), math.tau), None
        radius = math.hypot(u, v) or 1e-9
        angle = _interpolate(radius, self._radii, self._angles)
        across = math.sin(angle) / radius
        u, v, w = u * across, v * across, math.cos(angle)
        a, b, c = self._turn
        u, v, down = a[0] * u + a[1] * v + a[2] * w, b[0] * u + b[1] * v + b[2] * w, c[0] * u + c[1] * v + c[2] * w
        bearing = math.remainder(self._hand * (math.atan2(v, u) - self._ahead), math.tau)
        if radius > self._radii[-1] or down <= 0 or math.hypot(u, v) > down * self._steepest:
            return bearing, math.inf
        return bearing, math.hypot(u, v) / down * self._scale * (self._mirror_height - height)

    def locate_all(self, x: ArrayLike, y: ArrayLike, height: float = 0.0) -> tuple[Floats, Floats | None]:
        """`locate` for arrays of one shape."""
        u, v = stretched(np.asarray(x, float) - self._centre[0], np.asarray(y, float) - self._centre[1], self._stretch)
        if not self.calibrated:
            return self._bearings(u, v), None
        radius = np.hypot(u, v)
        u, v, down = rays(u, v, np.interp(radius, self._radii, self._angles), self._turn)
        slope = np.hypot(u, v) / np.maximum(down, 1e-12)
        beyond = (radius > self._radii[-1]) | (down <= 0) | (slope > self._steepest)
        return self._bearings(u, v), np.where(beyond, np.inf, slope * self._scale * (self._mirror_height - height))

    def pixel(self, bearing: float, range: float, height: float = 0.0) -> tuple[float, float]:
        """Where a thing appears. One beyond the curve appears at the curve's end."""
        x, y = self.pixel_all(bearing, range, height)
        return float(x), float(y)

    def pixel_all(self, bearing: ArrayLike, range: ArrayLike, height: float = 0.0) -> tuple[Floats, Floats]:
        """`pixel` for arrays of one shape."""
        if not self.calibrated:
            raise InputError("The profile", "has no range curve", "Run `calibrate range` or `calibrate lines` first.")
        direction = self._hand * np.asarray(bearing, float) + self._ahead
        angle = np.arctan2(np.asarray(range, float), self._scale * (self._mirror_height - height))
        u, v, down = rays(np.cos(direction), np.sin(direction), angle, np.transpose(self._turn).tolist())
        across = np.maximum(np.hypot(u, v), 1e-12)
        along, diagonal = self._stretch
        out = np.interp(np.arctan2(across, down), self._angles, self._radii) / across / (1 - along**2 - diagonal**2)
        u, v = stretched(u * out, v * out, (-along, -diagonal))
        return u + self._centre[0], v + self._centre[1]

    def _bearings(self, u: Floats, v: Floats) -> Floats:
        return (self._hand * (np.arctan2(v, u) - self._ahead) + math.pi) % math.tau - math.pi


def stretched(u: Number, v: Number, stretch: Sequence[float]) -> tuple[Number, Number]:
    """Make round again a picture that is wider than high by `stretch`."""
    along, diagonal = stretch
    return u - along * u - diagonal * v, v + along * v - diagonal * u


def rays(u: Floats, v: Floats, angle: Floats, turn: Sequence[Sequence[float]]) -> tuple[Floats, Floats, Floats]:
    """Unit rays (x, y, down) that leave toward (u, v) at `angle` from the mirror's axis, which `turn` tilts."""
    across = np.sin(angle) / np.maximum(np.hypot(u, v), 1e-12)
    u, v, w = u * across, v * across, np.cos(angle)
    x, y, down = (row[0] * u + row[1] * v + row[2] * w for row in turn)
    return x, y, down


def lean_matrix(lean: Floats) -> Floats:
    """The rotation that swings straight down toward the picture's x and y by `lean` radians."""
    swing = np.array([[0, 0, lean[0]], [0, 0, lean[1]], [-lean[0], -lean[1], 0]])
    turns = math.hypot(*lean) / math.pi
    return np.asarray(np.eye(3) + np.sinc(turns) * swing + np.sinc(turns / 2) ** 2 / 2 * swing @ swing)


def _interpolate(x: float, xs: list[float], ys: list[float]) -> float:
    """np.interp for one number, in a fifth of its time."""
    after = bisect_right(xs, x)
    if after in (0, len(xs)):
        return ys[-1] if after else ys[0]
    return ys[after - 1] + (ys[after] - ys[after - 1]) * (x - xs[after - 1]) / (xs[after] - xs[after - 1])
