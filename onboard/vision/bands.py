"""Find goals and the teammate's marker: bands of colour that stand on or above the floor."""

import math
from bisect import bisect_left
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.vision.labels import FAINT_BALL, FLOOR, MARKER, SPOT_ON
from onboard.vision.lattice import Glance, Lattice
from onboard.vision.spots import at_least, is_crowded, spots, thinned_spots

Point = tuple[float, float]

RAYS = 720
_COARSE = 3  # Every third ray is searched; the rest are read only where a band was found.
_STRUT_MARGIN_DEG = 2.5
_WIDEST_GAP = 50 * RAYS // 360
_WIDEST_BAND = 170 * RAYS // 360
_MARGIN = 4 * RAYS // 360
_SCAN_SIDE = 72
_OPEN = 0.4  # The share of a goal's usual height that must show for a ray to count as open.
_MOST_CORNERS = 120


class Band(NamedTuple):
    """Pixels that describe a band. Each pair of ends runs clockwise in the picture."""

    pixel: Point
    foot: Point
    middle: Point
    """Half way up the colour, above `foot`."""
    ends: tuple[Point, Point]
    open_ends: tuple[Point, Point]


class _Patch(NamedTuple):
    """Rays `first` to `last`, and rings `inner` to `outer` of the coarse search."""

    weight: float
    first: int
    last: int
    inner: int
    outer: int


class BandFinder:
    def __init__(self, lattice: Lattice) -> None:
        mirror = lattice.mirror
        self._lattice, self._centre = lattice, mirror.centre
        width, height = lattice.size
        corner = math.hypot(
            max(mirror.centre[0], width - mirror.centre[0]), max(mirror.centre[1], height - mirror.centre[1])
        )
        self._start = mirror.inner_radius
        radii = np.arange(self._start, max(min(mirror.outer_radius, corner), self._start + 8), dtype=np.float32)
        angles = np.arange(RAYS, dtype=np.float32)[:, None] * (math.tau / RAYS)
        points = np.stack([mirror.centre[0] + radii * np.cos(angles), mirror.centre[1] + radii * np.sin(angles)], -1)
        on_lattice = (points[::_COARSE, :: lattice.step] - (lattice.left, lattice.top)) / lattice.step
        self._coarse = np.rint(on_lattice.transpose(1, 0, 2)).astype(np.int16, order="C")
        # Two turns, so that any sector is one slice.
        self._fine = np.tile(np.rint(points).astype(np.int16), (2, 1, 1))
        degrees = np.arange(2 * RAYS) * 360 / RAYS
        behind_strut = np.zeros(2 * RAYS, bool)
        for direction, strut_width in mirror.struts:
            behind_strut |= abs((degrees - direction + 180) % 360 - 180) <= strut_width / 2 + _STRUT_MARGIN_DEG
        self._clear_rays_before: list[int] = [0, *np.cumsum(~behind_strut).tolist()]

    def find(self, glance: Glance, bits: tuple[int, ...]) -> list[Band | None]:
        """Return the band of each label bit."""
        rings = _gather(glance.labels, self._coarse)
        floor, spot_on = rings & FLOOR, rings & SPOT_ON
        patches = [self._search(rings & bit, floor, spot_on, bit == MARKER) for bit in bits]
        return [patch and self._measure(glance.frame, patch, bit) for patch, bit in zip(patches, bits, strict=True)]

    def _search(self, mask: Image, floor: Image, spot_on: Image, raised: bool) -> _Patch | None:
        """Return the best patch with floor before it, joined to the parts that a robot may have cut off."""
        parts = []
        crowded = is_crowded(mask, _MOST_CORNERS)
        found = sorted(thinned_spots(mask, 8, _MOST_CORNERS) if crowded else spots(mask, 8), reverse=True)
        for area, ray, ring, rays, rings in found:
            if area < 0.01 * found[0][0]:
                break
            depth = 3 + int((0.4 if raised else 0.06) * (ring + self._start / self._lattice.step))
            before = floor[max(ring - depth, 0) : ring + (rings + 1) // 2, ray : ray + rays]
            share = (cv2.countNonZero(before) / rays + max(depth - ring, 0) / 2) / depth
            if share > 0.12 or not self._lattice.knows_floor:
                purity = cv2.countNonZero(spot_on[ring : ring + rings, ray : ray + rays]) / area
                # Boards and people tower out of the picture, where a goal seldom does.
                towering = ring + rings >= 0.93 * len(mask) and rings > 0.35 * len(mask)
                weight = area**0.5 * min(share + 0.01, 0.6) * (min(purity, 1) + 0.15) * (0.3 if towering else 1)
                parts.append(_Patch(weight, ray * _COARSE, (ray + rays) * _COARSE, ring, ring + rings))
        if not parts:
            return None
        whole, *others = sorted(parts, reverse=True)
        for part in sorted(others, key=lambda part: abs(math.remainder(part.first - whole.first, RAYS))):
            turn = RAYS * round((whole.first + whole.last - part.first - part.last) / (2 * RAYS))
            first, last = min(whole.first, part.first + turn), max(whole.last, part.last + turn)
            seen = whole.last - whole.first + part.last - part.first
            gap = last - first - seen
            level = part.inner <= whole.outer + 1 and whole.inner <= part.outer + 1
            solid = gap <= _MARGIN or part.weight > 0.2 * whole.weight
            if level and solid and gap <= min(_WIDEST_GAP, 2 * seen + _MARGIN) and last - first <= _WIDEST_BAND:
                whole = _Patch(whole.weight, first, last, min(whole.inner, part.inner), max(whole.outer, part.outer))
        return whole

    def _measure(self, frame: Image, patch: _Patch, bit: int) -> Band | None:
        """Read a patch from the full picture, ray by ray."""
        step = self._lattice.step
        first, rays = (patch.first - _MARGIN) % RAYS, min(patch.last - patch.first + 2 * _MARGIN, RAYS)
        inner, outer = max(patch.inner - 2, 0) * step, (patch.outer + 1) * step
        skip, stride = rays // _SCAN_SIDE + 1, (outer - inner) // _SCAN_SIDE + 1
        labels = self._lattice.label(_gather(frame, self._fine[first : first + rays : skip, inner:outer:stride]))
        coloured = labels & bit
        thickness = _counts(coloured, bit)
        enough = max(thickness) // 8
        seen = [ray for ray, count in enumerate(thickness) if count > enough]
        if len(seen) < 4 or sum(thickness) < (8 if bit == MARKER else 24):
            return None
        feet = coloured.argmax(axis=1).tolist()
        usual = median([thickness[ray] for ray in seen])
        opening = seen[0], seen[-1]
        if min(thickness[seen[0] + 1 : seen[-1]], default=usual) < _OPEN * usual:
            heights = _counts(coloured | (at_least(labels, FAINT_BALL) * bit), bit)  # The ball does not close a goal.
            clear = [ray for ray in range(seen[0], seen[-1] + 1) if heights[ray] >= _OPEN * usual]
            opening = self._widest_run(clear, first, skip)
        nearest = seen[bisect_left(seen, (opening[0] + opening[1]) // 2, hi=len(seen) - 1)]
        middle = (seen[0] + seen[-1]) / 2
        around = min(8 * RAYS / 360 / skip, (seen[-1] - seen[0]) / (6 if bit == MARKER else 2))
        foot = median([_foot_at(middle + around * share, seen, feet) for share in (-1, -0.5, 0, 0.5, 1)])

        def point(ray: float, ring: float) -> Point:
            angle, radius = (first + ray * skip) * math.tau / RAYS, self._start + inner + (ring - 0.5) * stride
            return self._centre[0] + radius * math.cos(angle), self._centre[1] + radius * math.sin(angle)

        return Band(
            pixel=point(nearest, int(coloured[nearest].nonzero()[0][thickness[nearest] // 2]) + 0.5),
            foot=point(middle, foot),
            middle=point(middle, foot + usual / 2),
            ends=(point(seen[0] - 0.5, foot), point(seen[-1] + 0.5, foot)),
            open_ends=(point(opening[0] - 0.5, foot), point(opening[1] + 0.5, foot)),
        )

    def _widest_run(self, rays: list[int], first: int, skip: int) -> tuple[int, int]:
        """Return the ends of the longest run of rays. Neither one bad ray nor a strut breaks a run."""
        clear_before = self._clear_rays_before
        runs, start, previous = [], rays[0], rays[0]
        for ray in rays:
            if (
                ray - previous > 2
                and clear_before[first + ray * skip] - clear_before[first + (previous + 1) * skip] > 1
            ):
                runs.append((start, previous))
                start = ray
            previous = ray
        return max([*runs, (start, previous)], key=lambda run: run[1] - run[0])


def _counts(mask: Image, bit: int) -> list[int]:
    counts: list[int] = (np.add.reduce(mask, axis=1, dtype=np.uint16) // bit).tolist()
    return counts


def _foot_at(ray: float, seen: list[int], feet: list[int]) -> float:
    """Return the foot's ring on a ray, reading straight across whatever hides it."""
    index = bisect_left(seen, ray, 1, len(seen) - 1)
    before, after = seen[index - 1], seen[index]
    return feet[before] + (feet[after] - feet[before]) * (ray - before) / (after - before)


def _gather(picture: Image, points: NDArray[np.int16]) -> Image:
    return cv2.remap(picture, points, None, cv2.INTER_NEAREST)  # type: ignore[call-overload,no-any-return]
