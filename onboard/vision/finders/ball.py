"""Find the ball: blobs of its colour, judged by what a ball must be.

A ball has the taught colour, the right size for its range and a compact outline, stands apart from other things of
its colour, and lies on the floor. Each of these gives a mark from 0 to 1, and a blob's score is their product.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from onboard.images import Image
from onboard.vision.finders.blob import Blob, keep_one_thing
from onboard.vision.finders.spots import Spot, at_least, is_crowded, spots, thinned_spots
from onboard.vision.geometry import Geometry
from onboard.vision.labels import CLEAR_BALL, FAINT_BALL, SURE_BALL
from onboard.vision.lattice import Glance, Lattice
from onboard.vision.settings import BallSize

# The last pass looks between the lattice's points, for a ball too small to have covered one.
_PASSES = ((CLEAR_BALL, False), (FAINT_BALL, False), (FAINT_BALL, True))
_NEARLY_SURE = 6 << 5
_LEAST_SCORE = 0.2
_CONVINCING = 0.5
_BEYOND_DOUBT = 0.7
_BESIDE = 0.85  # The best mark for a ball that has floor round it, but none before it.
_MOST_HOPES = 10
_MOST_LOOKS = 4
_MOST_BLOBS = 50
_FLOOD = 0.4  # With this share of the ring in the ball's colour, colour says nothing.
_LOOK_SIDE = 48
_LARGE = 60  # Pixels. Some of a ball this large are not mixed with the floor.
_NEAR_FLOOR = np.ones((11, 11), np.uint8)
_CORE, _BESIDE_BLOB = np.ones((2, 2), np.uint8), np.ones((5, 5), np.uint8)


class Ball(NamedTuple):
    rank: float
    """The score, tipped toward the nearer of two balls, since a spare one beside the field is not in play."""
    score: float
    x: float
    y: float
    width: float


_NO_BALL = Ball(0, 0, 0, 0, 0)


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    share = (value - zero_at) / (one_at - zero_at)
    return 0.0 if share < 0 else 1.0 if share > 1 else share


class BallFinder:
    def __init__(self, lattice: Lattice, geometry: Geometry, taught: BallSize | None) -> None:
        self._lattice, self._geometry, self._taught, self._centre = lattice, geometry, taught, lattice.mirror.centre
        self._stretch = max(taught.length_px / taught.width_px, 1) if taught else 1
        self._span = 0.0  # The ball's angular width times its floor distance, which no round mirror changes.
        if taught and (distance := geometry.locate(self._centre[0] + taught.x_px, self._centre[1] + taught.y_px)[1]):
            self._span = taught.width_px / taught.radius_px * distance if math.isfinite(distance) else 0.0

    def find(self, glance: Glance) -> Ball | None:
        best = self._search(glance)
        if not best.score:  # It may touch something of nearly its colour, such as a hand or a glaring goal.
            hope = max((self._hope(glance, spot) for spot in self._spots(glance, SURE_BALL)[0]), default=_NO_BALL)
            best = self._look(glance, hope, strict=True) if hope.score > _CONVINCING else _NO_BALL
        return best if best.score else None

    def _search(self, glance: Glance) -> Ball:
        best = _NO_BALL
        looked: list[Ball] = []
        for level, shifted in _PASSES:
            if shifted:
                if looked:
                    break
                glance = self._lattice.glance(glance.frame, shifted=True)
            found, most_looks = self._spots(glance, level)
            hopes = [self._hope(glance, spot) for spot in found]
            for hope in sorted(hopes, reverse=True):
                if hope.rank <= best.rank or len(looked) >= most_looks:
                    break
                if hope.score > _LEAST_SCORE and not _among(hope, looked):
                    looked.append(hope)
                    best = max(best, self._look(glance, hope))
            if best.score >= _CONVINCING or most_looks < _MOST_LOOKS or len(looked) == _MOST_LOOKS:
                break
        return best

    def _spots(self, glance: Glance, level: int) -> tuple[list[Spot], int]:
        """Return the largest blobs that have floor near them, and how many close looks there is time for."""
        mask, floor = at_least(glance.labels, level), glance.floor
        if cv2.countNonZero(mask) > _FLOOD * self._lattice.cells:
            return [], 0
        if is_crowded(mask, _MOST_BLOBS):
            if self._lattice.knows_floor:
                mask &= np.asarray(cv2.dilate(floor, _NEAR_FLOOR), np.uint8)
            if is_crowded(mask, _MOST_BLOBS):
                return thinned_spots(mask, _MOST_HOPES // 2, _MOST_BLOBS), 1
        grounded = []
        for spot in spots(mask, 3 * _MOST_HOPES):
            _, column, row, columns, rows = spot
            pad = 3 + columns
            around = floor[max(row - pad, 0) : row + rows + pad, max(column - pad, 0) : column + columns + pad]
            if cv2.countNonZero(around) or not self._lattice.knows_floor:
                grounded.append(spot)
                if len(grounded) == _MOST_HOPES:
                    break
        return grounded, _MOST_LOOKS

    def _hope(self, glance: Glance, spot: Spot) -> Ball:
        """Guess, from the lattice alone, the most that a blob could score."""
        cells, column, row, columns, rows = spot
        lattice = self._lattice
        x, y = lattice.to_pixel(column + (columns - 1) / 2, row + (rows - 1) / 2)
        side = max(columns, rows) * lattice.step
        least, most = self._widths(x, y)
        score = _ramp((side + lattice.step) / least, 0.35, 1) * _ramp(side / self._stretch / most, 4, 1.5)
        score *= _ramp(cells * self._stretch / max(columns, rows) ** 2, 0.05, 0.3)
        if score > _LEAST_SCORE:
            score *= self._grounded(glance, x, y, side, side)
        if score > _LEAST_SCORE:
            peak = cv2.minMaxLoc(glance.labels[row : row + rows, column : column + columns])[1]
            score *= min(peak / SURE_BALL + 0.25, 1)
        return self._ranked(score, x, y, side)

    def _look(self, glance: Glance, hope: Ball, strict: bool = False) -> Ball:
        """Score a blob from every pixel round it. If `strict`, only the ball's very colour counts."""
        lattice = self._lattice
        reach = int(0.85 * hope.width) + 2 * lattice.step + 1
        left, top = max(int(hope.x) - reach, 0), max(int(hope.y) - reach, 0)
        window = np.s_[top : int(hope.y) + reach + 1, left : int(hope.x) + reach + 1]
        step = 2 * reach // _LOOK_SIDE + 1
        labels = lattice.label(glance.frame[window], step)
        least = _NEARLY_SURE if strict else FAINT_BALL
        mask = at_least(labels, max(0.4 * cv2.minMaxLoc(labels)[1], least))
        if is_crowded(mask, _MOST_BLOBS):
            mask = np.asarray(cv2.medianBlur(mask, 3))
        if not keep_one_thing(mask, self._near_strut(hope)):
            return _NO_BALL
        blob = Blob.of(mask, (left, top), step, self._centre)
        score = self._size_and_shape(blob)
        if score <= _LEAST_SCORE or self._is_seam(glance.frame[window], step, labels, mask):
            return _NO_BALL
        colour = min(cv2.mean(labels, mask)[0] / SURE_BALL + 0.1, 1)
        if blob.area > _LARGE:  # Glare and skin come close to the ball's colour, but only a ball has it somewhere.
            colour *= _ramp(cv2.minMaxLoc(labels, mask)[1] / SURE_BALL, 0.3, 1)
        apart = _ramp(blob.area / step**2 / cv2.countNonZero(at_least(labels, least)), 0.25, 0.6) * (
            0.5 if strict else 1
        )
        off_robot = _ramp(cv2.mean(lattice.usable[window][::step, ::step], mask)[0], 25, 100)
        score *= colour * apart * off_robot * self._grounded(glance, blob.x, blob.y, blob.width, blob.length)
        return self._ranked(score, *self._middle(blob), blob.width) if score > _LEAST_SCORE else _NO_BALL

    def _is_seam(self, pixels: Image, step: int, labels: Image, mask: Image) -> bool:
        """Where red or pink meets yellow or green, the two blur into a thin line that has about the ball's colour.

        The hue changes all the way across such a line, while even a far ball has a core of its own colour. A ball's
        shaded side is a little redder too, so the larger the blob, the redder its neighbour must be.
        """
        area = cv2.countNonZero(mask)
        if area > _LARGE or cv2.minMaxLoc(cv2.erode(labels, _CORE), mask)[1] >= _NEARLY_SURE:
            return False
        beside = cv2.subtract(cv2.dilate(mask, _BESIDE_BLOB), mask)
        return cv2.minMaxLoc(self._lattice.redness(pixels, step), beside)[1] > 1 + 0.75 * area

    def _near_strut(self, hope: Ball) -> bool:
        dx, dy = hope.x - self._centre[0], hope.y - self._centre[1]
        angle, reach = math.degrees(math.atan2(dy, dx)), math.degrees(hope.width / (math.hypot(dx, dy) + 1))
        return any(abs(math.remainder(angle - way, 360)) < width + reach for way, width in self._lattice.mirror.struts)

    def _size_and_shape(self, blob: Blob) -> float:
        least, most = self._widths(blob.x, blob.y)
        size = _ramp(blob.area, 1, 7) * _ramp(blob.width / least, 0.35, 1) * _ramp(blob.width / most, 2, 1)
        # Toward its rim, a cone draws the ball long and a dome draws it flat.
        long = blob.length / self._stretch
        length = _ramp(long / most, 3, 1.3) * _ramp(long / blob.width, 6, 1.6)
        flatness = _ramp(blob.width / blob.length, 5, 2.3)
        ragged = 1.5 / math.sqrt(blob.area)  # What a small outline loses to whole pixels.
        return size * length * flatness * _ramp(blob.roundness + ragged, 0.6, 0.97)

    def _ranked(self, score: float, x: float, y: float, width: float) -> Ball:
        nearness = width**0.2 / (math.dist((x, y), self._centre) + 1) ** 2
        return Ball(min(score, _BEYOND_DOUBT) ** 2 * nearness, score, x, y, width)

    def _middle(self, blob: Blob) -> tuple[float, float]:
        """Return the ball's centre, allowing for the part that the robot's front hides."""
        dx, dy = blob.x - self._centre[0], blob.y - self._centre[1]
        radius = math.hypot(dx, dy) + 1e-6
        if radius - 0.6 * blob.length > self._lattice.mirror.inner_radius:
            return blob.x, blob.y
        inward = min(0.45 * max(blob.width - blob.length, 0) / radius, 0.5)
        return blob.x - dx * inward, blob.y - dy * inward

    def _widths(self, x: float, y: float) -> tuple[float, float]:
        """Return the least and most width, in pixels, that cost a ball nothing at this place."""
        taught, radius = self._taught, math.dist((x, y), self._centre) + 1e-6
        if taught is None:
            return 3.0, self._lattice.mirror.outer_radius / 3
        if self._span and (distance := self._geometry.locate(x, y)[1]) and math.isfinite(distance):
            width = self._span * radius / distance
            return max(0.6 * width - 1, 2), 1.4 * width + 3
        # With no range, we know only that the ball shrinks outward, unless a cone draws it long.
        nearer = taught.radius_px / radius
        least = 0.6 * taught.width_px * min(nearer**3, nearer ** (-0.5 if self._stretch > 1.5 else 0.35))
        return max(least, 2), 1.35 * taught.width_px * min(max(nearer**2.5, 1), 10)

    def _grounded(self, glance: Glance, x: float, y: float, width: float, length: float) -> float:
        """A ball lies on the floor, so the floor shows on its near side even when a wall is behind it.

        A robot or its shadow may cover that floor, and then the floor shows farther round.
        """
        dx, dy = x - self._centre[0], y - self._centre[1]
        radius = math.hypot(dx, dy) + 1e-6
        reach = 0.6 * width + 0.015 * radius + 2
        inward = (0.5 * length + 0.7 * reach) / radius
        before = _ramp(self._lattice.floor_share(glance, x - dx * inward, y - dy * inward, reach), 0.02, 0.4)
        if before >= _BESIDE:
            return before
        around = self._lattice.floor_share(glance, x - dx * inward, y - dy * inward, min(2.5 * width, 0.25 * radius))
        return max(before, _BESIDE * _ramp(around, 0.04, 0.25))


def _among(hope: Ball, looked: list[Ball]) -> bool:
    return any(math.hypot(hope.x - old.x, hope.y - old.y) < 3 and hope.width < old.width + 7 for old in looked)
