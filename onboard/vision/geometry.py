"""Between a pixel and a place on the field.

A pixel's radius gives its ray's angle from straight down, by the profile's curve. The mirror's tilt turns that ray,
and the ray meets the level of the thing that was seen.
"""

import math
from bisect import bisect_right

import numpy as np
from numpy.typing import ArrayLike

from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry_settings import Forward, Tilt
from onboard.vision.geometry_warp import Floats, Number, Warp


class Geometry:
    """Bearings are radians anticlockwise from ahead. Until forward is calibrated, ahead is the top of the picture."""

    def __init__(self, profile: Profile) -> None:
        if profile.mirror is None:
            raise InputError("The profile", "has no mirror", "Run `calibrate mirror` first.")
        heights, curve = profile.heights, profile.current_range
        tilt = curve.tilt if curve and curve.tilt else Tilt(axis_px=profile.mirror.centre, height_m=heights.mirror)
        self.calibrated = curve is not None
        self._warp = Warp(tilt)
        self._mirror_height = heights.mirror
        measured_at = heights.ball if curve and curve.measured_to == "ball" else 0.0
        # Metres across, per unit of a ray's slope and per metre that it falls.
        self._scale = tilt.height_m / (heights.mirror - measured_at)
        self._flattest = tilt.reach_m / tilt.height_m

        radii, distances = (curve.radius_px, curve.distance_m) if curve else ((1.0,), (1.0,))
        if radii[0] > 0 and distances[0] > 0:
            radii, distances = (0.0, *radii), (0.0, *distances)
        self._radii = list(radii)
        self._angles = [math.atan2(distance, tilt.height_m) for distance in distances]

        forward = profile.forward or Forward(angle_deg=0.0)
        self._hand, self._ahead = -1.0 if forward.flipped else 1.0, 0.0
        out, angle = forward.radius_px or profile.mirror.outer_radius / 2, math.radians(forward.angle_deg)
        x, y = forward.mirror_centre or profile.mirror.centre
        self._ahead = self._hand * self.locate(x + out * math.sin(angle), y - out * math.cos(angle))[0]

    def locate(self, x: float, y: float, height: float = 0.0) -> tuple[float, float | None]:
        """Bearing and range of a thing `height` above the floor: None until calibrated, infinite beyond the curve."""
        u, v, radius = self._warp.polar(x, y)
        if not self.calibrated:
            return self._bearing(math.atan2(v, u)), None
        angle = _interpolate(radius, self._radii, self._angles)
        u, v, down = self._warp.ray(u * math.sin(angle), v * math.sin(angle), math.cos(angle))
        bearing, across = self._bearing(math.atan2(v, u)), math.hypot(u, v)
        if radius > self._radii[-1] or across > down * self._flattest:
            return bearing, math.inf
        return bearing, across / down * self._scale * (self._mirror_height - height)

    def locate_all(self, x: ArrayLike, y: ArrayLike, height: float = 0.0) -> tuple[Floats, Floats | None]:
        """`locate` for arrays of one shape."""
        u, v, radius = self._warp.polar(np.asarray(x, np.float64), np.asarray(y, np.float64))
        if not self.calibrated:
            return self._bearing(np.arctan2(v, u)), None
        angle = np.interp(radius, self._radii, self._angles)
        u, v, down = self._warp.ray(u * np.sin(angle), v * np.sin(angle), np.cos(angle))
        slope = np.hypot(u, v) / np.maximum(down, 1e-12)
        beyond = (radius > self._radii[-1]) | (slope > self._flattest)
        ranges = np.where(beyond, np.inf, slope * self._scale * (self._mirror_height - height))
        return self._bearing(np.arctan2(v, u)), ranges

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
        u, v = np.cos(direction) * np.sin(angle), np.sin(direction) * np.sin(angle)
        return self._warp.pixels(u, v, np.cos(angle), lambda angles: np.interp(angles, self._angles, self._radii))

    def _bearing(self, direction: Number) -> Number:
        return (self._hand * (direction - self._ahead) + math.pi) % math.tau - math.pi


def _interpolate(x: float, xs: list[float], ys: list[float]) -> float:
    """np.interp for one number, in a fifth of its time."""
    after = bisect_right(xs, x)
    if after in (0, len(xs)):
        return ys[-1] if after else ys[0]
    return ys[after - 1] + (ys[after] - ys[after - 1]) * (x - xs[after - 1]) / (xs[after] - xs[after - 1])
