"""The blobs of a small mask, in a time that speckle cannot stretch."""

import cv2
import numpy as np

from onboard.images import Image

Spot = tuple[float, int, int, int, int]
"""A blob's area, and the left, top, width and height of its box."""

_THINNERS = [np.ones((side, side), np.uint8) for side in (2, 3, 6)]


def at_least(labels: Image, level: float) -> Image:
    return cv2.threshold(labels, level - 1, 1, cv2.THRESH_BINARY)[1]  # type: ignore[return-value]


def only(labels: Image, bit: int) -> Image:
    return labels & np.uint8(bit)


def is_crowded(mask: Image, most: int) -> bool:
    """Whether a mask has over `most` top left corners. Every blob has one, and they are far quicker to count."""
    if cv2.countNonZero(mask) <= most or min(mask.shape) < 2:
        return False
    return cv2.countNonZero(cv2.subtract(mask[1:, 1:], cv2.max(mask[:-1, 1:], mask[1:, :-1]))) > most


def thinned_spots(mask: Image, most: int, most_corners: int) -> list[Spot]:
    """Return the largest blobs of a crowded mask that are thicker than the crowd."""
    for kernel in _THINNERS:
        thin = np.asarray(cv2.erode(mask, kernel), np.uint8)
        if not is_crowded(thin, most_corners):
            return spots(np.asarray(cv2.dilate(thin, kernel, anchor=((len(kernel) - 1) // 2,) * 2)), most)
    return []


def spots(mask: Image, most: int) -> list[Spot]:
    """Return a mask's largest blobs, the longest outline first."""
    found = []
    outlines = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0] if cv2.countNonZero(mask) else ()
    for outline in sorted(outlines, key=len, reverse=True):
        area = -cv2.contourArea(outline, oriented=True)
        if area >= 0:  # The outline of a hole runs the other way round.
            left, top, width, height = cv2.boundingRect(outline)
            found.append((area + len(outline) / 2 + 1, left, top, width, height))
            if len(found) == most:
                break
    return found
