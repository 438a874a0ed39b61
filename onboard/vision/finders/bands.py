"""Find goals and the teammate's marker: bands of colour that stand on or above the floor."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from onboard.images import Image
from onboard.vision.finders.ball import Ball
from onboard.vision.finders.band_scan import RAYS, Band, Scanner, gather
from onboard.vision.finders.spots import is_crowded, only, spots, thinned_spots
from onboard.vision.labels import FLOOR, MARKER, SPOT_ON
from onboard.vision.lattice import Glance, Lattice
from onboard.vision.sightings import Sighting

_COARSE = 3  # Every third ray is searched; the rest are read only where a band was found.
_WIDEST_GAP = 50 * RAYS // 360
_WIDEST_BAND = 165 * RAYS // 360
_WIDEST_MARKER = 90 * RAYS // 360
_NARROWEST_TOUCHING = 30 * RAYS // 360
_MARGIN = 4 * RAYS // 360
_WIDEST_STRAY = 16 * RAYS // 360
_BESIDE_US, _FAR = 0.45, 0.8  # Shares of the way, in the picture, from the robot to the farthest floor.
_MOST_PARTS = 6
_MOST_BLOBS = 70


class _Patch(NamedTuple):
    """Rays `first` to `last`, and rings `inner` to `outer` of the coarse search."""

    weight: float
    first: int
    last: int
    inner: int
    outer: int


class BandFinder:
    def __init__(self, lattice: Lattice) -> None:
        self._lattice, self._scanner = lattice, Scanner(lattice)
        points = self._scanner.points[:RAYS:_COARSE, :: lattice.step].transpose(1, 0, 2)
        self._unrolled = np.rint((points - (lattice.left, lattice.top)) / lattice.step).astype(np.int16, "C")

    def find(
        self, glance: Glance, bits: tuple[int, ...], ball: Ball | None, robots: Sequence[Sighting]
    ) -> list[Band | None]:
        """Return the band of each label bit."""
        lattice, labels, step = self._lattice, glance.labels, self._lattice.step
        if ball:  # Its fringe on the carpet is yellow.
            column, row = lattice.to_cell(ball.x, ball.y)
            labels = labels.copy()
            cv2.circle(labels, (round(column), round(row)), round(0.55 * ball.width / step + 0.5), (FLOOR,), cv2.FILLED)
        rings = gather(labels, self._unrolled)
        floor, spot_on = only(rings, FLOOR), only(rings, SPOT_ON)
        bands: list[Band | None] = []
        for bit in bits:
            parts = sorted(self._parts(only(rings, bit), floor, spot_on, raised=bit == MARKER), reverse=True)
            wholes = (_joined(parts[best:]) for best in range(len(parts)))
            if whole := next((whole for whole in wholes if bit == MARKER or not _is_stray(whole, floor)), None):
                _, first, last, inner, outer = whole
                rays = range(first - _MARGIN, last + _MARGIN)[:RAYS]
                depth = range(max(inner - 2, 0) * step, (outer + 1) * step)
                bands.append(
                    self._scanner.measure(glance.frame, bit, rays, depth, ball, () if bit == MARKER else robots)
                )
            else:
                bands.append(None)
        return bands

    def _parts(self, mask: Image, floor: Image, spot_on: Image, raised: bool) -> list[_Patch]:
        """Return the patches that have floor before them, which a shirt above the wall has not."""
        crowded = is_crowded(mask, _MOST_BLOBS)
        found = thinned_spots(mask, _MOST_PARTS, _MOST_BLOBS) if crowded else spots(mask, _MOST_PARTS)
        body = self._lattice.mirror.inner_radius / self._lattice.step
        parts = []
        for area, ray, ring, rays, rings in found:
            # A robot's own plugs cling to its outline, and its own marker is a thin ring round it.
            clinging = rings <= 3 if raised else rings < 0.25 * len(mask) and rays * _COARSE < _NARROWEST_TOUCHING
            if (ring <= 1 and clinging) or rays * _COARSE > (_WIDEST_MARKER if raised else RAYS // 2):
                continue
            depth = 3 + int((0.4 if raised else 0.06) * (ring + body))
            before = floor[max(ring - depth, 0) : ring + (rings + 1) // 2, ray : ray + rays]
            share = (cv2.countNonZero(before) / rays + max(depth - ring, 0) / 2) / depth
            if share > 0.12 or not self._lattice.knows_floor:
                purity = cv2.countNonZero(spot_on[ring : ring + rings, ray : ray + rays]) / area
                # Boards and people tower out of the picture, where a goal seldom does.
                towering = ring + rings >= 0.93 * len(mask) and rings > 0.35 * len(mask)
                weight = area**0.5 * min(share + 0.01, 0.6) * (min(purity, 1) + 0.15) * (0.3 if towering else 1)
                parts.append(_Patch(weight, ray * _COARSE, (ray + rays) * _COARSE, ring, ring + rings))
        return parts


def _is_stray(patch: _Patch, floor: Image) -> bool:
    """Whether a patch is a lamp or a sleeve over the field. A narrow goal is far away, or at the carpet's edge."""
    if patch.last - patch.first > _WIDEST_STRAY:
        return False
    carpeted = np.flatnonzero(np.count_nonzero(floor, axis=1) > floor.shape[1] // 30)
    way_out = patch.inner / (carpeted[-1] + 1) if carpeted.size else 1
    if not _BESIDE_US < way_out < _FAR:
        return bool(way_out <= _BESIDE_US)
    first, last, side = patch.first // _COARSE, patch.last // _COARSE, _WIDEST_STRAY // _COARSE
    farther = floor[patch.inner + len(floor) // 8 :].take(range(first - side, last + side), axis=1, mode="wrap")
    left, behind, right = (part.sum() > part.shape[1] for part in np.split(farther, [side, -side], axis=1))
    return bool(behind or (left and right))


def _joined(parts: list[_Patch]) -> _Patch:
    """Return the first part, with the others that a robot or a strut may have cut off from it."""
    whole, *others = parts
    for part in sorted(others, key=lambda part: abs(math.remainder(part.first - whole.first, RAYS))):
        turn = RAYS * round((whole.first + whole.last - part.first - part.last) / (2 * RAYS))
        first, last = min(whole.first, part.first + turn), max(whole.last, part.last + turn)
        seen = whole.last - whole.first + part.last - part.first
        gap = last - first - seen
        level = part.inner <= whole.outer + 1 and whole.inner <= part.outer + 1
        alike = gap <= _MARGIN or part.weight > 0.15 * whole.weight
        if level and alike and gap <= min(_WIDEST_GAP, 4 * seen + _MARGIN) and last - first <= _WIDEST_BAND:
            whole = _Patch(whole.weight, first, last, min(whole.inner, part.inner), max(whole.outer, part.outer))
    return whole
