"""The middles of the lines in a photo, to a fraction of a pixel. No colour needs to have been taught."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from calibration.lines.carpet import WORKING_RADIUS, Mask, Plane, find_carpet, in_photo
from calibration.lines.field import Points
from onboard.images import Image
from onboard.vision.settings import Mirror

WHITE_SCALES, DARK_SCALES = (1.0, 1.8, 3.2, 5.5), (1.0, 1.8)
MIN_CONTRAST = 0.07
"""How far a line stands out from the floor on both its sides, as a share of the floor's brightness."""
SPACING = 3
MIN_LENGTH = 8
SAME_VIEW = 0.75
"""Two photos show one view if this share of their white ridges lie at the same pixels."""


class Ridges(NamedTuple):
    pixels: Points
    normals: Points
    dark: Mask

    def take(self, which: slice | Mask) -> "Ridges":
        return Ridges(self.pixels[which], self.normals[which], self.dark[which])

    def without_struts(self, mirror: Mirror) -> "Ridges":
        """A dark ridge that points at the mirror's centre is most likely something upright."""
        outward = np.exp(1j * np.angle(self.pixels - complex(*mirror.centre)))
        return self.take(~self.dark | (np.abs((self.normals * outward.conj()).real) > 0.25))

    def also_in(self, other: "Ridges", mirror: Mirror) -> Mask:
        """Which of these lie at the same pixels in another photo."""
        own, others = (np.column_stack([each.pixels.real, each.pixels.imag]) for each in (self, other))
        near = 2.5 * max(1.0, mirror.outer_radius / WORKING_RADIUS)
        return np.asarray(KDTree(others).query(own, distance_upper_bound=near)[0] < near)

    def same_view(self, other: "Ridges", mirror: Mirror) -> bool:
        one, two = self.take(~self.dark), other.take(~other.dark)
        return bool(max(one.also_in(two, mirror).mean(), two.also_in(one, mirror).mean()) > SAME_VIEW)


def find_ridges(image: Image, mirror: Mirror) -> Ridges:
    colour, shrink, _, ring, floor = find_carpet(image, mirror)
    if not floor.any():
        return Ridges(np.empty(0, complex), np.empty(0, complex), np.empty(0, bool))
    brightest = colour.max(axis=2)
    colour /= np.median(brightest[floor])
    # Carpet and walls are both dark in their darkest channel, so the wall does not pull a far line toward itself.
    grey = np.asarray(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), np.float32)
    white = _ridges(colour.min(axis=2), grey, WHITE_SCALES, floor, ring, floor_sides=1)
    dark = _ridges(-grey, -grey, DARK_SCALES, floor, ring, floor_sides=2)
    pixels, normals = np.concatenate([white, dark], axis=1)
    return Ridges(in_photo(pixels, shrink), normals, np.arange(len(pixels)) >= white.shape[1])


def _ridges(plane: Plane, grey: Plane, scales: tuple[float, ...], floor: Mask, ring: Mask, floor_sides: int) -> Points:
    """Rows of places and of normals, where `plane` crests between stretches of floor."""
    strongest = np.zeros_like(plane)
    normal, offset, width = np.zeros(plane.shape, np.complex64), np.ones_like(plane), np.zeros_like(plane)
    for scale in scales:
        smooth = cv2.GaussianBlur(plane, (0, 0), scale)
        dx, dy, xx, xy, yy = (
            cv2.Sobel(smooth, cv2.CV_32F, *order, scale=1 / 8 if sum(order) == 1 else 1 / 4)
            for order in ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))
        )
        bend = np.hypot((xx - yy) / 2, xy) - (xx + yy) / 2
        better = bend * scale**1.5 > np.maximum(strongest, MIN_CONTRAST / 4)
        across = np.exp(0.5j * np.arctan2(-2 * xy[better], (yy - xx)[better]))
        strongest[better], normal[better], width[better] = bend[better] * scale**1.5, across, 2 * scale + 1
        offset[better] = (dx[better] * across.real + dy[better] * across.imag) / bend[better]

    rows, columns = np.nonzero(ring & (np.abs(offset) < 0.6))
    normals = normal[rows, columns]
    places = columns + 1j * rows + offset[rows, columns] * normals
    sides = [places + side * width[rows, columns] * normals for side in (-1, 1)]
    # JPEG smears colour, which leaves false crests in one channel. A true one shows in brightness too.
    smoothed = [cv2.GaussianBlur(each, (0, 0), 0.7) for each in (plane, grey)]
    contrast = np.min([_at(each, places) - _at(each, side) for each in smoothed for side in sides], axis=0)
    # Behind a thin, far line the strip of carpet may be too narrow to show.
    beside = sum(_at(floor, side) for side in sides)
    keep = (contrast > MIN_CONTRAST) & (beside >= np.where(width[rows, columns] < 5, floor_sides, 2))

    crests = np.zeros(plane.shape, np.uint8)
    crests[rows[keep], columns[keep]] = 1
    _, piece, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(crests, np.ones((3, 3), np.uint8)))
    keep &= (
        np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])[piece[rows, columns].astype(int)]
        > MIN_LENGTH + 3
    )
    _, spaced = np.unique((rows // SPACING * plane.shape[1] + columns // SPACING)[keep], return_index=True)
    return np.array([places[keep][spaced], normals[keep][spaced]], np.complex128)


def _at(plane: NDArray[np.generic], places: Points) -> Plane:
    rows = np.clip(np.rint(places.imag).astype(int), 0, plane.shape[0] - 1)
    columns = np.clip(np.rint(places.real).astype(int), 0, plane.shape[1] - 1)
    return np.asarray(plane[rows, columns], np.float32)
