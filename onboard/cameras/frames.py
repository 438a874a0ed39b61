"""What every camera gives, and how it fails."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from onboard.cameras.settings import ControlLimits, Light

DEFAULT_RESOLUTION = (640, 480)


class Frame(NamedTuple):
    image: NDArray[np.uint8]
    """Blue, green, red. Nothing writes to it afterwards."""
    timeline: float
    """Seconds on the source's own time line, so that a recording plays alike on a busy machine and an idle one."""
    taken: float
    """The sensor's timestamp on the match's clock, which on a robot is `time.monotonic`."""
    received: float
    light: Light | None = None
    """Exposure and white balance as the camera read them back, if it can."""
    crop: tuple[int, int, int, int] | None = None
    focus: float | None = None
    """The lens position as the camera read it back, if it has a focus motor."""
    limits: ControlLimits = ControlLimits()


class CameraFault(Exception):
    """No new frame came in time. A later read may succeed."""


class CameraLost(CameraFault):
    """The camera has failed, and is being opened again."""


class EndOfFrames(Exception):
    """A video or folder has played its last frame."""


class Camera(Protocol):
    def read(self, timeout: float = 2.0) -> Frame:
        """Return a frame that was not returned before, or raise CameraFault or EndOfFrames."""

    def set_light(self, light: Light | None) -> None:
        """Lock exposure and white balance, or with None make them automatic.

        Returns once the camera reads them back, and raises InputError if it does not.
        To lock what automatic has found, pass a frame's `light`.
        """

    def close(self) -> None: ...


class Device(Protocol):
    """A live camera's driver. Any call may block or raise: `LiveCamera` shields the match from both."""

    def grab(self) -> Frame: ...

    def set_light(self, light: Light | None) -> None: ...

    def close(self) -> None: ...


@runtime_checkable
class FocusMotor(Protocol):
    """What a `Device` adds if it can move its lens. Its frames then carry `focus` and `limits.focus`."""

    def set_focus(self, position: float) -> None: ...
