"""Find the mirror in a photo: its centre, the usable ring and the struts that cross it."""

import cv2
import numpy as np

from calibration.mirror.circles import Edges
from calibration.mirror.rim import rim_radius
from calibration.mirror.robot import body_radius, find_struts
from onboard.images import Image
from onboard.support.errors import InputError
from onboard.vision.settings import Mirror

_WORKING_SIDE = 360
_SMALLEST_SIDE = 64


def find_mirror(image: Image, centre: tuple[float, float] | None = None, source: object = "the photo") -> Mirror:
    """Return the mirror that a photo shows. Give `centre` to find only the ring and struts round it."""
    height, width = image.shape[:2]
    if min(height, width) < _SMALLEST_SIDE or max(height, width) > 8 * min(height, width):
        raise InputError(
            source,
            f"is {width}×{height} pixels, which is too small or too narrow for a mirror",
            "Use a photo from the robot's camera.",
        )
    if centre is not None and not (0 <= centre[0] < width and 0 <= centre[1] < height):
        raise InputError(source, f"is {width}×{height}, so that centre lies outside it", "Give X,Y from the top left.")
    scale = _WORKING_SIDE / min(height, width)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    small = np.asarray(cv2.resize(image, None, fx=scale, fy=scale, interpolation=method), np.uint8)
    edges = Edges(small)
    middle = edges.centre() if centre is None else (np.array(centre) + 0.5) * scale - 0.5
    if middle is None:
        remedy = "Take the photo with the robot's camera, on a well-lit field, or give the centre with --centre X,Y."
        raise InputError(source, "shows no mirror", remedy)
    outer = rim_radius(small, edges, middle)
    inner = body_radius(small, middle, outer)
    x, y = ((middle + 0.5) / scale - 0.5).tolist()
    return Mirror(
        centre=(round(x, 1), round(y, 1)),
        inner_radius=round(inner / scale, 1),
        outer_radius=round(max(outer / scale, inner / scale + 9), 1),
        struts=find_struts(small, middle, inner, outer),
    )
