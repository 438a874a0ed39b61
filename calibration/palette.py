"""A few shades that stand for many pixels."""

import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.vision.shades import Hsv, hue_gap, separation, to_shade

_MOST_PIXELS = 6000
_TRIALS = 40


def main_shades(pixels: Image, most: int, least_share: float) -> tuple[str, ...]:
    """Return the commonest shades among rows of BGR, commonest first, each covering `least_share` of them."""
    pixels = pixels[:: len(pixels) // _MOST_PIXELS + 1]
    enough = max(1, least_share * len(pixels))
    shades: list[str] = []
    while len(pixels) and len(shades) < most:
        colours = Hsv.of(pixels)
        groups = (separation(colours, [Hsv.of(trial)]) < 1.5 for trial in pixels[:: len(pixels) // _TRIALS + 1])
        group = max(groups, key=np.count_nonzero)
        if shades and np.count_nonzero(group) < enough:
            break
        shades.append(to_shade(np.median(pixels[group], axis=0)))
        pixels = pixels[~group]
    return tuple(dict.fromkeys(shades))


def is_green(colours: Hsv) -> NDArray[np.bool_]:
    return (hue_gap(colours, Hsv.of((60, 255, 0))) < 60) & (colours.saturation > 0.18) & (colours.chroma > 10)


def floor_shades(pixels: Image) -> tuple[str, ...]:
    """Return the floor's shades, from pixels near the robot: green if there is a carpet, else the commonest."""
    colours = Hsv.of(pixels)
    green = is_green(colours)
    if np.count_nonzero(green) > 0.2 * len(pixels):
        # The lit carpet is the floor; shadows and black things with a green cast are not.
        lit = green & (colours.chroma > 0.4 * np.percentile(colours.chroma[green], 80))
        return main_shades(pixels[lit], 3, 0.08)
    return main_shades(pixels, 3, 0.12)
