"""The orange ball and the yellow and blue goals in a photo, found by their usual colours and shapes."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import find_objects, maximum_filter1d

from calibration.forward import Pixel
from calibration.lines.carpet import CarpetMap, Mask, find_carpet
from calibration.lines.field import Points
from onboard.images import Image
from onboard.vision.geometry_warp import Floats
from onboard.vision.settings import Mirror
from onboard.vision.shades import Hsv, hue_gap

GOALS = ("yellow", "blue")
HUES = {"ball": (18, 40), "yellow": (57, 22), "blue": (218, 36)}
"""Each thing's usual hue, and how far from that a camera may put it, in degrees."""
YELLOWEST_BALL = 45
"""The top of a brightly lit ball turns yellow, but a thing that is mostly yellow is a piece of the goal."""
SURELY_NOT_YELLOW = 34
LEVELS = ((0.2, 0.3), (0.35, 0.35), (0.55, 0.4), (0.8, 0.4), (1.2, 0.4), (0.3, 0.6))
"""Thresholds that may separate a thing from its surroundings: chroma (over the carpet's brightness), and saturation."""
ONE_LEVEL_FACTOR = 0.7
"""What is found at one level only is often part of something larger, and keeps this share of its score."""
LEAST_SCORE = {"ball": 0.1, "yellow": 0.03, "blue": 0.03}
MOST_PATCHES = 40
RAYS = 180


class Candidate(NamedTuple):
    score: float
    pixel: Pixel
    """A pixel well inside it, where a person would click."""
    direction: float
    """From the mirror's centre to its middle, in radians from the picture's x toward its y."""
    width: float
    """The angle that it spans."""
    size: float
    """Its width or its length in pixels, whichever is more."""

    def covers(self, pixel: Pixel) -> bool:
        return math.dist(self.pixel, pixel) < 0.7 * self.size + 2


Candidates = dict[str, list[Candidate]]
"""For the ball and each goal, whatever could be it, likeliest first."""


class _Patch(NamedTuple):
    window: tuple[slice, slice]
    inside: Mask
    vivid: Mask
    """The pixels in the window, its own or not, that are about as colourful as it is, or more."""
    strength: float


def find_candidates(image: Image, mirror: Mirror) -> Candidates:
    photo = find_carpet(image, mirror)
    if np.count_nonzero(photo.carpet) < 100:
        return {name: [] for name in HUES}
    colours = Hsv.of(cv2.GaussianBlur(photo.colour, (0, 0), 0.7))
    # Under a blue cast, the walls and the blue goal come close to the carpet's hue.
    usual = Hsv.of(np.median(photo.colour[photo.carpet], axis=0))
    alike = (hue_gap(colours, usual) < 18) | ((hue_gap(colours, usual) < 30) & (colours.hue < 170))
    photo = photo._replace(carpet=photo.carpet & alike & (colours.value < 1.8 * usual.value))
    edge = _carpet_edge(photo)
    found: Candidates = {}
    for name in HUES:
        rate = partial(_ball_score, photo, mirror) if name == "ball" else partial(_goal_score, photo)
        candidates = [_candidate(photo, mirror, patch, rate(patch, edge)) for patch in _patches(photo, colours, name)]
        found[name] = [
            candidate
            for candidate in _distinct(candidates, 2 if name == "ball" else 1)
            if candidate.score > LEAST_SCORE[name]
        ]
    return found


def _carpet_edge(photo: CarpetMap) -> Floats:
    """For each ray, the radius at which the carpet ends. Green things farther out do not move it."""
    offsets = photo.offsets[photo.ring]
    rings = (np.abs(offsets) * photo.shrink / 2).astype(int)
    cells, size = _ray(offsets) * (rings.max() + 1) + rings, RAYS * (rings.max() + 1)
    votes = np.bincount(cells, photo.carpet[photo.ring] - 0.3, size) / np.maximum(np.bincount(cells, None, size), 1)
    return np.asarray((np.cumsum(votes.reshape(RAYS, -1), axis=1).argmax(axis=1) + 1) * 2 / photo.shrink)


def _ray(offsets: Points) -> NDArray[np.intp]:
    return np.asarray(np.floor(np.angle(offsets) * RAYS / math.tau).astype(int) % RAYS)


def _patches(photo: CarpetMap, colours: Hsv, name: str) -> Iterator[_Patch]:
    hue, reach = HUES[name]
    off_hue = (colours.hue - hue + 180) % 360 - 180
    possible = photo.ring & ~photo.carpet & (np.abs(off_hue) < reach)
    # The second mask separates a ball from a yellow goal that it touches.
    masks = [possible, possible & (hue + off_hue < SURELY_NOT_YELLOW)] if name == "ball" else [possible]
    vividness = colours.chroma / np.median(colours.value[photo.carpet])
    for mask, (chroma, saturation) in product(masks, LEVELS):
        for window, inside in _parts(mask & (vividness > chroma) & (colours.saturation > saturation)):
            off, usual, purity = (np.median(each[window][inside]) for each in (off_hue, vividness, colours.saturation))
            if name != "ball" or hue + off < YELLOWEST_BALL:
                vivid = mask[window] & (vividness[window] >= 0.8 * usual) & (colours.saturation[window] >= 0.9 * purity)
                yield _Patch(window, inside, vivid, math.tanh(usual) * purity * (1 - 0.7 * (off / reach) ** 2))


def _parts(mask: Mask) -> Iterator[tuple[tuple[slice, slice], Mask]]:
    """The largest connected parts, each in a window with some room round it."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    boxes, areas = find_objects(np.asarray(parts, np.int32)), stats[1:, cv2.CC_STAT_AREA]
    for part in np.argsort(-areas)[: min(MOST_PATCHES, np.count_nonzero(areas >= 8))]:
        margin = 4 + round(0.3 * math.sqrt(areas[part]))
        rows, columns = (slice(max(side.start - margin, 0), side.stop + margin) for side in boxes[part])
        yield (rows, columns), parts[rows, columns] == part + 1


def _ball_score(photo: CarpetMap, mirror: Mirror, patch: _Patch, edge: Floats) -> float:
    """A ball is a filled oval with carpet round it. A cone stretches it outward, but no mirror makes it much wider."""
    outline = max(cv2.findContours(patch.inside.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    whole = np.zeros(patch.inside.shape, np.uint8)
    cv2.fillConvexPoly(whole, cv2.convexHull(outline), (1,))
    offsets = photo.offsets[patch.window][whole > 0]
    middle = offsets.mean()
    turned = (offsets - middle) * np.exp(-1j * np.angle(middle)) * photo.shrink
    spread = np.cov(turned.real, turned.imag) + np.eye(2) / 12
    length, width = np.sqrt(np.diag(spread))
    upright = math.sqrt(np.linalg.det(spread)) / (length * width)
    oval = min(1, 1.6 * length / width, 4 * width / length) * upright * min(1, 1.15 * patch.inside.sum() / whole.sum())
    rim = (cv2.dilate(whole, np.ones((9, 9), np.uint8)) > 0) & ~(cv2.dilate(whole, np.ones((5, 5), np.uint8)) > 0)
    beyond = np.abs(offsets).min() - maximum_filter1d(edge, RAYS // 6, mode="wrap")[_ray(np.array(middle))]
    on_carpet = np.clip(1 - beyond / (0.08 * edge.max()), 0, 1) * min(
        1, 0.55 + photo.carpet[patch.window][rim].sum() / max(rim.sum(), 1)
    )
    angle = 4 * width / photo.shrink / max(abs(middle), 1)
    size = min(1, angle / 0.1, 0.7 / angle) ** 0.5 * min(1, width / 2) ** 0.5
    alone = max(1 - 3 * patch.vivid[rim].sum() / max(rim.sum(), 1), 0)
    off_the_robot = np.clip((abs(middle) - mirror.inner_radius) / (0.12 * edge.max()), 0.5, 1)
    return float(patch.strength * oval**3 * on_carpet * size * alone * off_the_robot)


def _goal_score(photo: CarpetMap, patch: _Patch, edge: Floats) -> float:
    """A goal is wide, and stands where the carpet ends."""
    offsets = photo.offsets[patch.window][patch.inside]
    foot = np.full(RAYS, np.inf)
    np.minimum.at(foot, _ray(offsets), np.abs(offsets))
    standing = np.exp(-(((foot - edge) / (0.08 * edge.max())) ** 2))
    return float(patch.strength * min(1, standing.sum() * 360 / RAYS / 30) * standing.sum() / np.isfinite(foot).sum())


def _candidate(photo: CarpetMap, mirror: Mirror, patch: _Patch, score: float) -> Candidate:
    offsets = photo.offsets[patch.window]
    depth = cv2.distanceTransform(np.pad(patch.inside & patch.vivid, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    middle, deep = offsets[patch.inside].mean(), offsets[depth > 0.8 * depth.max()]
    click = deep[np.argmin(np.abs(deep - middle))] + complex(*mirror.centre)
    turns = np.angle(offsets[patch.inside] * middle.conjugate())
    direction = np.angle(middle) + (turns.min() + turns.max()) / 2
    width = float(np.ptp(turns))
    size = float(max(width * abs(middle), np.ptp(np.abs(offsets[patch.inside]))))
    return Candidate(score, (round(float(click.real), 1), round(float(click.imag), 1)), float(direction), width, size)


def _distinct(candidates: list[Candidate], passes: int) -> list[Candidate]:
    """One thing is found at several levels of vividness. Keep the best of each. `passes` were made at each level."""
    kept: list[Candidate] = []
    for candidate in sorted((candidate for candidate in candidates if candidate.score > 0.02), reverse=True):
        if not any(other.covers(candidate.pixel) or candidate.covers(other.pixel) for other in kept):
            repeats = sum(candidate.covers(other.pixel) and other.score > candidate.score / 2 for other in candidates)
            kept.append(candidate if repeats > passes else candidate._replace(score=ONE_LEVEL_FACTOR * candidate.score))
    return sorted(kept, reverse=True)
