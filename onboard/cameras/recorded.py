"""A video or a folder of pictures, played once, every frame, at a camera's pace."""

import time
from collections.abc import Generator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.cameras.frames import EndOfFrames, Frame
from onboard.cameras.settings import Light
from onboard.images import MAX_IMAGE_PIXELS, list_images, read_image
from onboard.support.errors import InputError
from onboard.support.video import check_video_path

_RAW_STREAMS = (".h264", ".264", ".h265", ".hevc", ".mjpeg", ".mjpg")
"""What `rpicam-vid` records holds no frame rate, and OpenCV then reports 25."""

Pictures = Generator[NDArray[np.uint8], None, None]


class Recording:
    def __init__(self, name: object, pictures: Pictures, fps: float, speed: float = 1.0) -> None:
        self._name, self._pictures, self._period = name, pictures, 1 / fps
        self._pace = self._period / speed
        self._played = 0
        self._due = 0.0

    def read(self, timeout: float = 2.0) -> Frame:
        """A recording waits for its reader, so it skips nothing and never times out."""
        image = next(self._pictures, None)
        time.sleep(max(self._due - time.monotonic(), 0))  # The last frame, too, has its full time.
        if image is None:
            raise EndOfFrames
        now = time.monotonic()
        self._due = max(self._due, now - self._pace / 2) + self._pace
        self._played += 1
        return Frame(image, self._played * self._period, now, now)

    def set_light(self, light: Light | None) -> None:
        if light:
            raise InputError(self._name, "is a recording, whose exposure cannot change", "Use a live camera.")

    def close(self) -> None:
        self._pictures.close()


def open_folder(folder: Path, fps: float) -> Recording:
    paths = list_images(folder)
    return Recording(folder, (read_image(path) for path in paths), fps)


def open_video(path: Path, default_fps: float) -> Recording:
    check_video_path(path)
    capture = cv2.VideoCapture(str(path.resolve()))
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_IMAGE_PIXELS:
        raise InputError(path, f"has over {MAX_IMAGE_PIXELS // 10**6} million pixels", "Use the camera's own size.")
    if not capture.grab():
        raise InputError(path, "is not a video that OpenCV can read", "Give an MP4 or AVI file, or a folder of photos.")

    def pictures() -> Pictures:
        try:
            got, image = capture.retrieve()
            while got:
                yield np.asarray(image, np.uint8)
                got, image = capture.read()
        finally:
            capture.release()

    fps = default_fps if path.suffix.lower() in _RAW_STREAMS else capture.get(cv2.CAP_PROP_FPS)
    return Recording(path, pictures(), fps if 1 <= fps <= 1000 else default_fps)
