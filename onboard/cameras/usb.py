"""A USB camera, through OpenCV. Exposure and white balance use Video4Linux's units."""

import sys
import time

import cv2
import numpy as np

from onboard.cameras import v4l2
from onboard.cameras.frames import DEFAULT_RESOLUTION, CameraFault, Frame
from onboard.cameras.settings import CameraSettings, ControlLimits, Light
from onboard.support.errors import InputError

_MANUAL_EXPOSURE, _AUTOMATIC_EXPOSURE = 1, 3
_EXPOSURE_STEP_US = 100
_FRAMES_BETWEEN_READ_BACKS = 5
"""Reading a control is a USB transfer of some milliseconds."""
_FRAMES_TO_FOCUS = 8
"""A USB camera names the new lens position at once, long before the lens is there."""


def _read_limits(index: int, fps: float) -> ControlLimits:
    exposure, gain, focus = (v4l2.control_span(index, control) for control in (v4l2.EXPOSURE, v4l2.GAIN, v4l2.FOCUS))
    if exposure:  # A longer exposure than one frame would slow the camera down.
        longest = min(exposure[1], 1e6 / fps // _EXPOSURE_STEP_US)
        exposure = exposure[0] * _EXPOSURE_STEP_US, longest * _EXPOSURE_STEP_US
    return ControlLimits(exposure, gain, focus)


class UsbCamera:
    def __init__(self, index: int, settings: CameraSettings, light: Light | None) -> None:
        # Left to choose, OpenCV takes GStreamer, through which exposure cannot be locked.
        self._capture = cv2.VideoCapture(index, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        if not self._capture.isOpened():
            remedy = "Plug it in, close other programs that use it, and list cameras with `v4l2-ctl --list-devices`."
            raise InputError(f"camera {index}", "cannot be opened", remedy)
        # Uncompressed frames fill the cable at about 10 a second in 720p. The format must come before the size.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        width, height = settings.resolution or DEFAULT_RESOLUTION
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._capture.set(cv2.CAP_PROP_FPS, settings.fps)
        self._limits = _read_limits(index, settings.fps)
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        self._focus = self._capture.get(cv2.CAP_PROP_FOCUS) if self._limits.focus else None
        if settings.usb_focus is not None:
            self.set_focus(settings.usb_focus)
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
        self._last = Frame(np.asarray(image, np.uint8), taken, taken, received, light, None, self._focus, self._limits)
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

    def set_focus(self, position: float) -> None:
        self._capture.set(cv2.CAP_PROP_FOCUS, round(position))
        for _ in range(_FRAMES_TO_FOCUS):
            self._capture.grab()
        self._focus = self._capture.get(cv2.CAP_PROP_FOCUS)

    def close(self) -> None:
        self._capture.release()

    def _read_light(self) -> Light | None:
        exposure_us = round(self._capture.get(cv2.CAP_PROP_EXPOSURE) * _EXPOSURE_STEP_US)
        kelvin = round(self._capture.get(cv2.CAP_PROP_WB_TEMPERATURE))
        if exposure_us <= 0:
            return None
        gain = max(self._capture.get(cv2.CAP_PROP_GAIN), 0.0)
        return Light(exposure_us, gain, white_balance_k=kelvin if kelvin >= 1000 else None)
