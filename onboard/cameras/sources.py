"""Which camera a name stands for. A new kind of live camera is one `Device` and one line in DEVICES."""

import re
from collections.abc import Callable
from pathlib import Path

from onboard.cameras.frames import Camera, Device
from onboard.cameras.live import LiveCamera
from onboard.cameras.pi import PiCamera
from onboard.cameras.recorded import open_folder, open_video
from onboard.cameras.settings import CameraSettings, Light
from onboard.cameras.usb import UsbCamera
from onboard.profile import Profile
from onboard.support.errors import InputError

DEVICES: dict[str, Callable[[int, CameraSettings, Light | None], Device]] = {
    "pi": PiCamera,
    "usb": UsbCamera,
}


def live_device(source: str) -> tuple[str, int] | None:
    """Read `pi`, `pi:1`, `0`, `usb:0` or `/dev/video0` as a kind and a number."""
    name = source.strip().lower()
    if index := re.fullmatch(r"(?:/dev/video)?([0-9]{1,3})", name):
        return "usb", int(index[1])
    named = re.fullmatch(r"(\w+)(?::([0-9]{1,3}))?", name)
    return (named[1], int(named[2] or 0)) if named and named[1] in DEVICES else None


def open_camera(source: str | int | Path, profile: Profile) -> Camera:
    """Open `pi`, a USB camera's number, a video or a folder. A live camera gets the venue's locked light."""
    if device := None if isinstance(source, Path) else live_device(str(source)):
        kind, number = device
        return LiveCamera(
            f"camera {source}", lambda light: DEVICES[kind](number, profile.camera, light), profile.here.light
        )
    path = Path(str(source))
    if path.is_dir():
        return open_folder(path, profile.camera.fps)
    if path.is_file():
        return open_video(path, profile.camera.fps)
    remedy = f"Give {', '.join(DEVICES)}, a USB camera's number, a video or a folder of photos."
    raise InputError(source, "is not a camera, a file or a folder", remedy)
