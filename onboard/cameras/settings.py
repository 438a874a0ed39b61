"""The parts of a profile that set up the camera."""

from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from onboard.support.settings import Settings

Side = Annotated[int, Meta(ge=16, le=8192)]
ColourGain = Annotated[float, Meta(gt=0, le=32)]
Span = tuple[float, float]

DEFAULT_FOCUS_M = 0.1
"""About where a mirror is. Left alone, a Camera Module 3 focuses at 1 m."""


class ControlLimits(NamedTuple):
    """The least and the most that a camera takes for each control, or None if it lacks the control."""

    exposure_us: Span | None = None
    gain: Span | None = None
    focus: Span | None = None
    """Lens positions. A higher one is nearer."""
    focus_in_dioptres: bool = False
    """A Pi camera's lens position is 1 / metres. A USB camera counts in its own unit."""


class CameraSettings(Settings, frozen=True):
    """The picture that the calibration belongs to."""

    resolution: tuple[Side, Side] | None = None
    """Width and height. Until a calibration sets it, a live camera gives 640 by 480."""
    sensor_crop: tuple[int, int, int, int] | None = None
    """The part of a Pi camera's sensor that is in the picture: x, y, width, height."""
    fps: Annotated[float, Meta(ge=15, le=240)] = 30.0
    focus_m: Annotated[float, Meta(ge=0.01, le=100)] | None = None
    """Where a Pi camera with a focus motor is held. Autofocus is always off."""
    usb_focus: Annotated[int, Meta(ge=0, le=65_535)] | None = None
    """Where a USB camera with a focus motor is held, in its own unit."""

    def with_focus(self, position: float, limits: ControlLimits) -> "CameraSettings":
        """A copy that starts the camera with its lens at `position`."""
        if limits.focus_in_dioptres:
            return replace(self, focus_m=round(1 / max(position, 0.01), 4))
        return replace(self, usb_focus=round(position))


class Light(Settings, frozen=True):
    """Exposure and white balance, locked for one venue."""

    exposure_us: Annotated[int, Meta(ge=1, le=1_000_000)]
    gain: Annotated[float, Meta(ge=0, le=10_000)]
    """A Pi camera's analogue gain, from 1 up; a USB camera's gain in its own unit."""
    colour_gains: tuple[ColourGain, ColourGain] | None = None
    """A Pi camera's white balance: red, blue."""
    white_balance_k: Annotated[int, Meta(ge=1000, le=20_000)] | None = None
    """A USB camera's white balance."""
