"""Writing a video atomically."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
from numpy.typing import NDArray

from onboard.support.errors import InputError
from onboard.support.files import replacing

_CODECS = {".mp4": "mp4v", ".avi": "MJPG"}


def check_video_path(path: Path) -> None:
    name = str(path.resolve())
    if name.encode(errors="replace").decode() != name:  # OpenCV would crash.
        raise InputError(path, "has a path that is not UTF-8", "Rename the video or its folder.")


@contextmanager
def video_writer(path: Path, fps: float) -> Iterator[Callable[[NDArray[Any]], None]]:
    """Yield a function that adds one BGR frame. All frames have the first one's size."""
    if path.suffix.lower() not in _CODECS:
        raise InputError(path, "does not name a video format", f"End the name in {' or '.join(_CODECS)}.")
    check_video_path(path)
    codec, video = cv2.VideoWriter.fourcc(*_CODECS[path.suffix.lower()]), cv2.VideoWriter()
    with replacing(path) as scratch:

        def write(frame: NDArray[Any]) -> None:
            if not video.isOpened() and not video.open(str(scratch), codec, fps, frame.shape[1::-1]):
                raise InputError(path, "cannot be encoded by this OpenCV", "End the name in .avi.")
            video.write(frame)

        try:
            yield write
        finally:
            video.release()
        # OpenCV says nothing when a disk fills up, and a video without its end does not open.
        if not scratch.stat().st_size or not cv2.VideoCapture(str(scratch)).grab():
            raise InputError(
                path, "could not be written", "Check that there is something to show and the disk has room."
            )
