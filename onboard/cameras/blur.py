"""How blurred the picture in the mirror is, whatever it shows and however bright it is."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.vision.settings import Mirror

MOST_WIDTH_PX = 9.0
_GAMMA = 2.2
_RADIUS_PX = 240
"""A larger mirror is shrunk to this, so that one limit suits every resolution."""
_FINE, _COARSE = 1.5, 3.0
_LEAST_SLOPE = 0.8
"""Grey levels for each pixel. Sensor noise stays below this once it is smoothed."""
_FEWEST_EDGE_PIXELS = 150
_EDGE_SHARE = 0.01


class Blur(NamedTuple):
    width_px: float
    """How wide edges are, in a mirror of at most 240 pixels' radius: 4 to 8 if sharp.

    The best focus gives the least.
    """

    @property
    def blurred(self) -> bool:
        return self.width_px > MOST_WIDTH_PX


def measure_blur(image: Image, mirror: Mirror | None = None) -> Blur | None:
    """Measure the strongest edges in the mirror, or with no `mirror` in the middle of the picture.

    Smoothing flattens a sharp edge much and a blurred one little, so the ratio of an edge's slopes after a fine and a
    coarse smoothing gives its width. Widths above about 15 only say that the picture is very blurred.

    Returns None if there are no edges to judge by, as in the dark.
    """
    height, width = image.shape[:2]
    side = max(min(height, width), 32)
    mirror = mirror or Mirror((width / 2, height / 2), 0.15 * side, 0.48 * side)
    scale = min(_RADIUS_PX / mirror.outer_radius, 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(np.float32)
    ring = _ring(grey.shape, mirror, scale)
    if np.count_nonzero(_slope(grey, _COARSE)[ring] > _LEAST_SLOPE) < _FEWEST_EDGE_PIXELS:
        return None
    light = grey**_GAMMA  # A lens blurs light, not the numbers that the camera codes it in.
    fine, coarse = _slope(light, _FINE), _slope(light, _COARSE)
    edges = ring & (coarse >= np.quantile(coarse[ring], 1 - _EDGE_SHARE))
    # Beside a thin line, the two slopes are steepest at different pixels.
    steepest = [cv2.dilate(slope, np.ones((5, 5), np.uint8))[edges] for slope in (fine, coarse)]
    ratio = max(float(np.median(steepest[0] / steepest[1])), 1.005)
    return Blur(4 * math.sqrt((_COARSE**2 - _FINE**2) / (ratio**2 - 1)))


def _slope(grey: NDArray[np.float32], sigma: float) -> NDArray[np.float32]:
    smooth = cv2.GaussianBlur(grey, (0, 0), sigma)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, dx, 1 - dx, ksize=1, scale=0.5) for dx in (1, 0))
    return np.asarray(cv2.magnitude(across, down), np.float32)


def _ring(shape: tuple[int, ...], mirror: Mirror, scale: float) -> NDArray[np.bool_]:
    """What lies beside the mirror is at another distance, and may be sharp while the mirror is not."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    radius = np.hypot(columns / scale - mirror.centre[0], rows / scale - mirror.centre[1])
    return np.asarray((radius > mirror.inner_radius) & (radius < 0.92 * mirror.outer_radius))
