"""The frames that the page shows. Each has a number, so that a click lands on the frame that the user saw."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import click

from calibration.page.controls import camera_stopped
from onboard.cameras.frames import CameraFault, EndOfFrames, Frame
from onboard.cameras.live import LiveCamera
from onboard.cameras.sources import live_device, open_camera
from onboard.images import IMAGE_SUFFIXES, list_photos, read_image, size_of
from onboard.profile import Profile
from onboard.support.errors import InputError

KEPT_FRAMES = 24


class Snapshot(NamedTuple):
    number: int
    name: str
    frame: Frame

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.frame.image)


class Feed(Protocol):
    photos: list[str]
    """The names to choose from, or none for a moving picture."""
    camera: LiveCamera | None

    def snapshot(self, number: int | None) -> Snapshot:
        """The frame with this number, or with None the newest."""

    def close(self) -> None: ...


class PhotoFeed:
    camera: LiveCamera | None = None

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = list_photos(paths)
        self.photos = [click.format_filename(path.name) for path in self._paths]
        # One damaged photo must not block the others.
        self._last = self._read(0) if len(self._paths) == 1 else None

    def snapshot(self, number: int | None) -> Snapshot:
        last = self._last
        if last is None or number not in (None, last.number):
            self._last = last = self._read(number or 0)
        return last

    def close(self) -> None:
        """No file stays open."""

    def _read(self, number: int) -> Snapshot:
        if not 0 <= number < len(self._paths):
            raise InputError("That photo", "is not in the list", "Reload the page.")
        return Snapshot(number, self.photos[number], Frame(read_image(self._paths[number]), 0, 0, 0))


class LiveFeed:
    """A live camera, or a video played over and over."""

    def __init__(self, source: str, profile: Profile) -> None:
        self.photos: list[str] = []
        # Start on automatic exposure. If the camera refuses the stored light, the user needs this page to fix it.
        self._source, self._profile = source, profile.with_here(light=None)
        self._camera = open_camera(source, self._profile)
        self.camera = self._camera if isinstance(self._camera, LiveCamera) else None
        self._recent: OrderedDict[int, Snapshot] = OrderedDict()
        self._count = 0
        self._lock = threading.Lock()

    def snapshot(self, number: int | None) -> Snapshot:
        with self._lock:
            if number is None:
                number = self._count = self._count + 1
                self._recent[number] = Snapshot(number, "The picture", self._read())
                if len(self._recent) > KEPT_FRAMES:
                    self._recent.popitem(last=False)
            if number not in self._recent:
                raise InputError("That picture", "is too old", "Go back to the live picture and try again.")
            self._recent.move_to_end(number)
            return self._recent[number]

    def close(self) -> None:
        self._camera.close()

    def _read(self) -> Frame:
        try:
            return self._camera.read()
        except EndOfFrames:
            self._camera.close()
            self._camera = open_camera(self._source, self._profile)
            return self._camera.read()
        except CameraFault as fault:
            raise camera_stopped(fault) from None


def open_feed(source: str, profile: Profile) -> Feed:
    path = Path(source)
    if not live_device(source) and (path.is_dir() or path.suffix.lower() in IMAGE_SUFFIXES):
        return PhotoFeed([path])
    return LiveFeed(source, profile)
