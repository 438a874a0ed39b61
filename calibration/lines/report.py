"""A fit to the lines, in words and as a picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.lines.field import Markings
from calibration.lines.fit import LinesFit
from calibration.lines.model import View
from onboard.images import Image
from onboard.vision.geometry import Geometry

_PHOTOS_A_ROW = 3


def describe_lines(fit: LinesFit, views: Sequence[View]) -> str:
    lines = [
        f"{view.name}: taken at {x:z.3f},{y:z.3f},{math.degrees(heading):z.1f}; {share:.0%} of its white is on a line."
        for view, (x, y, heading), share in zip(views, fit.poses, fit.matched, strict=True)
    ]
    span = "Saw lines from {:.2f} to {:.2f} m.".format(*fit.seen_m)
    return "\n".join([*lines, f"{span} For the nearer half of them, the mean error is {fit.error_m:.3f} m."])


def draw_fit(fit: LinesFit, field: Markings, views: Sequence[View]) -> Image:
    """The photos in rows, with the field's lines where the new profile expects them."""
    geometry, pictures = Geometry(fit.profile), []
    for view, pose in zip(views, fit.poses, strict=True):
        floor = (field.places - complex(pose.x, pose.y)) * np.exp(-1j * pose.heading)
        picture = view.image.copy()
        for x, y in zip(*geometry.pixel_all(np.angle(floor[::3]), np.abs(floor[::3])), strict=True):
            size = round(16 * max(1, len(picture) / 480))
            cv2.circle(picture, (round(16 * x), round(16 * y)), size, (255, 0, 255), -1, cv2.LINE_AA, shift=4)
        pictures.append(picture)
    across = min(len(pictures), _PHOTOS_A_ROW)
    pictures += [np.zeros_like(pictures[0])] * (-len(pictures) % across)
    return np.vstack([np.hstack(pictures[start : start + across]) for start in range(0, len(pictures), across)])
