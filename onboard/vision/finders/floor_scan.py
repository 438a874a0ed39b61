"""How far the open floor reaches in each direction, as a laser scanner would tell it."""

import math
from bisect import bisect_left
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.vision.finders.band_scan import gather
from onboard.vision.finders.spots import BYTES, only
from onboard.vision.geometry import Geometry
from onboard.vision.geometry_warp import Floats
from onboard.vision.labels import FLOOR, LINE_LIKE, ODD_FLOOR
from onboard.vision.lattice import Lattice
from onboard.vision.settings import Mirror
from onboard.vision.sightings import Sighting

RAYS = 180
RAY = math.tau / RAYS

_RING_RATIO = 1.05  # Each ring is this much farther than the last, so one height covers as many rings at any range.
_BODY = 1.3  # Times the mirror's inner radius. Plugs, bolts and cables stick out this far.
_TIP, _RIM = 0.08, 0.86  # Shares of the outer radius. A cone's tip is a blur, and the true rim may lie off centre.
_SHARP = 0.116  # Where a cell covers more of its range than this, the fringe of every line and wall is odd floor.
_MOST_ODD = 0.12  # Of the floor. More than this is uneven light, and no green robot.
_EDGE_PX = 10
_STRUT_MARGIN = math.radians(2.5)


class Scan(NamedTuple):
    """The pictures run by ray and then by ring. They hold two turns, so that any sector is one slice."""

    labels: Image
    solid: Image
    """1 where something other than floor shows."""
    suspect: Image
    """The same, with the odd floor that may be a green robot."""
    feet: NDArray[np.intp]
    """The ring at which each ray meets something that stands up, or 0 if it meets nothing."""


class FloorScanner:
    """Ray 0 points straight back, and rays count anticlockwise. Ring 0 is always hidden by the robot itself."""

    def __init__(self, lattice: Lattice, geometry: Geometry, reach: tuple[float, float], ball_radius: float) -> None:
        self._ball_radius = ball_radius
        self.ranges = reach[0] * _RING_RATIO ** np.arange(round(math.log(reach[1] / reach[0], _RING_RATIO)))
        self._borders: list[float] = (self.ranges[:-1] * _RING_RATIO**0.5).tolist()
        mirror, (width, height) = lattice.mirror, lattice.size
        x, y = geometry.pixel_all(*np.meshgrid(np.arange(RAYS) * RAY - math.pi, self.ranges, indexing="ij"))
        self.pixels = np.stack([x, y], axis=-1)
        radius = np.hypot(x - mirror.centre[0], y - mirror.centre[1])
        hidden = radius < max(_BODY * mirror.inner_radius, _TIP * mirror.outer_radius)
        hidden[:, 0] = True
        framed = (np.minimum(x, y) > _EDGE_PX) & (x < width - _EDGE_PX) & (y < height - _EDGE_PX)
        self.first_ring: list[int] = hidden.sum(axis=1).tolist()
        self.last_ring: list[int] = (framed & (radius < _RIM * mirror.outer_radius)).sum(axis=1).tolist()
        """Beyond this, what ends the floor may be the mirror's rim or the picture's edge."""
        self.cell_size = lattice.step / np.maximum(np.gradient(np.median(radius, axis=0), self.ranges), 1e-6)
        """The metres of range that one cell of the lattice covers, at each ring."""
        self._blurred_ring = int(np.flatnonzero(self.cell_size < _SHARP * self.ranges).max(initial=0))
        cells = (_beside_struts(x, y, mirror) - (lattice.left, lattice.top)) / lattice.step
        cells = np.clip(np.rint(cells), 0, np.subtract(lattice.shape[::-1], 1))
        self._cells = np.where(hidden[..., None], -1, cells).astype(np.int16)

    def scan(self, labels: Image, ball: Sighting | None) -> Scan:
        rays = gather(labels, self._cells, outside=FLOOR)
        if ball and ball.range and ball.range < self._borders[-1]:
            self._erase(rays, ball.bearing, ball.range)
        both: Image = np.concatenate((rays, rays))
        solid = only(~both, FLOOR)
        odd = (both == BYTES[ODD_FLOOR]).view(np.uint8)
        odd[:, self._blurred_ring :] = 0
        plain_light = cv2.countNonZero(odd) < _MOST_ODD * (solid.size - cv2.countNonZero(solid))
        suspect = solid | odd if plain_light else solid
        return Scan(both, solid, suspect, _feet(both, solid, suspect))

    def ring(self, distance: float) -> int:
        return bisect_left(self._borders, distance)

    def _erase(self, rays: Image, bearing: float, distance: float) -> None:
        """Put floor in place of the ball, and of the floor that it shades and hides."""
        radius = self._ball_radius
        ray, half = (bearing + math.pi) / RAY, min(radius / distance, 1) / RAY + 0.5
        rings = slice(self.ring(0.95 * (distance - radius)), self.ring(1.4 * (distance + radius)))
        first = round(ray - half) % RAYS
        last = first + round(2 * half) + 1
        rays[first:last, rings] = FLOOR
        if last > RAYS:
            rays[: last - RAYS, rings] = FLOOR


def _feet(labels: Image, solid: Image, suspect: Image) -> NDArray[np.intp]:
    """A foot is 3 rings of a colour that no line has, or a block of 5 rays by 5 rings, which is thicker than a line.

    The rays are laid end to end and compared with shifted copies, which is quicker than two erosions.
    """
    rings = labels.shape[1]
    size = RAYS * rings
    dark = solid.ravel()[: size + 2] & (labels.ravel()[: size + 2] != BYTES[LINE_LIKE]).view(np.uint8)
    block = np.concatenate((suspect[-3:], suspect[: RAYS + 4])).ravel()
    for shift in (1, 1, 2, rings, rings, 2 * rings):
        block = block[shift:] & block[:-shift]
    for _ in range(2):  # Give back a ray on each side.
        block = block[rings:] | block[:-rings]
    feet = block[:size] | (dark[2:] & dark[1:-1] & dark[:-2])
    return np.asarray(feet.view(bool).reshape(RAYS, rings).argmax(axis=1))


def _beside_struts(x: Floats, y: Floats, mirror: Mirror) -> Floats:
    """Return the pixels, with those that a strut hides moved to its nearer side."""
    dx, dy = x - mirror.centre[0], y - mirror.centre[1]
    angle, radius = np.arctan2(dy, dx), np.hypot(dx, dy)
    for direction, width in np.radians(mirror.struts).reshape(-1, 2).tolist():
        off, clear = (angle - direction + math.pi) % math.tau - math.pi, width / 2 + _STRUT_MARGIN
        angle = np.where(abs(off) < clear, direction + np.copysign(clear, off), angle)
    return np.asarray(np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1) + mirror.centre)
