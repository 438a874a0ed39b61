"""A replay as a video: each tick's sightings and command, over the newest frame that the log kept."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from onboard.cameras.frames import DEFAULT_RESOLUTION
from onboard.images import Image, decode_image
from onboard.logs.reader import LogReader
from onboard.logs.replay import Replayed, in_words
from onboard.support.errors import InputError
from onboard.support.video import video_writer
from onboard.vision.overlay import draw_overlay

_WIDTH, _HEIGHT, _LINE = 640, 480, 22
_SIZE = (_WIDTH, _HEIGHT + 4 * _LINE + 8)
_WHITE, _GREY, _RED = (255, 255, 255), (170, 170, 170), (90, 90, 255)


def filmed(ticks: Iterable[Replayed], reader: LogReader, path: Path) -> Iterator[Replayed]:
    """Pass `ticks` on, and write one video frame for each."""
    profile, recorded = reader.profile(), reader.pilot()
    width, height = profile.camera.resolution or DEFAULT_RESOLUTION
    photo: Image = np.zeros((height, width, 3), np.uint8)
    photo_at = None
    with video_writer(path, profile.camera.fps) as write:
        for tick in ticks:
            if tick.entry.jpeg:
                with suppress(InputError):
                    photo, photo_at = decode_image(tick.entry.jpeg, path), tick.seconds
            view = draw_overlay(photo, tick.entry.tick.situation().scene, profile)
            write(_compose(view, _captions(tick, recorded.action_words(tick.entry.tick.action), photo_at)))
            yield tick


def _captions(replayed: Replayed, action: str, photo_at: float | None) -> list[tuple[str, tuple[int, ...]]]:
    tick = replayed.entry.tick
    age = "no picture" if photo_at is None else f"picture {replayed.seconds - photo_at:.1f} s old"
    state = "playing" if tick.state is None else f"state {tick.state}"
    held = ", ball held" if tick.status.ball_held else ""
    lines: list[tuple[str, tuple[int, ...]]] = [
        (f"{replayed.seconds:.2f} s, tick {tick.number}, attacking {tick.attack}, {age}", _GREY),
        (f"stopped: {tick.stop}", _RED) if tick.stop else (f"{state}{held}: {action}", _WHITE),
        (f"sent: {in_words(tick.command.command())}", _WHITE),
    ]
    if replayed.command and replayed.differs:
        lines.append((f"now:  {in_words(replayed.command)}", _RED))
    return lines


def _compose(view: Image, captions: list[tuple[str, tuple[int, ...]]]) -> Image:
    page = np.zeros((_SIZE[1], _SIZE[0], 3), np.uint8)
    scale = min(_WIDTH / view.shape[1], _HEIGHT / view.shape[0])
    width, height = max(int(view.shape[1] * scale), 1), max(int(view.shape[0] * scale), 1)
    left = (_WIDTH - width) // 2
    page[:height, left : left + width] = cv2.resize(view, (width, height), interpolation=cv2.INTER_AREA)
    for row, (text, colour) in enumerate(captions, 1):
        cv2.putText(page, text, (8, _HEIGHT + row * _LINE), cv2.FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv2.LINE_AA)
    return page
