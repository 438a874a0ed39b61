"""Grow one click into the thing that was clicked."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_fill_holes

from onboard.images import Image
from onboard.vision.shades import Hsv, hue_gap

Region = NDArray[np.bool_]

_LEAST_SATURATION = 0.17
_LEAST_CHROMA = 14


def grow(image: Image, click: tuple[int, int], aim: float, allowed: Region, hue_reach: float) -> Region:
    """Return the connected pixels of the colour within `aim` of a click: none if nothing colourful lies there."""
    colours = Hsv.of(image)
    allowed = allowed & (colours.saturation > _LEAST_SATURATION) & (colours.chroma > _LEAST_CHROMA)
    near = np.zeros(image.shape[:2], np.uint8)
    cv2.circle(near, click, max(2, round(aim)), (1,), cv2.FILLED)
    seeds = allowed & (near > 0)
    if not seeds.any():
        return seeds
    # A click may land on a highlight or an edge, so start from the more colourful pixels near it.
    region = seeds & (colours.chroma >= np.median(colours.chroma[seeds]))
    for _ in range(3):
        seed = Hsv.of(np.median(image[region], axis=0))
        alike = hue_gap(colours, seed) < hue_reach + 150 / np.maximum(colours.chroma, 20)
        alike &= allowed & (colours.saturation > 0.6 * seed.saturation) & (colours.chroma > 0.4 * seed.chroma)
        parts = cv2.connectedComponents(alike.astype(np.uint8))[1]
        touched = parts[seeds & alike]
        if not touched.size:
            break
        region = parts == np.bincount(touched).argmax()
    return region


def core(region: Region) -> Region:
    """Return a region without its edge, whose pixels are mixed with whatever lies behind."""
    depth = cv2.distanceTransform(region.astype(np.uint8), cv2.DIST_L2, 3)
    return np.asarray(depth > min(0.4 * depth.max(), 2.5))


def widened(region: Region, pixels: float) -> Region:
    side = 2 * math.ceil(pixels) + 1
    return np.asarray(cv2.dilate(region.astype(np.uint8), np.ones((side, side), np.uint8)) > 0)


def without_tails(region: Region) -> Region:
    """Return a region with its holes filled, and without the thin things that touch it, such as a cable."""
    solid = binary_fill_holes(region)
    depth = cv2.distanceTransform(solid.astype(np.uint8), cv2.DIST_L2, 3)
    return solid & widened(np.asarray(depth > 0.5 * depth.max()), 0.6 * depth.max())
