"""Find the ball: blobs of its colour, judged by what a ball must be."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.vision.geometry import Geometry
from onboard.vision.labels import CLEAR_BALL, FAINT_BALL, SURE_BALL
from onboard.vision.lattice import Glance, Lattice, outlines
from onboard.vision.settings import BallSize

LEAST_SCORE = 0.12
_CONVINCING = 0.5
_MOST_LOOKS = 3
_LOOK_SIDE = 56


class Ball(NamedTuple):
    score: float
    x: float
    y: float
    width: float


class Blob(NamedTuple):
    """An outline as an ellipse, with its size along the ray from the mirror's centre and across it."""

    x: float
    y: float
    width: float
    length: float
    area: float
    roundness: float

    @classmethod
    def of(cls, mask: NDArray[np.uint8], corner: tuple[int, int], step: int, centre: tuple[float, float]) -> "Blob":
        m = cv2.moments(mask, binaryImage=True)
        count = m["m00"]
        x, y = corner[0] + step * m["m10"] / count, corner[1] + step * m["m01"] / count
        xx, xy, yy = m["mu20"] / count + 1 / 12, m["mu11"] / count, m["mu02"] / count + 1 / 12
        angle = math.atan2(y - centre[1], x - centre[0])
        cos, sin = math.cos(angle), math.sin(angle)
        along = xx * cos * cos + 2 * xy * cos * sin + yy * sin * sin
        width, length = 4 * math.sqrt(xx + yy - along), 4 * math.sqrt(along)
        # 1 for a solid ellipse that lies along or across the ray, as a mirror's image of a ball does.
        return cls(x, y, step * width, step * length, step * step * count, count / (math.pi / 4 * width * length))


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    share = (value - zero_at) / (one_at - zero_at)
    return 0.0 if share < 0 else 1.0 if share > 1 else share


class BallFinder:
    def __init__(self, lattice: Lattice, geometry: Geometry, taught: BallSize | None) -> None:
        self._lattice, self._centre = lattice, lattice.mirror.centre
        self._widths = _plausible_widths(lattice, geometry, taught)

    def find(self, glance: Glance) -> Ball | None:
        best = Ball(LEAST_SCORE, 0, 0, 0)
        looked: list[Ball] = []
        for level in (CLEAR_BALL, FAINT_BALL):
            mask = np.asarray(cv2.threshold(glance.labels, level - 1, 1, cv2.THRESH_BINARY)[1])
            hopes = [self._hope(glance, cv2.boundingRect(outline)) for outline in outlines(mask)]
            fresh = [hope for hope in hopes if all(math.dist(hope[1:3], old[1:3]) > old.width / 2 for old in looked)]
            for hope in sorted(fresh, reverse=True)[:_MOST_LOOKS]:
                if hope.score <= best.score:
                    break
                looked.append(hope)
                best = max(best, self._look(glance, hope))
            if best.score >= _CONVINCING:
                break
        return best if best.width else None

    def _hope(self, glance: Glance, box: Sequence[int]) -> Ball:
        """Guess, from the lattice alone, the most that a blob could score."""
        column, row, columns, rows = box
        lattice = self._lattice
        x, y = lattice.to_pixel(column + (columns - 1) / 2, row + (rows - 1) / 2)
        side = max(columns, rows) * lattice.step
        least, most = self._widths[int(math.dist((x, y), self._centre))]
        score = _ramp((side + lattice.step) / least, 0.35, 1) * _ramp(side / most, 6, 1.5)
        if score > LEAST_SCORE:
            peak = cv2.minMaxLoc(glance.labels[row : row + rows, column : column + columns])[1]
            score *= min(peak / SURE_BALL + 0.15, 1) * self._grounded(glance, x, y, side)
        return Ball(score, x, y, side)

    def _look(self, glance: Glance, hope: Ball) -> Ball:
        """Score a blob from every pixel round it."""
        lattice = self._lattice
        reach = int(0.7 * hope.width) + 2 * lattice.step + 1
        left, top = max(int(hope.x) - reach, 0), max(int(hope.y) - reach, 0)
        window = np.s_[top : int(hope.y) + reach + 1, left : int(hope.x) + reach + 1]
        step = 2 * reach // _LOOK_SIDE + 1
        labels = lattice.label(glance.frame[window], step)
        labels &= lattice.usable[window][::step, ::step]
        peak = cv2.minMaxLoc(labels)[1]
        mask = np.asarray(cv2.threshold(labels, max(0.45 * peak, FAINT_BALL - 1), 1, cv2.THRESH_BINARY)[1])
        parts = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        if not parts:
            return hope._replace(score=0)
        everything = cv2.countNonZero(mask)
        if len(parts) > 1:
            longest = max(map(len, parts))
            mask[:] = 0
            cv2.drawContours(mask, [part for part in parts if 2 * len(part) >= longest], -1, (1,), cv2.FILLED)
        blob = Blob.of(mask, (left, top), step, self._centre)
        least, most = self._widths[int(math.dist(blob[:2], self._centre))]
        terms = (
            min(cv2.mean(labels, mask)[0] / SURE_BALL + 0.1, 1),
            _ramp(blob.width / least, 0.35, 1) * _ramp(blob.width / most, 2, 1) * _ramp(blob.length / most, 3, 1.3),
            _ramp(blob.area, 1, 6),
            _ramp(blob.length / blob.width, 7, 1.5) * _ramp(blob.width / blob.length, 4, 1.7),
            _ramp(blob.roundness, 0.45, 0.9),
            _ramp(blob.area / step**2 / everything, 0.3, 0.8),
            self._grounded(glance, blob.x, blob.y, blob.length),
        )
        return Ball(math.prod(terms), blob.x, blob.y, blob.width)

    def _grounded(self, glance: Glance, x: float, y: float, length: float) -> float:
        """A ball lies on the floor, so the floor shows on its near side even when a wall is behind it."""
        dx, dy = x - self._centre[0], y - self._centre[1]
        radius = math.hypot(dx, dy) + 1e-6
        reach = 0.6 * length + 0.025 * radius + 2
        inward = (0.5 * length + 0.7 * reach) / radius
        return _ramp(self._lattice.floor_share(glance, x - dx * inward, y - dy * inward, reach), -0.02, 0.35)


def _plausible_widths(lattice: Lattice, geometry: Geometry, taught: BallSize | None) -> list[tuple[float, float]]:
    """Return, for each whole radius in pixels, the least and most width that costs a ball nothing."""
    mirror = lattice.mirror
    radii = np.arange(int(math.hypot(*lattice.size) + math.hypot(*mirror.centre)) + 2) + 0.5
    if taught is None:
        return [(3.0, mirror.outer_radius / 3)] * len(radii)
    # Without a range curve, all we know is that the ball shrinks outward: not at all in a cone, fast near a horizon.
    nearer = taught.radius_px / radii
    least = 0.6 * taught.width_px * np.minimum(nearer**3, nearer**-0.5)
    most = 1.35 * taught.width_px * np.clip(nearer**2, 1, 5)
    return list(zip(np.maximum(least, 2).tolist(), most.tolist(), strict=True))
