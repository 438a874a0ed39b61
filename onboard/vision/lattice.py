"""The sparse grid of pixels that every frame is first searched on."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.vision.labels import FLOOR, Labeller
from onboard.vision.settings import Colours, Mirror

FINEST_STEP = 3  # The widest spacing that a ball 4 pixels across cannot slip through.
_MOST_COLUMNS = 340
_MOST_EDGES = 900
_MOST_BLOBS = 40
_THINNERS = [np.ones((side, side), np.uint8) for side in (2, 3, 5)]

Spot = tuple[float, int, int, int, int]
"""A blob's area, and the left, top, width and height of its box."""


def usable_pixels(mirror: Mirror, colours: Colours, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> Image:
    """Return 255 where a grid of pixels shows the field, and 0 on the robot, its struts and beyond the mirror."""
    dx, dy = (xs - mirror.centre[0]).astype(np.float32), (ys - mirror.centre[1]).astype(np.float32)[:, None]
    radius = np.hypot(dx, dy)
    usable = (radius >= mirror.inner_radius) & (radius <= mirror.outer_radius)
    for direction, width in np.radians(mirror.struts).reshape(-1, 2).tolist():
        usable &= dx * math.cos(direction) + dy * math.sin(direction) <= radius * math.cos(width / 2)
    for x, y, reach in colours.blind_spots:
        columns, rows = np.flatnonzero(abs(xs - x) <= reach), np.flatnonzero(abs(ys - y) <= reach)
        usable[np.ix_(rows, columns)] &= np.hypot(xs[columns] - x, ys[rows, None] - y) > reach
    return np.asarray(usable * np.uint8(255), np.uint8)


class Glance(NamedTuple):
    """One frame, with its labels on the lattice."""

    frame: Image
    labels: Image
    floor: Image


class Lattice:
    def __init__(self, mirror: Mirror, colours: Colours, size: tuple[int, int]) -> None:
        self.mirror, self.size = mirror, size
        self.label = Labeller(colours)
        self.usable = usable_pixels(mirror, colours, np.arange(size[0]), np.arange(size[1]))
        self.left, self.top, width, height = cv2.boundingRect(self.usable)
        self.step = max(FINEST_STEP, math.ceil(math.sqrt(width * height) / _MOST_COLUMNS))
        self._box = np.s_[self.top : self.top + max(height, 1), self.left : self.left + max(width, 1)]
        self._open = self.usable[self._box][:: self.step, :: self.step].copy()
        self.knows_floor = bool(colours.floor)

    def glance(self, frame: Image) -> Glance:
        labels = self.label(frame[self._box], self.step)
        labels &= self._open
        return Glance(frame, labels, labels & FLOOR)

    def to_pixel(self, column: float, row: float) -> tuple[float, float]:
        return self.left + column * self.step, self.top + row * self.step

    def floor_share(self, glance: Glance, x: float, y: float, reach: float) -> float:
        """Return how much of a square round a pixel is floor. What the robot hides counts as half floor."""
        if not self.knows_floor:
            return 1.0
        column, row, half = (x - self.left) / self.step + 0.5, (y - self.top) / self.step + 0.5, reach / self.step
        square = np.s_[
            max(int(row - half), 0) : max(int(row + half) + 1, 0),
            max(int(column - half), 0) : max(int(column + half) + 1, 0),
        ]
        floor = glance.floor[square]
        if not floor.size:
            return 0.0
        hidden = floor.size - cv2.countNonZero(self._open[square])
        return (cv2.countNonZero(floor) + hidden / 2) / floor.size


def at_least(labels: Image, level: float) -> Image:
    return cv2.threshold(labels, level - 1, 1, cv2.THRESH_BINARY)[1]  # type: ignore[return-value]


def spots(mask: Image) -> list[Spot]:
    """Return a mask's largest blobs. Speckle is thinned first, which bounds the time taken."""
    count = cv2.countNonZero(mask)
    if not count:
        return []
    if 2 * count > _MOST_EDGES and mask.shape[1] > 1:
        for kernel in _THINNERS:
            if cv2.countNonZero(cv2.absdiff(mask[:, 1:], mask[:, :-1])) <= _MOST_EDGES:
                break
            mask = np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel))
    outlines = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    found = []
    for outline in sorted(outlines, key=len, reverse=True)[:_MOST_BLOBS]:
        area = -cv2.contourArea(outline, oriented=True)
        if area >= 0:  # The outline of a hole runs the other way round.
            found.append((area + len(outline) / 2 + 1, *cv2.boundingRect(outline)))
    return found  # type: ignore[return-value]
