"""A photo as rays from one point."""

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image

RAYS = 720


def unroll(image: Image, centre: NDArray[np.float64], outer: float) -> tuple[Image, NDArray[np.bool_]]:
    """Return the picture as rays by radii, and which of those points lie in the frame."""
    angle, radius = np.radians(np.arange(RAYS) * 360 / RAYS)[:, None], np.arange(int(outer))
    xs, ys = centre[0] + radius * np.cos(angle), centre[1] + radius * np.sin(angle)
    framed = (xs >= 0) & (xs <= image.shape[1] - 1) & (ys >= 0) & (ys <= image.shape[0] - 1)
    rays = cv2.remap(image, xs.astype(np.float32), ys.astype(np.float32), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return np.asarray(rays, np.uint8), framed
