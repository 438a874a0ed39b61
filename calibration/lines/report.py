"""A fit to the lines, in words and as a picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.lines.field import Field
from calibration.lines.fit import LinesFit, View
from onboard.images import Image
from onboard.vision.geometry import Geometry


def describe_lines(fit: LinesFit, views: Sequence[View]) -> str:
    lines = [
        f"{view.name}: taken at {x:.3f},{y:.3f},{math.degrees(heading):.1f}; {share:.0%} of its white is on a line."
        for view, (x, y, heading), share in zip(views, fit.poses, fit.matched, strict=True)
    ]
    span = "Saw lines from {:.2f} to {:.2f} m.".format(*fit.seen_m)
    return "\n".join([*lines, f"{span} The nearer half lie {fit.error_m:.3f} m from their places."])


def draw_fit(fit: LinesFit, field: Field, views: Sequence[View]) -> Image:
    """The photos side by side, with the field's lines where the new profile expects them."""
    geometry, pictures = Geometry(fit.profile), []
    for view, pose in zip(views, fit.poses, strict=True):
        floor = (field.places - complex(pose.x, pose.y)) * np.exp(-1j * pose.heading)
        picture = view.image.copy()
        for x, y in zip(*geometry.pixel_all(np.angle(floor[::3]), np.abs(floor[::3])), strict=True):
            size = round(16 * max(1, len(picture) / 480))
            cv2.circle(picture, (round(16 * x), round(16 * y)), size, (255, 0, 255), -1, cv2.LINE_AA, shift=4)
        pictures.append(picture)
    return np.hstack(pictures)
