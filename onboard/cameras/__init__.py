"""Sources of frames."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onboard.cameras.frames import Camera
    from onboard.profile import Profile


def open_camera(source: str | int | Path, profile: "Profile") -> "Camera":
    """Open `pi`, a USB camera's number, a video or a folder. A live camera gets the venue's locked light."""
    from onboard.cameras.sources import open_source  # Reading a profile imports this package, and needs no OpenCV.

    return open_source(source, profile)
