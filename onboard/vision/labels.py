"""A label byte for each of the 65,536 BGR565 colours, so that sorting a pixel is one look-up.

Four bits say floor, yellow, blue and marker, and a fifth that a goal's or marker's colour is spot on. The top three
say how like the ball the colour is, so comparing whole bytes compares that likeness. The lowest likeness is too low to
matter, so it says instead that a colour is nothing taught but could be a white line.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.vision.settings import TARGETS, Colours
from onboard.vision.shades import (
    GREY_SATURATION,
    Floats,
    Hsv,
    best_likeness,
    glare_likeness,
    hue_gap,
    parse,
    ramp,
    separation,
    to_bgr,
)

FLOOR, YELLOW, BLUE, MARKER, SPOT_ON = 1, 2, 4, 8, 16
BITS = {"floor": FLOOR, "yellow": YELLOW, "blue": BLUE, "marker": MARKER}
LINE_LIKE, FAINT_BALL, CLEAR_BALL, SURE_BALL = 1 << 5, 2 << 5, 4 << 5, 7 << 5
ODD_FLOOR = FLOOR | LINE_LIKE
"""Within what counts as floor, but darker or another green: a deep shadow, or a green robot."""

HUE_SPREAD = {"ball": 9.0, "yellow": 9.0, "blue": 12.0, "marker": 10.0, "floor": 20.0}
_ENOUGH = {"yellow": 0.4, "blue": 0.4, "marker": 0.4, "floor": 0.25}
_BLENDS = ((0.8, 0.6), (0.62, 0.42))  # The ball's share of a pixel, and the likeness that such a pixel can earn.
_SPOT_ON = 0.85
_SHADOW = 0.5
_REDDEST_DEG, _PURPLE_DEG = 30, 110  # Of hue, from the ball's.
_REMOVED_REACH = 1.5  # In `separation`. More would take the pale colours of a far ball too.
_BRIGHTEST_FLOOR = 3.5  # Times the taught floor. Past that it is a white thing with the same cast.


class Labeller:
    def __init__(self, colours: Colours, make_table: Callable[[Colours], Image] | None = None) -> None:
        self._table = (make_table or _label_table)(colours)

    def __call__(self, pixels: Image, step: int = 1) -> Image:
        """Return the label of every `step`-th pixel of every `step`-th row."""
        packed = cv2.cvtColor(pixels[::step], cv2.COLOR_BGR2BGR565).view(np.uint16)
        return self._table.take(packed[:, ::step, 0], mode="wrap")


def _palette() -> Hsv:
    code = np.arange(1 << 16)
    return Hsv.of(np.stack([(code & 31) * 8 + 4, (code >> 5 & 63) * 4 + 2, (code >> 11) * 8 + 4], axis=-1))


def redness_table(colours: Colours) -> Image:
    """How many degrees a colour's hue lies beyond the ball's, toward red, pink and purple. Less if it is pale."""
    palette = _palette()
    redness = np.full(len(palette.hue), _REDDEST_DEG, np.float32)
    for shade in parse(colours.ball):
        gap = (shade.hue - palette.hue) % 360
        redness = np.minimum(redness, np.where(gap < _PURPLE_DEG, gap, 0))
    return (redness * ramp(palette.chroma, 0, 60)).round().astype(np.uint8)


def _label_table(colours: Colours) -> Image:
    palette = _palette()
    table: Image = np.rint(_claim(palette, colours, "ball") * 7 + 0.1).astype(np.uint8) << 5
    for name, bit in BITS.items():
        claim = _claim(palette, colours, name)
        table[claim >= _ENOUGH[name]] |= bit
        if name != "floor":
            table[claim >= _SPOT_ON] |= SPOT_ON
    table[table < FAINT_BALL] &= LINE_LIKE - 1
    table[(table == 0) & _could_be_a_line(palette, parse(colours.shades("floor")[:1]))] = LINE_LIKE
    table[(table == FLOOR) & ~_plain_floor(palette, parse(colours.shades("floor")))] = ODD_FLOOR
    return table


def _plain_floor(palette: Hsv, floor: list[Hsv]) -> NDArray[np.bool_]:
    """The floor's own shades, and those that glare makes of them."""
    plain = np.zeros(len(palette.hue), bool)
    for shade in floor:
        light, purity = palette.value / (shade.value + 1), palette.saturation - shade.saturation
        plain |= (light > 0.68) & (light < 1.35) & (hue_gap(palette, shade) < 10) & (abs(purity) < 0.15)
        plain |= (light > 1) & (palette.saturation < min(float(shade.saturation) + 0.05, 0.45))
    return plain


def _could_be_a_line(palette: Hsv, floor: list[Hsv]) -> NDArray[np.bool_]:
    """White paint, and its blends with the floor."""
    if not floor:
        return np.zeros(len(palette.hue), bool)
    pale = (palette.saturation < 0.3) | (hue_gap(palette, floor[0]) < 60)
    return np.asarray(pale & (palette.value > 0.9 * floor[0].value))


def _claim(palette: Hsv, colours: Colours, name: str) -> Floats:
    """Return each colour's likeness to `name`, less where something else explains it better."""
    own, spread = parse(colours.shades(name)), HUE_SPREAD[name] * colours.tolerance
    if name == "floor":
        own += [shade._replace(value=shade.value * _SHADOW) for shade in own if shade.saturation > GREY_SATURATION]
    claim = best_likeness(palette, own, spread)
    if name == "ball" and colours.ball and colours.floor:
        # Every pixel of a far ball is partly floor.
        for share, most in _BLENDS:
            blend = Hsv.of(share * to_bgr(colours.ball[0]) + (1 - share) * to_bgr(colours.floor[0]))
            claim = np.maximum(claim, most * _blend_likeness(palette, blend, own[0], spread))
    others = TARGETS if name == "floor" else (*TARGETS, "floor", "background")
    rivals = parse(shade for other in others if other != name for shade in colours.shades(other))
    wanted = np.flatnonzero(claim > 0.03)
    lead = separation(palette.at(wanted), rivals) - separation(palette.at(wanted), own)
    # The ball gets the benefit of the doubt, because its size and shape are judged later.
    claim[wanted] *= np.exp(0.25 * np.minimum(lead + 2, 0) if name == "ball" else 0.6 * np.minimum(lead + 0.5, 0))
    if name == "ball" and own:
        claim = np.maximum(claim, _glare(palette, colours, rivals, spread))
    if colours.removed:
        wanted = np.flatnonzero(claim > 0.03)
        near = separation(palette.at(wanted), parse(colours.removed))
        claim[wanted[near < np.minimum(separation(palette.at(wanted), own), _REMOVED_REACH)]] = 0
    if name == "floor" and own:
        claim[palette.value > _BRIGHTEST_FLOOR * max(shade.value for shade in own)] = 0
    return claim


def _glare(palette: Hsv, colours: Colours, rivals: list[Hsv], spread: float) -> Floats:
    """Return each colour's likeness to an overexposed ball, where no goal, marker or background has that colour."""
    glare = glare_likeness(palette, colours.ball[0], spread)
    wanted = np.flatnonzero(glare)
    targets = parse(shade for name in TARGETS[1:] for shade in colours.shades(name))
    glare[wanted] *= 1 - best_likeness(palette.at(wanted), targets, spread / 2)
    glare[wanted] *= ramp(separation(palette.at(wanted), rivals), 0.5, 2.5)
    return glare


def _blend_likeness(palette: Hsv, blend: Hsv, ball: Hsv, spread: float) -> Floats:
    """More floor makes a blend yellower but never more vivid, which tells it from a yellow goal."""
    yellower = ramp(hue_gap(palette, ball) - hue_gap(blend, ball), 0, 4)
    too_vivid = ramp(palette.chroma / blend.chroma, 0.8, 1.1)
    return best_likeness(palette, [blend], spread) * (1 - yellower * too_vivid)
