"""Measure one band of colour, ray by ray, in the full picture."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.vision.finders.ball import Ball
from onboard.vision.finders.spots import only
from onboard.vision.labels import MARKER
from onboard.vision.lattice import Lattice
from onboard.vision.sightings import Sighting

Point = tuple[float, float]

RAYS = 720
_RAY = math.tau / RAYS
_SCAN_SIDE = 72
_STRUT_MARGIN_DEG = 2.5
_OPEN = 0.4  # The share of a goal's usual height that must show for a ray to count as open.
_FOOTED = 0.75  # With less, something probably hides the goal's foot.
_KEEPER = 0.8  # Of a robot's width. Its very edges are left to the colour, which places them more exactly.


class Band(NamedTuple):
    """Pixels that describe a band. Each pair of ends runs clockwise in the picture."""

    pixel: Point
    foot: Point
    middle: Point
    """Half way up the colour, above `foot`."""
    ends: tuple[Point, Point]
    open_ends: tuple[Point, Point]


class Scanner:
    """Rays count clockwise from the picture's right, and rings count pixels outward from the robot's body."""

    def __init__(self, lattice: Lattice) -> None:
        mirror, (width, height) = lattice.mirror, lattice.size
        self._label, self._centre, self._start = lattice.label, mirror.centre, mirror.inner_radius
        x, y = mirror.centre
        corner = math.hypot(max(x, width - x), max(y, height - y))
        radii = np.arange(self._start, max(min(mirror.outer_radius, corner), self._start + 8), dtype=np.float32)
        angles = np.arange(RAYS, dtype=np.float32)[:, None] * _RAY
        points = np.rint(np.stack([x + radii * np.cos(angles), y + radii * np.sin(angles)], -1)).astype(np.int16)
        self.points = np.tile(points, (2, 1, 1))  # Two turns, so that any sector is one slice.
        degrees = np.arange(2 * RAYS) * 360 / RAYS
        behind_strut = np.zeros(2 * RAYS, bool)
        for direction, strut_width in mirror.struts:
            behind_strut |= abs((degrees - direction + 180) % 360 - 180) <= strut_width / 2 + _STRUT_MARGIN_DEG
        self._clear_rays_before: list[int] = [0, *np.cumsum(~behind_strut).tolist()]

    def measure(
        self, frame: Image, bit: int, rays: range, rings: range, ball: Ball | None, robots: Sequence[Sighting]
    ) -> Band | None:
        first, inner = rays.start % RAYS, rings.start
        skip, stride = len(rays) // _SCAN_SIDE + 1, len(rings) // _SCAN_SIDE + 1
        points = self.points[first : first + len(rays) : skip, inner : rings.stop : stride]
        # Bytes count and search a short row sooner than NumPy does.
        coloured = only(self._label(gather(frame, points)), bit).tobytes()
        depth = points.shape[1]
        heights = [coloured.count(bit, start, start + depth) for start in range(0, len(coloured), depth)]
        covered = self._behind(ball, rays, rings, skip) if ball else range(0)
        # Where an orange ball meets green carpet, its fringe is yellow.
        speck, fringe = max(heights) // 8, max(heights) // 3
        seen = [ray for ray, height in enumerate(heights) if height > fringe or (height > speck and ray not in covered)]
        if len(seen) < 4 or sum(heights) < (8 if bit == MARKER else 24):
            return None
        usual = median([heights[ray] for ray in seen])
        least_open, least_footed = math.ceil(_OPEN * usual), math.ceil(_FOOTED * usual)
        open_rays = [ray for ray in seen if heights[ray] >= least_open or ray in covered]
        footed = [ray for ray in seen if heights[ray] >= least_footed and ray not in covered]
        for robot in robots:  # A goal shows between a keeper's plates, but is not open there.
            kept = self._rays_round(robot.pixel, _KEEPER * robot.width / 2, rays, skip)
            if kept.stop <= 0 or kept.start >= len(heights):
                continue
            open_rays, footed = ([ray for ray in some if ray not in kept] or some for some in (open_rays, footed))
        opening = self._widest_run(open_rays, first, skip)
        inside = seen[bisect_left(seen, (opening[0] + opening[1]) // 2, hi=len(seen) - 1)]
        rings_inside = [ring for ring in range(depth) if coloured[inside * depth + ring]]
        middle = (seen[0] + seen[-1]) / 2
        around = min(math.radians(8) / _RAY / skip, (seen[-1] - seen[0]) / (6 if bit == MARKER else 2))
        foot = _foot(
            middle, around, footed if len(footed) > 1 else seen, lambda ray: coloured.find(bit, ray * depth) % depth
        )

        def point(ray: float, ring: float) -> Point:
            angle, radius = (first + ray * skip) * _RAY, self._start + inner + (ring - 0.5) * stride
            return self._centre[0] + radius * math.cos(angle), self._centre[1] + radius * math.sin(angle)

        return Band(
            pixel=point(inside, rings_inside[len(rings_inside) // 2] + 0.5),
            foot=point(middle, foot),
            middle=point(middle, foot + usual / 2),
            ends=(point(seen[0] - 0.5, foot), point(seen[-1] + 0.5, foot)),
            open_ends=(point(opening[0] - 0.5, foot), point(opening[1] + 0.5, foot)),
        )

    def _behind(self, ball: Ball, rays: range, rings: range, skip: int) -> range:
        """Return which of every `skip`-th ray pass through the ball within `rings`."""
        radius, reach = math.dist((ball.x, ball.y), self._centre) + 1, ball.width / 2 + 1
        if not rings.start - reach < radius - self._start < rings.stop + reach:
            return range(0)
        return self._rays_round((ball.x, ball.y), reach / radius, rays, skip)

    def _rays_round(self, pixel: Point, angle: float, rays: range, skip: int) -> range:
        """Return which of every `skip`-th ray lie within `angle` of a pixel's direction."""
        direction = math.atan2(pixel[1] - self._centre[1], pixel[0] - self._centre[0])
        ray = math.remainder(direction / _RAY - rays.start - len(rays) / 2, RAYS) + len(rays) / 2
        half = angle / _RAY
        return range(math.ceil((ray - half) / skip), math.floor((ray + half) / skip) + 1)

    def _widest_run(self, rays: list[int], first: int, skip: int) -> tuple[int, int]:
        """Return the ends of the longest run of rays. Neither one bad ray nor a strut breaks a run."""
        if rays[-1] - rays[0] <= len(rays):
            return rays[0], rays[-1]
        clear = self._clear_rays_before
        runs, start, previous = [], rays[0], rays[0]
        for ray in rays:
            if ray - previous > 2 and clear[first + ray * skip] - clear[first + (previous + 1) * skip] > skip:
                runs.append((start, previous))
                start = ray
            previous = ray
        return max([*runs, (start, previous)], key=lambda run: run[1] - run[0])


def _foot(middle: float, around: float, rays: list[int], foot_of: Callable[[int], int]) -> float:
    """Return the ring of the band's foot near the ray `middle`, reading straight across whatever hides it."""
    rings = []
    for share in (-1, -0.5, 0, 0.5, 1):
        ray = min(max(middle + share * around, rays[0]), rays[-1])
        index = bisect_left(rays, ray, 1)
        before, after = rays[index - 1], rays[index]
        foot = foot_of(before)
        rings.append(foot + (foot_of(after) - foot) * (ray - before) / (after - before))
    return median(rings)


def gather(picture: Image, points: NDArray[np.int16], outside: int = 0) -> Image:
    return cv2.remap(picture, points, None, cv2.INTER_NEAREST, borderValue=outside)  # type: ignore[return-value]
