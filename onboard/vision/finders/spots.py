"""The blobs of a small mask, in a time that speckle cannot stretch."""

import cv2
import numpy as np

from onboard.images import Image

Spot = tuple[float, int, int, int, int]
"""A blob's area, and the left, top, width and height of its box."""

BYTES = [np.array(value, np.uint8) for value in range(256)]
"""NumPy takes longer to convert a plain number than to compare a small picture with it."""

_BEFORE = np.array([[1, 1, 1], [1, 0, 0], [0, 0, 0]], np.uint8)
_THINNERS = [np.ones((side, side), np.uint8) for side in (2, 3, 6)]


def at_least(labels: Image, level: float) -> Image:
    return (labels >= BYTES[int(level)]).view(np.uint8)


def only(labels: Image, bit: int) -> Image:
    return labels & BYTES[bit]


def is_crowded(mask: Image, most: int) -> bool:
    """Whether a mask has over about `most` blobs or holes, judged by corners, which are far quicker to count."""
    count = cv2.countNonZero(mask)
    if count <= most or min(mask.shape) < 2:
        return False
    here, above, left = mask[1:, 1:], mask[:-1, 1:], mask[1:, :-1]
    if count > 16 * most and cv2.countNonZero(cv2.subtract(cv2.min(above, left), here)) > 3 * most:
        return True
    corners = cv2.countNonZero(cv2.subtract(here, cv2.max(above, left)))
    if not most < corners < 4 * most:
        return corners > most
    # One slanting cable has many corners too, but few with nothing at all above them.
    return cv2.countNonZero(cv2.subtract(mask, cv2.dilate(mask, _BEFORE))) > most


def thinned_spots(mask: Image, most: int, crowd: int) -> list[Spot]:
    """Return the largest blobs of a crowded mask that are thicker than the crowd."""
    for kernel in _THINNERS:
        thin = np.asarray(cv2.erode(mask, kernel), np.uint8)
        if not is_crowded(thin, crowd):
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
