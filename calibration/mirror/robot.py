"""The parts of the picture that the robot itself covers: its body and the mirror's struts."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import grey_closing, label, maximum_filter1d, uniform_filter1d

from calibration.mirror.circles import Array
from calibration.mirror.unroll import RAYS, unroll
from calibration.palette import floor_shades, is_green
from onboard.images import Image
from onboard.vision.labels import HUE_SPREAD
from onboard.vision.shades import Hsv, best_likeness, parse, separation

_WIDEST_STRUT_DEG = 14


def body_radius(image: Image, centre: Array, outer: float) -> float:
    """Return the radius at which the floor begins."""
    reach = min(outer, 0.6 * min(image.shape[:2]))
    rays, framed = unroll(image, centre, 0.7 * reach)
    start = int(0.25 * reach)
    floor = parse(floor_shades(rays[:, start:][framed[:, start:]]))
    colours = Hsv.of(rays)
    alike = best_likeness(colours, floor, HUE_SPREAD["floor"]) > 0.4
    radius = _first_floor(alike)
    if radius < 0.03 * reach and floor:  # A black robot has the tint of a dull floor, so use brightness.
        radius = _first_floor(alike & (colours.value > 0.6 * floor[0].value))
    if radius < 0.03 * reach and not any(map(is_green, floor)):
        # Under a strong tint, one of the common shades is the robot's own. Take the first that begins farther out.
        starts = (_first_floor(separation(colours, [shade]) < 2.5) for shade in floor)
        radius = min((start for start in starts if start > 0.1 * reach), default=radius)
    return min(radius, 0.6 * reach)


def _first_floor(is_floor: NDArray[np.bool_]) -> float:
    """Return the best single step from no floor to floor, which a green circuit board in the middle does not move."""
    share = uniform_filter1d(is_floor.mean(axis=0), 3)
    return float(np.argmin(np.cumsum(share - 0.4 * share.max())) + 1)


def find_struts(image: Image, centre: Array, inner: float, outer: float) -> tuple[tuple[float, float], ...]:
    """Return the direction and width of each thin dark line that runs all the way out from the body.

    The width is that of the part which is surely strut, since it will be masked, and so may be 0.
    """
    rays, framed = unroll(image, centre, outer)
    span = np.s_[:, int(inner + 0.04 * (outer - inner)) : int(0.95 * outer)]
    brightness = rays[span].max(axis=2).astype(np.float32)
    beside = grey_closing(brightness, (_WIDEST_STRUT_DEG * RAYS // 360, 1), mode="wrap")
    usable = framed[span] & (beside > 0.25 * np.percentile(brightness, 90))
    shaded = usable & (brightness < 0.72 * beside)
    dark = shaded.sum(axis=1) / np.maximum(usable.sum(axis=1), 0.3 * usable.shape[1])
    # A person's legs are dark spokes too, but they do not start at the robot.
    root = maximum_filter1d(shaded[:, : shaded.shape[1] // 5 + 1], 9, axis=0, mode="wrap")
    certain = (dark > 0.85) & (root.mean(axis=1) > 0.7)
    start = int(dark.argmin())
    runs, count = label(np.roll(dark, -start) > 0.6)
    struts = []
    for run in range(1, count + 1):
        members = np.flatnonzero(runs == run) + start
        core = members[certain[members % RAYS]]
        middle = (core if core.size else members).mean()
        struts.append((round(float(middle) * 360 / RAYS % 360, 1), max(core.size - 2, 0) * 360 / RAYS))
    return tuple(sorted(sorted(struts, key=lambda strut: -strut[1])[:12]))
