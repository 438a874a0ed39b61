"""Find other robots, whatever their colour.

Walls are straight, so the floor between them has no dents. A robot makes a dent in it that is as wide as a robot,
is mostly solid, and has open floor beside it. Lengths here are in robot radii, unless a name says otherwise.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from onboard.images import Image
from onboard.vision.finders.floor_scan import RAY, RAYS, FloorScanner, Scan
from onboard.vision.finders.spots import only
from onboard.vision.geometry import Geometry
from onboard.vision.geometry_warp import Floats
from onboard.vision.labels import BLUE, YELLOW
from onboard.vision.lattice import Lattice
from onboard.vision.sightings import Sighting

_RADIUS_BY_BALL = (0.021, 0.11), (0.09, 0.24)  # Metres. The ball's size tells the league, and so the robots' size.
_NEAREST, _FARTHEST, _SCANNED = 0.85, 14, 25
_FOOT_TO_CENTRE = 0.6  # Less than 1, because a robot's lowest plate is above the floor and so looks farther.
_INSIDE, _OUTSIDE = 0.75, 1.25  # From a robot's middle, sideways.
_FARTHEST_GREEN = 8.5
_LEAST_HIDDEN = 0.55
_MOST_LOOKS = 10
_SIDE_RAYS = 4


class _Dent(NamedTuple):
    distance_m: float
    """To the middle of the robot that it would be."""
    ray: float
    half: float
    """The rays from its middle to its side."""
    ring: int
    """Of its nearest foot."""


class RobotFinder:
    def __init__(self, lattice: Lattice, geometry: Geometry, ball_radius: float) -> None:
        self._radius = radius = float(np.interp(ball_radius, *_RADIUS_BY_BALL))
        self._scanner = scanner = FloorScanner(lattice, geometry, (_NEAREST * radius, _SCANNED * radius), ball_radius)
        # Each of these tables is read with the ring of a ray's foot.
        self._reach = reach = np.append(scanner.ranges[-1], scanner.ranges[1:])
        half = np.arcsin(radius / (reach + radius)) / RAY
        # A robot whose foot we cannot see may be much nearer, and so wider.
        widest = np.where(np.arange(len(half)) <= np.median(scanner.first_ring), half.max(), half)
        inner, outer = np.maximum(np.rint(0.4 * half), 1), np.rint(_OUTSIDE * widest + 1)
        self._offsets = np.array([-inner, inner, -outer, outer], np.intp)
        self._chord = 2 * np.cos(outer * RAY)
        depth = np.maximum(0.7 * radius, 0.06 * reach + scanner.cell_size)
        self._least_depth = np.where(reach < _FARTHEST * radius, depth, np.inf)
        self._half: list[float] = half.tolist()
        self._rays = np.arange(RAYS)

    def find(self, labels: Image, ball: Sighting | None) -> tuple[Sighting, ...]:
        """Return the robots, nearest first."""
        scan = self._scanner.scan(labels, ball)
        reaches = self._reach.take(scan.feet)
        dented = self._dented_rays(scan, reaches)
        if not dented:
            return ()
        reach, feet = reaches.tolist() * 3, scan.feet.tolist()  # Three turns, so that no index needs wrapping.
        dented.sort(key=reach.__getitem__)
        found: list[_Dent] = []
        for _ in range(_MOST_LOOKS):
            dent, dented = self._nearest_dent(dented, reach, feet)
            is_new = not _overlaps(dent.ray, 0, found)
            if is_new and self._is_solid(dent, scan) and self._stands_out(dent, scan, reach, found):
                found.append(dent)
            if not dented:
                break
        return tuple(map(self._sighting, sorted(found)))

    def _dented_rays(self, scan: Scan, reach: Floats) -> list[int]:
        """Return the rays that end, like their neighbours, well short of the straight line between the rays outside."""
        sides = reach.take(self._offsets.take(scan.feet, axis=1) + self._rays, mode="wrap")
        left, right = sides[2], sides[3]
        chord = self._chord.take(scan.feet) * left * right / (left + right)
        deepest = np.maximum(np.maximum(sides[0], sides[1]), reach) + self._least_depth.take(scan.feet)
        dented: list[int] = (chord > deepest).nonzero()[0].tolist()
        return dented

    def _nearest_dent(self, dented: list[int], reach: list[float], feet: list[int]) -> tuple[_Dent, list[int]]:
        """Return the dent round the first of the `dented` rays, and the rays that are left."""
        seed, radius = dented[0], self._radius
        ring = feet[seed]
        half, foot_is_hidden = self._half[ring], ring <= self._scanner.first_ring[seed]
        if foot_is_hidden:
            half = max(half, min(self._hidden_width(seed, feet) / 2, RAYS / 12))
        first = last = 0
        rest, widest, deepest = [], 1.6 * half + 1, 1.5 * reach[seed] + radius
        for ray in dented:
            off = (ray - seed + RAYS // 2) % RAYS - RAYS // 2
            if not -widest <= off <= widest or reach[ray] >= deepest:
                rest.append(ray)
            elif off < first:
                first = off
            elif off > last:
                last = off
        middle = (seed + (first + last) / 2) % RAYS + RAYS
        # The wheels stand on the floor, while between them the floor shows under the plates.
        across = sorted(reach[round(middle - 0.8 * half) : round(middle + 0.8 * half) + 1])
        distance = across[len(across) // 5] + _FOOT_TO_CENTRE * radius
        if foot_is_hidden:
            distance = min(distance, radius / math.sin(half * RAY))
        return _Dent(max(distance, 1.9 * radius), middle, half, ring), rest

    def _hidden_width(self, seed: int, feet: list[int]) -> int:
        """Return how many rays round `seed` show no floor at all."""
        first_ring, width = self._scanner.first_ring, 1
        for way in (-1, 1):
            for step in range(1, RAYS // 6):
                ray = (seed + way * step) % RAYS
                if not 0 < feet[ray] <= first_ring[ray] + 2:
                    break
                width += 1
        return width

    def _is_solid(self, dent: _Dent, scan: Scan) -> bool:
        """Whether it hides the floor behind it, unlike a stain or a cable, and is no goal."""
        scanner, first, last = self._scanner, dent.ray - _INSIDE * dent.half, dent.ray + _INSIDE * dent.half
        if dent.ring >= scanner.last_ring[round(dent.ray) % RAYS] or dent.distance_m > _FARTHEST * self._radius:
            return False
        behind = slice(scanner.ring(1.05 * dent.distance_m), scanner.ring(1.7 * dent.distance_m) + 1)
        # Floor shows between a robot's plates, but less than round a streak of glare or our own cable.
        if _share(_sector(scan.suspect, first, last, behind)) < _LEAST_HIDDEN:
            return False
        # Even a green robot has wheels, which a shadow has not.
        if _share(_sector(scan.solid, first, last, slice(dent.ring, scanner.ring(1.3 * dent.distance_m)))) < 0.05:
            return False
        return _share(only(_sector(scan.labels, first, last, slice(dent.ring, dent.ring + 8)), BLUE | YELLOW)) <= 0.15

    def _stands_out(self, dent: _Dent, scan: Scan, reach: list[float], found: list[_Dent]) -> bool:
        """Whether each side has open floor, a nearer robot or a wall that passes behind it. One must have floor."""
        ring, radius = self._scanner.ring, self._radius
        foot = dent.distance_m - _FOOT_TO_CENTRE * radius
        near = max(ring(foot), dent.ring)
        depth = min(max(1.6 * radius, 1.2 * self._least_depth.item(dent.ring)), foot + radius)
        rings = slice(near, max(ring(foot + depth) + 1, near + 3))
        # Far away, odd floor is more often the foot of a wall than a green robot.
        covered = scan.suspect if dent.distance_m < _FARTHEST_GREEN * radius else scan.solid
        body = _share(_sector(covered, dent.ray - _INSIDE * dent.half, dent.ray + _INSIDE * dent.half, rings))
        # Far away, a speck on a line can make a dent, so the robot must differ more from its sides.
        most = min(body - 0.15 - 0.003 * (dent.distance_m / radius) ** 2, 0.4)
        middle, outer, open_sides = round(dent.ray), round(_OUTSIDE * dent.half + 0.5), 0
        for way in (-1, 1):
            for off in (outer, outer + int(0.6 * dent.half)):  # The second is for a robot that is wider than it seems.
                beside = middle + way * (off + 1)
                if _share(_sector(scan.solid, beside - 1, beside + 1, rings)) < most:
                    open_sides += 1
                    break
            else:
                hidden = _overlaps(middle + way * (outer + _SIDE_RAYS / 2), _SIDE_RAYS / 2, found)
                if not hidden and not self._wall_passes_behind(dent, reach[middle + way * outer :: way], outer):
                    return False
        return open_sides > 0

    def _wall_passes_behind(self, dent: _Dent, side: list[float], outer: int) -> bool:
        """`side` starts `outer` rays from the dent. Along a straight wall, 1 / range changes about evenly."""
        inverse = [1 / distance for distance in side[: 2 * _SIDE_RAYS]]
        near, far = sum(inverse[:_SIDE_RAYS]) / _SIDE_RAYS, sum(inverse[_SIDE_RAYS:]) / _SIDE_RAYS
        behind = near + (near - far) * (outer + (_SIDE_RAYS - 1) / 2) / _SIDE_RAYS
        return behind * (dent.distance_m + 2 * self._radius) < 1 < near * (dent.distance_m + self._radius)

    def _sighting(self, dent: _Dent) -> Sighting:
        x, y = self._scanner.pixels[round(dent.ray) % RAYS, dent.ring].tolist()
        return Sighting(
            (x, y), math.remainder(dent.ray * RAY - math.pi, math.tau), dent.distance_m, 2 * dent.half * RAY
        )


def _sector(picture: Image, first: float, last: float, rings: slice) -> Image:
    start = round(first) % RAYS
    return picture[start : start + round(last) - round(first) + 1, rings]


def _share(mask: Image) -> float:
    return cv2.countNonZero(mask) / mask.size if mask.size else 0.0


def _overlaps(ray: float, margin: float, dents: list[_Dent]) -> bool:
    return any(abs(math.remainder(ray - dent.ray, RAYS)) < dent.half + margin for dent in dents)
