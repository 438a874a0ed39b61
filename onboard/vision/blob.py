"""The size and shape of a patch of pixels, in the mirror's own directions."""

import math
from typing import NamedTuple

import cv2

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
