"""A USB camera, through OpenCV. Exposure and white balance use Video4Linux's units."""

import time

import cv2
import numpy as np

from onboard.cameras.frames import DEFAULT_RESOLUTION, CameraFault, Frame
from onboard.cameras.settings import CameraSettings, Light
from onboard.support.errors import InputError

_MANUAL_EXPOSURE, _AUTOMATIC_EXPOSURE = 1, 3
_EXPOSURE_STEP_US = 100
_FRAMES_BETWEEN_READ_BACKS = 5
"""Reading a control is a USB transfer of some milliseconds."""


class UsbCamera:
    def __init__(self, index: int, settings: CameraSettings, light: Light | None) -> None:
        self._capture = cv2.VideoCapture(index)
        if not self._capture.isOpened():
            remedy = "Plug it in, close other programs that use it, and list cameras with `v4l2-ctl --list-devices`."
            raise InputError(f"camera {index}", "cannot be opened", remedy)
        width, height = settings.resolution or DEFAULT_RESOLUTION
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._capture.set(cv2.CAP_PROP_FPS, settings.fps)
        self._last: Frame | None = None
        self._count = 0
        self.set_light(light)

    def grab(self) -> Frame:
        got, image = self._capture.read()
        received = time.monotonic()
        if not got:
            raise CameraFault("the camera gives no picture")
        # A live sensor's noise never repeats, but a hung camera can send its last picture with new timestamps.
        if self._last and np.array_equal(image[::8], self._last.image[::8]):
            return self._last
        # Video4Linux stamps buffers with the monotonic clock; other systems count from elsewhere.
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        taken = stamp if 0 <= received - stamp < 5 else received
        light = self._last.light if self._last and self._count % _FRAMES_BETWEEN_READ_BACKS else self._read_light()
        self._count += 1
        self._last = Frame(np.asarray(image, np.uint8), taken, taken, received, light)
        return self._last

    def set_light(self, light: Light | None) -> None:
        self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL_EXPOSURE if light else _AUTOMATIC_EXPOSURE)
        self._capture.set(cv2.CAP_PROP_AUTO_WB, 0 if light else 1)
        if light:
            self._capture.set(cv2.CAP_PROP_EXPOSURE, round(light.exposure_us / _EXPOSURE_STEP_US))
            self._capture.set(cv2.CAP_PROP_GAIN, light.gain)
            if light.white_balance_k:
                self._capture.set(cv2.CAP_PROP_WB_TEMPERATURE, light.white_balance_k)
        self._count = 0

    def close(self) -> None:
        self._capture.release()

    def _read_light(self) -> Light | None:
        exposure_us = round(self._capture.get(cv2.CAP_PROP_EXPOSURE) * _EXPOSURE_STEP_US)
        kelvin = round(self._capture.get(cv2.CAP_PROP_WB_TEMPERATURE))
        if exposure_us <= 0:
            return None
        gain = max(self._capture.get(cv2.CAP_PROP_GAIN), 0.0)
        return Light(exposure_us, gain, white_balance_k=kelvin if kelvin >= 1000 else None)
