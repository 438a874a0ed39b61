"""Grow one click into the thing that was clicked."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_fill_holes

from onboard.images import Image
from onboard.vision.labels import BITS, FAINT_BALL
from onboard.vision.settings import TARGETS
from onboard.vision.shades import CLIPPED, Hsv, best_likeness, glare_likeness, hue_gap, to_shade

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


def with_glare(image: Image, region: Region, allowed: Region, hue_spread: float) -> Region:
    """Return the whole of a ball that is partly overexposed, from either its bright part or its dark part."""
    colours = Hsv.of(image)
    if not (colours.value[widened(region, 1)] > CLIPPED).any():
        return region
    depth = cv2.distanceTransform(region.astype(np.uint8), cv2.DIST_L2, 3).max()
    near = allowed & widened(region, 2 * depth + 1)
    # The ball's true colour lies beside its glare, and is at least as vivid.
    vivid = colours.chroma > 0.75 * np.median(colours.chroma[region])
    vivid &= hue_gap(colours, Hsv.of(np.median(image[region], axis=0))) < 50
    shade = np.median(least_glare(image[region | _touching(near & vivid, region)]), axis=0)
    glare = glare_likeness(colours, to_shade(shade), hue_spread)
    plain = best_likeness(colours, [Hsv.of(shade)], hue_spread) * (colours.chroma > 0.5 * Hsv.of(shade).chroma)
    if np.mean(np.maximum(glare, plain)[region] > 0.3) < 0.5:
        return region  # That was another thing, which touches the ball.
    return _touching(region | near & ((glare > 0.3) | (plain > 0.6)), region)


def least_glare(pixels: Image) -> Image:
    """Return the rows of BGR whose hue glare has moved least. Glare raises the middle channel toward the top one."""
    ordered = np.sort(pixels, axis=1).astype(np.float32)
    if np.mean(ordered[:, 2] > CLIPPED) < 0.1:
        return pixels
    middle = ordered[:, 1] / (ordered[:, 2] + 1)
    return np.asarray(pixels[middle <= np.percentile(middle, 20) + 0.08])


def in_mask(labels: Image, name: str) -> Region:
    return labels >= FAINT_BALL if name == "ball" else labels & BITS[name] > 0


def masked_region_at(labels: Image, click: tuple[int, int]) -> tuple[str | None, Region]:
    """Return what the mask calls the thing at a click, and its pixels. A target near the click beats the floor."""
    near = cv2.circle(np.zeros(labels.shape, np.uint8), click, 3, (1,), cv2.FILLED) > 0
    for name in (*TARGETS, "floor"):
        if (thing := _touching(in_mask(labels, name), near)).any():
            return name, thing
    return None, near


def _touching(mask: Region, region: Region) -> Region:
    parts = cv2.connectedComponents(mask.astype(np.uint8))[1]
    return mask & np.isin(parts, parts[region & mask])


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
