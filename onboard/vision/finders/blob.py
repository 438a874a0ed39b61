"""The size and shape of a patch of pixels, in the mirror's own directions."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from onboard.images import Image


class Blob(NamedTuple):
    x: float
    y: float
    width: float
    """Across the ray from the mirror's centre."""
    length: float
    """Along that ray."""
    area: float

    @classmethod
    def of(cls, mask: Image, corner: tuple[int, int], step: int, centre: tuple[float, float]) -> "Blob":
        """Measure a mask that is not empty, and that holds every `step`-th pixel from `corner` on."""
        m = cv2.moments(mask, binaryImage=True)
        count = m["m00"]
        x, y = corner[0] + step * m["m10"] / count, corner[1] + step * m["m01"] / count
        xx, xy, yy = m["mu20"] / count + 1 / 12, m["mu11"] / count, m["mu02"] / count + 1 / 12
        angle = math.atan2(y - centre[1], x - centre[0])
        cos, sin = math.cos(angle), math.sin(angle)
        along = xx * cos * cos + 2 * xy * cos * sin + yy * sin * sin
        return cls(x, y, 4 * step * math.sqrt(xx + yy - along), 4 * step * math.sqrt(along), step * step * count)

    @property
    def roundness(self) -> float:
        """1 for a solid ellipse that lies along or across the ray, as a mirror's image of a ball does."""
        return self.area / (math.pi / 4 * self.width * self.length)


def keep_one_thing(mask: Image, may_be_cut: bool) -> bool:
    """Leave only the largest blob in `mask`, with its other half if something cuts it in two. False if it is empty."""
    parts = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if len(parts) > 1:
        largest, second = sorted(parts, key=len)[:-3:-1]
        hull = cv2.convexHull(np.concatenate([largest, second]))
        # Outlines run through pixel centres, so each leaves out half a pixel all round.
        solid = sum(cv2.contourArea(part) + len(part) / 2 + 1 for part in (largest, second))
        solid /= cv2.contourArea(hull) + cv2.arcLength(hull, True) / 2
        specks = len(largest) < 4  # Their hull would be a ball made of nothing.
        halves = solid > (0.3 if may_be_cut else 0.6) and 4 * len(second) > len(largest) and not specks
        mask[:] = 0
        cv2.drawContours(mask, [hull if halves else largest], 0, (1,), cv2.FILLED)
    return bool(parts)
