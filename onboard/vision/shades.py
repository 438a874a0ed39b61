"""How alike two colours are, in terms that a change of light leaves alone."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]

GREY_SATURATION = 0.16
CLIPPED, _NEARLY_CLIPPED = 240, 220  # Compression and blur leave a clipped channel a little under 255.
_GLARES = (
    (1.25, 0.9),
    (1.55, 0.8),
    (1.9, 0.7),
    (2.4, 0.6),
    (3.0, 0.55),
)  # Times too much light, and its best likeness.
_SENSOR_NOISE = 2.5  # Levels out of 255. It blurs the hue of dark and pale colours.


class Hsv(NamedTuple):
    """One colour or an array of them: hue in degrees, saturation from 0 to 1, value from 0 to 255."""

    hue: Floats
    saturation: Floats
    value: Floats

    @classmethod
    def of(cls, bgr: ArrayLike) -> "Hsv":
        colours = np.asarray(bgr, np.float32)
        flat = colours.reshape(1, -1, 3)
        hsv = np.asarray(cv2.cvtColor(flat, cv2.COLOR_BGR2HSV) if flat.size else flat, np.float32)
        return cls(*np.moveaxis(hsv.reshape(colours.shape), -1, 0).copy())

    @property
    def chroma(self) -> Floats:
        return self.saturation * self.value

    def at(self, where: NDArray[np.bool_] | NDArray[np.intp]) -> "Hsv":
        return Hsv(self.hue[where], self.saturation[where], self.value[where])


def to_bgr(shade: str) -> Floats:
    return np.array(list(bytes.fromhex(shade[1:]))[::-1], np.float32)


def to_shade(bgr: ArrayLike) -> str:
    return "#" + bytes(np.rint(np.asarray(bgr)[::-1]).astype(np.uint8)).hex()


def parse(shades: Iterable[str]) -> list[Hsv]:
    return [Hsv.of(to_bgr(shade)) for shade in shades]


def ramp(values: Floats, zero_at: float, one_at: float) -> Floats:
    return np.clip((values - zero_at) / (one_at - zero_at), 0, 1)


def hue_gap(colours: Hsv, shade: Hsv) -> Floats:
    return np.asarray(180 - np.abs(180 - np.abs(colours.hue - shade.hue)), np.float32)


def likeness(colours: Hsv, shade: Hsv, hue_spread: float) -> Floats:
    """Return 0 to 1: could this be `shade`, perhaps dimmer, brighter or a little washed out?"""
    if shade.saturation < GREY_SATURATION:
        brightness = np.abs(np.log((colours.value + 8) / (shade.value + 8)))
        return ramp(colours.saturation - shade.saturation, 0.2, 0.08) * ramp(brightness, 0.7, 0.35)
    spread = np.hypot(hue_spread, 60 * _SENSOR_NOISE / np.maximum(colours.chroma, 20))
    hue = np.exp(-0.5 * (hue_gap(colours, shade) / spread) ** 2)
    pure = ramp(colours.saturation / shade.saturation, 0.3, 0.8)
    vivid = ramp(colours.chroma / shade.chroma, 0.08, 0.45) * ramp(colours.chroma, 6, 16)
    return np.asarray(hue * pure * vivid, np.float32)


def best_likeness(colours: Hsv, shades: Iterable[Hsv], hue_spread: float) -> Floats:
    best = np.zeros_like(colours.hue)
    for shade in shades:
        np.maximum(best, likeness(colours, shade, hue_spread), out=best)
    return best


def glare_likeness(colours: Hsv, shade: str, hue_spread: float) -> Floats:
    """Return 0 to 1: could this be `shade` under more light than the sensor can count?

    The strongest channel then stops at its limit while the others still grow, so orange turns yellow and then pale.
    """
    bgr, best = to_bgr(shade), np.zeros_like(colours.hue)
    clipped = colours.value > _NEARLY_CLIPPED
    bright = colours.at(clipped)
    for excess, most in _GLARES:
        glare = Hsv.of(np.minimum(bgr * excess * 255 / max(bgr.max(), 1), 255))
        if glare.saturation > 2 * GREY_SATURATION:
            # Pale wood and skin clip too, but they are paler than a ball at the same hue.
            pure = ramp(bright.saturation / glare.saturation, 0.7, 0.95)
            best[clipped] = np.maximum(best[clipped], most * pure * likeness(bright, glare, hue_spread))
    return best * ramp(colours.value, _NEARLY_CLIPPED, CLIPPED)


def separation(colours: Hsv, shades: Iterable[Hsv]) -> Floats:
    """Return the squared distance to the nearest shade, where 1 is about what one surface varies by."""
    nearest = np.full_like(colours.hue, 1e3)
    saturation, value, chroma = np.log(colours.saturation + 0.1), np.log(colours.value + 20), colours.chroma
    for shade in shades:
        hue_spread = 5 + 60 * _SENSOR_NOISE / (np.minimum(chroma, shade.chroma) + 1)
        squared = (hue_gap(colours, shade) / hue_spread) ** 2
        squared += ((saturation - np.log(shade.saturation + 0.1)) / 0.22) ** 2
        squared += ((value - np.log(shade.value + 20)) / 0.45) ** 2
        np.minimum(nearest, squared, out=nearest)
    return nearest
