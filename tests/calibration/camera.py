"""A stand-in for a Camera Module 3. It shows a photo, exposed and blurred as its controls and the hall's light say."""

import time

import cv2
import numpy as np

from onboard.cameras.frames import Frame
from onboard.cameras.settings import DEFAULT_FOCUS_M, ControlLimits, Light

AUTOMATIC = Light(8000, 2.0, (1.8, 1.5))
LIMITS = ControlLimits((26, 32_000), (1.123, 16), (0, 32), focus_in_dioptres=True)
NEAREST = 15
BLUR_PX_PER_DIOPTRE = 1.65


class Hall:
    """Use `open` as the camera's driver. At a `brightness` of 1, the automatic light gives the photo as it is."""

    def __init__(self, photo, sharp_at=1 / DEFAULT_FOCUS_M, brightness=1.0, limits=LIMITS, automatic=AUTOMATIC):
        self.photo, self.sharp_at, self.brightness, self.limits = photo, sharp_at, brightness, limits
        self.automatic, self._made = automatic, (None, None)

    def open(self, number, settings, light):
        self.set_light(light)
        self.set_focus(1 / (settings.focus_m or DEFAULT_FOCUS_M))
        return self

    def set_light(self, light):
        self.light = light or self.automatic

    def set_focus(self, position):
        self.focus = min(position, NEAREST)

    def grab(self):
        time.sleep(0.01)
        photo, light, focus = self.photo, self.light, self.focus
        exposed = self.brightness * light.exposure_us / AUTOMATIC.exposure_us
        exposed *= light.gain / AUTOMATIC.gain if light.colour_gains else 1 + light.gain / 32
        if self._made[0] != (key := (id(photo), exposed, focus, self.sharp_at)):
            self._made = key, developed(photo, exposed, BLUR_PX_PER_DIOPTRE * abs(focus - self.sharp_at))
        now, focus = time.monotonic(), focus if self.limits.focus else None
        return Frame(self._made[1], now, now, now, light, (0, 0, 3280, 2464), focus, self.limits)

    def close(self):
        pass


def developed(photo, exposed, blur_px):
    linear = exposed * (np.arange(256, dtype=np.float32) / 255) ** 2.2
    blurred = cv2.GaussianBlur(linear[photo], (0, 0), max(blur_px / 4, 0.01))
    return (255 * cv2.pow(np.minimum(blurred, 1), 1 / 2.2)).round().astype(np.uint8)
