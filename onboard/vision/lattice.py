"""The sparse grid of pixels that every frame is first searched on."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.vision.finders.spots import only
from onboard.vision.labels import FLOOR, Labeller, redness_table
from onboard.vision.settings import Colours, Mirror

FINEST_STEP = 3  # The widest spacing that a ball 4 pixels across cannot slip through.
_MOST_COLUMNS = 340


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
        self.label, self.redness = Labeller(colours), Labeller(colours, redness_table)
        self.usable = usable_pixels(mirror, colours, np.arange(size[0]), np.arange(size[1]))
        self.left, self.top, width, height = cv2.boundingRect(self.usable)
        self.step = max(FINEST_STEP, math.ceil(math.sqrt(width * height) / _MOST_COLUMNS))
        # The last row and column are left out, so that the shifted lattice fits too.
        right, bottom = self.left + max(width - self.step // 2, 1), self.top + max(height - self.step // 2, 1)
        self._boxes = [np.s_[self.top + by : bottom + by, self.left + by : right + by] for by in (0, self.step // 2)]
        self._open = self.usable[self._boxes[0]][:: self.step, :: self.step].copy()
        self.shape = self._open.shape
        self.cells = cv2.countNonZero(self._open)
        self.knows_floor = bool(colours.shades("floor"))

    def glance(self, frame: Image, shifted: bool = False) -> Glance:
        labels = self.label(frame[self._boxes[shifted]], self.step)
        labels &= self._open
        return Glance(frame, labels, only(labels, FLOOR))

    def to_pixel(self, column: float, row: float) -> tuple[float, float]:
        return self.left + column * self.step, self.top + row * self.step

    def to_cell(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.left) / self.step, (y - self.top) / self.step

    def floor_share(self, glance: Glance, x: float, y: float, reach: float) -> float:
        """Return how much of a square round a pixel is floor. What the robot hides counts as half floor."""
        if not self.knows_floor:
            return 1.0
        (column, row), half = self.to_cell(x + self.step / 2, y + self.step / 2), reach / self.step
        square = np.s_[
            max(int(row - half), 0) : max(int(row + half) + 1, 0),
            max(int(column - half), 0) : max(int(column + half) + 1, 0),
        ]
        floor = glance.floor[square]
        if not floor.size:
            return 0.0
        hidden = floor.size - cv2.countNonZero(self._open[square])
        return (cv2.countNonZero(floor) + hidden / 2) / floor.size
