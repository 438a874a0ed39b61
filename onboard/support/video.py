"""Writing an H.264 video atomically. On a Pi, PyAV comes with picamera2."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import cv2
from numpy.typing import NDArray

from onboard.support.errors import InputError
from onboard.support.files import replacing

_FILE_OPTIONS = {".mp4": {"movflags": "+faststart"}, ".avi": {}}
_QUALITY = {"preset": "veryfast", "crf": "21", "bf": "0"}  # An .avi cannot hold frames out of order.
# Unless a video names its colour space, players guess one from its size.
_COLOURS = {"colorspace": "smpte170m", "color_range": "tv", "color_primaries": "bt709", "color_trc": "iec61966-2-1"}


def check_video_path(path: Path) -> None:
    name = str(path.resolve())
    if name.encode(errors="replace").decode() != name:  # OpenCV would crash when it reads the video.
        raise InputError(path, "has a path that is not UTF-8", "Rename the video or its folder.")


@contextmanager
def video_writer(path: Path, fps: float) -> Iterator[Callable[[NDArray[Any]], None]]:
    """Yield a function that adds one BGR frame. All frames have the first one's size."""
    import av

    if path.suffix.lower() not in _FILE_OPTIONS:
        raise InputError(path, "does not name a video format", f"End the name in {' or '.join(_FILE_OPTIONS)}.")
    check_video_path(path)
    file_options, count = _FILE_OPTIONS[path.suffix.lower()], 0
    with replacing(path) as scratch, av.open(str(scratch), "w", container_options=file_options) as file:
        stream: Any = file.add_stream("libx264", Fraction(fps).limit_denominator(1001), options=_QUALITY | _COLOURS)
        stream.codec_context.pix_fmt = "yuv420p"

        def write(image: NDArray[Any]) -> None:
            nonlocal count
            # Colour is stored for blocks of two by two pixels, so both sides must be even.
            even: Any = cv2.copyMakeBorder(image, 0, image.shape[0] % 2, 0, image.shape[1] % 2, cv2.BORDER_REPLICATE)
            if not count:
                stream.codec_context.height, stream.codec_context.width = even.shape[:2]
            frame = av.VideoFrame.from_ndarray(even, format="bgr24")
            frame.pts, count = count, count + 1
            file.mux(stream.encode(frame))

        yield write
        if not count:
            raise InputError(path, "was not written, because there is nothing to show", "Check the input.")
        file.mux(stream.encode())
