"""Where the carpet ends, all round the robot."""

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.profile import Profile
from onboard.vision.geometry import Geometry
from onboard.vision.geometry_warp import Floats
from onboard.vision.labels import BLUE, FLOOR, YELLOW, Labeller

RAYS = 120
_MOST_RINGS = 240
_GLANCE = np.s_[::3, ::2]
_LINE_RINGS = 7
"""A far white line, and the strip of carpet behind it, blur into this many rings at most."""
_MOST_COVERED = 0.2
_labeller = lru_cache(maxsize=4)(Labeller)
"""Its table is slow to make, and a rehearsal starts the same robots again and again."""


class FloorScanner:
    """Reads the picture along rays from the mirror's centre. The profile must have a floor colour and a range curve."""

    def __init__(self, profile: Profile) -> None:
        mirror, colours, size = profile.mirror, profile.here.colours, profile.camera.resolution
        assert mirror and colours and size
        self._label, self._geometry = _labeller(colours), Geometry(profile)
        self._centre = complex(*mirror.centre)
        self._ways = np.exp(1j * np.linspace(0, math.tau, RAYS, endpoint=False))
        outer = min(mirror.outer_radius, math.hypot(*size) / 2 + mirror.inner_radius + 8)
        self._step = max((outer - mirror.inner_radius) / _MOST_RINGS, 1.0)
        self._radii = np.arange(mirror.inner_radius, outer, self._step)
        pixels = self._centre + self._ways[:, None] * self._radii
        self._points = np.rint(np.stack([pixels.real, pixels.imag], axis=-1)).astype(np.int16)
        self._glance_points = self._points[_GLANCE].copy()
        self._glance_ranges = self._locate(pixels[_GLANCE])[1][:, 1:]
        # Where the frame cuts the mirror off, the carpet seems to end too.
        self._in_frame = ((self._points >= 0) & (self._points < size)).all(axis=-1).sum(axis=1)

    def reaches(self, image: Image) -> Floats:
        """A quick look: the range of the farthest carpet on some of the rays, or zero."""
        floor = self._label(_gather(image, self._glance_points)) & FLOOR
        return np.asarray(np.where(floor[:, 1:] & floor[:, :-1], self._glance_ranges, 0).max(axis=1))

    def outline(self, image: Image) -> tuple[Floats, Floats]:
        """The bearing and range of the carpet's edge, on each ray that ends within the curve and not at a goal."""
        pixels = _gather(image, self._points)
        labels = self._label(pixels)
        floor = labels & FLOOR
        runs = floor[:, 2:] & floor[:, 1:-1] & floor[:, :-2]
        last = len(self._radii) - 1 - runs[:, ::-1].argmax(axis=1)
        beyond = np.minimum(last[:, None] + np.arange(1, _LINE_RINGS + 1), len(self._radii) - 1)
        at_goal = np.count_nonzero(np.take_along_axis(labels, beyond, axis=1) & (YELLOW | BLUE), axis=1) > 1
        # Carpet that shows between a robot's plates ends at the next plate, and a row of those passes for a wall.
        covered = np.count_nonzero((labels == 0) & (np.arange(len(self._radii)) < last[:, None]), axis=1)
        through_a_robot = covered > _MOST_COVERED * last
        rays = np.flatnonzero(runs.any(axis=1) & (last + 2 < self._in_frame) & ~at_goal & ~through_a_robot)
        rings = last[rays] + _lit_beyond(pixels[:, :, 1], rays, last[rays])
        bearings, ranges = self._locate(self._centre + self._ways[rays] * (self._radii[0] + rings * self._step))
        measured = np.isfinite(ranges) & (ranges > 0)
        return bearings[measured], ranges[measured]

    def _locate(self, pixels: NDArray[np.complexfloating]) -> tuple[Floats, Floats]:
        bearings, ranges = self._geometry.locate_all(pixels.real, pixels.imag)
        assert ranges is not None
        return bearings, ranges


def _lit_beyond(green: Image, rays: NDArray[np.intp], last: NDArray[np.intp]) -> Floats:
    """How many rings after the last clear carpet the dark wall begins. With no dark wall, the carpet just ends."""
    rings = np.minimum(last[:, None] + np.arange(-2, _LINE_RINGS + 1), green.shape[1] - 1)
    levels = green[rays[:, None], rings].astype(np.float64)
    dark = levels[:, 2:] < 0.6 * levels[:, :1]
    return np.asarray(np.where(dark.any(axis=1), dark.argmax(axis=1) - 0.5, 0.5))


def _gather(image: Image, points: NDArray[np.int16]) -> Image:
    return cv2.remap(image, points, None, cv2.INTER_NEAREST)  # type: ignore[return-value]
