"""The green carpet in a photo. No colour needs to have been taught."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.lines.field import Points
from onboard.images import Image
from onboard.vision.settings import Mirror

Plane = NDArray[np.float32]
Mask = NDArray[np.bool_]

WORKING_RADIUS = 320
"""A larger mirror is shrunk to this many pixels."""


class CarpetMap(NamedTuple):
    """A photo at the working size, and where the mirror's ring and the carpet lie in it."""

    colour: Plane
    shrink: float
    offsets: Points
    """Of each pixel from the mirror's centre, in the photo's own pixels."""
    ring: Mask
    carpet: Mask


def find_carpet(image: Image, mirror: Mirror) -> CarpetMap:
    shrink = min(1.0, WORKING_RADIUS / mirror.outer_radius)
    colour = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA).astype(np.float32)
    rows, columns = np.indices(colour.shape[:2])
    offsets = in_photo(columns + 1j * rows, shrink) - complex(*mirror.centre)
    radius = np.abs(offsets)
    ring = (radius > mirror.inner_radius) & (radius < mirror.outer_radius)
    near = radius < mirror.inner_radius + 0.75 * (mirror.outer_radius - mirror.inner_radius)
    return CarpetMap(colour, shrink, offsets, ring, _carpet(colour, ring, near))


def in_photo(pixels: Points, shrink: float) -> Points:
    return (pixels + (0.5 + 0.5j)) / shrink - (0.5 + 0.5j)


def _carpet(colour: Plane, ring: Mask, near: Mask) -> Mask:
    """The carpet has the commonest hue between yellow and blue near the robot, and is connected to that part."""
    hue, saturation, value = cv2.split(cv2.cvtColor(cv2.blur(colour, (3, 3)), cv2.COLOR_BGR2HSV))
    coloured = ring & (saturation > 0.12) & (saturation * value > 8)
    counts, edges = np.histogram(hue[near & coloured], bins=24, range=(75, 195))
    floor = coloured & (np.abs(hue - edges[np.convolve(counts, [1, 2, 1], "same").argmax()] - 2.5) < 30)
    if not (floor & near).any():
        return np.zeros_like(ring)
    floor &= saturation > 0.5 * np.median(saturation[floor & near])
    across_lines = cv2.morphologyEx(floor.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    piece = cv2.connectedComponents(across_lines)[1].astype(int)
    return np.asarray(floor & (np.bincount(piece[floor & near], minlength=piece.max() + 1) > 0.01 * floor.sum())[piece])
