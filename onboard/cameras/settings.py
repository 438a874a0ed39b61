"""The parts of a profile that set up the camera."""

from typing import Annotated

from msgspec import Meta

from onboard.support.settings import Settings

Side = Annotated[int, Meta(ge=16, le=8192)]
ColourGain = Annotated[float, Meta(gt=0, le=32)]


class CameraSettings(Settings, frozen=True):
    """The picture that the calibration belongs to."""

    resolution: tuple[Side, Side] | None = None
    """Width and height. Until a calibration sets it, a live camera gives 640 by 480."""
    sensor_crop: tuple[int, int, int, int] | None = None
    """The part of a Pi camera's sensor that is in the picture: x, y, width, height."""
    fps: Annotated[float, Meta(ge=15, le=240)] = 30.0
    focus_m: Annotated[float, Meta(ge=0.01, le=100)] | None = None
    """Where a Pi camera with a focus motor is held. Autofocus is always off."""


class Light(Settings, frozen=True):
    """Exposure and white balance, locked for one venue."""

    exposure_us: Annotated[int, Meta(ge=1, le=1_000_000)]
    gain: Annotated[float, Meta(ge=0, le=10_000)]
    """A Pi camera's analogue gain, from 1 up; a USB camera's gain in its own unit."""
    colour_gains: tuple[ColourGain, ColourGain] | None = None
    """A Pi camera's white balance: red, blue."""
    white_balance_k: Annotated[int, Meta(ge=1000, le=20_000)] | None = None
    """A USB camera's white balance."""
