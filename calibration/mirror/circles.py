"""Finding the mirror's centre from the edges in a photo.

Whatever its shape, a mirror shows its rim, the robot and the lens as rings round one point, and every upright
edge as a spoke toward that point. Rings and spokes both vote, so the rim need not be in the frame.
"""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter

from calibration.palette import is_green
from onboard.images import Image
from onboard.vision.shades import Hsv

Array = NDArray[np.float64]

_MOST_EDGES = 9000
_LONG_SPOKE = 0.15  # Of the picture's height. One long line should not outvote several short ones.
_LEAST_CONTRAST = 2.0  # Times the agreement at other points. Noise reaches 1.5, and real mirrors 3 or more.


class Edges:
    def __init__(self, image: Image) -> None:
        self._image = image
        self._height, self._width = image.shape[:2]
        # The square root strengthens the robot's dark edges, and the division removes the effect of exposure.
        lifted = np.sqrt((image + 4.0) / (np.percentile(image, 98) + 4)).astype(np.float32)
        smooth = cv2.GaussianBlur(lifted, (0, 0), 1.3) * 255
        dx, dy = cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)
        rows, columns = np.nonzero(cv2.Canny(dx.astype(np.int16), dy.astype(np.int16), 14, 32, L2gradient=True))
        across = dx[rows, columns] + 1j * dy[rows, columns]
        across = across[np.arange(len(rows)), np.abs(across).argmax(axis=1)]
        keep = np.sort(np.argsort(-np.abs(across), kind="stable")[:_MOST_EDGES])
        self._points = (columns + 1j * rows)[keep].astype(np.complex64)
        self._normals = np.conj(across[keep] / np.abs(across[keep])).astype(np.complex64)
        self._off_carpet = ~_amid_carpet(image)[rows, columns][keep]
        self._radii = int(np.hypot(self._width, self._height)) + 2

    def centre(self) -> Array | None:
        if len(self._points) < 100:
            return None
        xs, ys = (np.arange(0.2 * side, 0.8 * side, 4) for side in (self._width, self._height))
        grid = xs + 1j * ys[:, None]
        rough = np.array([[self._agreement(point, 3.0, 3) for point in row] for row in grid])
        peaks = np.flatnonzero(rough == maximum_filter(rough, 3))
        starts = grid.ravel()[peaks[np.argsort(-rough.ravel()[peaks])[:8]]]
        score, best = max(map(self._refine, starts), key=lambda found: found[0] * self._plausibility(found[1]))
        elsewhere = np.median([self._agreement(point, 1.5, 1) for point in grid[::6, ::6].ravel()])
        return np.array([best.real, best.imag]) if score > _LEAST_CONTRAST * elsewhere else None

    def _plausibility(self, point: complex) -> float:
        """Favour the middle of the frame, and the robot over the carpet inside the field's centre circle."""
        off_middle = np.hypot(point.real / self._width - 0.5, point.imag / self._height - 0.5)
        carpet = is_green(Hsv.of(cv2.getRectSubPix(self._image, (25, 25), (point.real, point.imag)))).mean()
        return float(np.exp(-0.5 * (off_middle / 0.25) ** 2) * (1 - 0.4 * carpet))

    def _refine(self, point: complex) -> tuple[float, complex]:
        for step in (2, 1, 0.5, 0.25):
            around = [point + step * complex(x, y) for x in range(-2, 3) for y in range(-2, 3)]
            score, point = max(((self._agreement(near, 1.5, 1), near) for near in around), key=lambda found: found[0])
        return score, point

    def polar(self, centre: complex, every: int = 1) -> tuple[NDArray[np.complex64], Array, NDArray[np.complex64]]:
        """Return each edge's offset, its radius, and its normal turned so that the real part points outward."""
        offset = self._points[::every] - np.complex64(centre)
        radius = np.abs(offset) + 1e-3
        return offset, radius, offset * self._normals[::every] / radius

    def _agreement(self, centre: complex, slack: float, every: int) -> float:
        offset, radius, facing = self.polar(centre, every)
        # The field's centre circle is a good ring too, round a point that is not the mirror's.
        on_ring = (np.abs(facing.imag) < 0.12 + slack / radius) & self._off_carpet[::every]
        bins = radius[on_ring] / slack
        whole, part = bins.astype(np.intp), bins % 1
        size = int(self._radii / slack) + 2
        length = np.bincount(whole, 1 - part, size) + np.bincount(whole + 1, part, size)
        # Each ring counts by the square of how complete it is, so one whole ring outvotes many arcs.
        complete = every * (length[:-1] + length[1:]) / (2 * np.pi * (slack * np.arange(size - 1) + 12))
        rings = float(np.sum(complete**2)) / slack
        on_spoke = (np.abs(facing.real) < 0.04 + slack / radius) & (radius > 25)
        length = np.bincount(((np.angle(offset[on_spoke]) + np.pi) * (120 / np.pi)).astype(np.intp), minlength=242)
        spokes = float(np.sum(np.minimum(every * (length[:-1] + length[1:]) / self._height, _LONG_SPOKE) ** 2))
        return rings + spokes


def _amid_carpet(image: Image) -> NDArray[np.bool_]:
    """Where the carpet lies, with the thin things on it and without its outline."""
    green = is_green(Hsv.of(image)).astype(np.uint8)
    whole = cv2.morphologyEx(green, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11)))
    return np.asarray(cv2.erode(whole, np.ones((7, 7), np.uint8)) > 0)
