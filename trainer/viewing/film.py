"""A match as a video, with its score and the referee's calls."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from onboard.support.errors import InputError
from onboard.support.files import check_writable, replacing
from onboard.support.video import check_video_path, video_writer
from onboard.viewer.recording import clock_words
from trainer.pictures.field import DARK, TEAM_COLOURS, WHITE, FieldView, write_text
from trainer.scenarios import MatchScenario
from trainer.viewing.commentary import Moment, match_seconds
from trainer.world.outcomes import Ending
from trainer.world.state import WorldState

Write = Callable[[NDArray[np.uint8]], None]
_GIF_SECONDS, _MOST_GIF_SECONDS, _GIF_FPS = 15, 60, 15
_CALL_SECONDS, _GOAL_PAUSE_SECONDS = 2.0, 0.7
_NAME_LETTERS = 20


class Clip(NamedTuple):
    path: Path
    start: float
    """On the referee's clock."""
    length: float

    @property
    def is_gif(self) -> bool:
        return self.path.suffix.lower() == ".gif"


def clip_of(path: Path, start: float, length: float | None, scenario: MatchScenario) -> Clip:
    """Check the video's options before any match is played."""
    if path.suffix.lower() not in (".mp4", ".avi", ".gif"):
        raise InputError(path, "does not name a video format", "End the name in .mp4, .avi or .gif.")
    check_video_path(path)
    check_writable(path)
    if start >= (end := 2 * scenario.match.half_s):
        raise InputError("--start", f"the match is over after {end:g} s", "Give an earlier time.")
    clip = Clip(path, start, length or math.inf)
    if clip.is_gif and length and length > _MOST_GIF_SECONDS:
        raise InputError(
            "--length", f"a .gif can last at most {_MOST_GIF_SECONDS} s", "For a longer video, write an .mp4."
        )
    return clip._replace(length=length or _GIF_SECONDS) if clip.is_gif else clip


class Film:
    def __init__(self, clip: Clip, scenario: MatchScenario, names: Sequence[str], write: Write) -> None:
        self._clip, self._scenario, self._write = clip, scenario, write
        self._names = [name if len(name) <= _NAME_LETTERS else f"{name[: _NAME_LETTERS - 3]}..." for name in names]
        self._view = FieldView(scenario, 520 if clip.is_gif else 800)
        self._frames, self._call, self._call_until = 0, "", 0

    @property
    def share_made(self) -> float:
        return self._frames / self._scenario.camera.fps / self._clip.length

    def add(self, moment: Moment) -> None:
        """A goal moves everything to the kick-off at once, so the video pauses on the frame before."""
        (before, after, calls), fps = moment, self._scenario.camera.fps
        if calls:
            self._call, self._call_until = calls[0], after.tick + round(_CALL_SECONDS * fps)
        early = match_seconds(before, self._scenario) < self._clip.start and after.ending == Ending.RUNNING
        if early or self.share_made >= 1:
            return
        frame = self._draw(before._replace(goals=after.goals))
        for _ in range(round(_GOAL_PAUSE_SECONDS * fps) if moment.goal else 1):
            if self.share_made < 1:
                self._write(frame)
                self._frames += 1

    def _draw(self, state: WorldState) -> NDArray[np.uint8]:
        field = self._view.draw(state)
        width = field.shape[1]
        bar, letters = width // 20, width / 50
        frame = np.empty((len(field) + 2 * bar, width, 3), np.uint8)
        frame[0] = DARK
        frame[1:], frame[bar:-bar] = frame[0], field
        # Each team's name and goals stand at the end that it defends.
        left, right, top, bottom = state.half, 1 - state.half, 0.62 * bar, len(frame) - 0.62 * bar
        write_text(frame, f"{state.goals[left]} : {state.goals[right]}", (width / 2, top), 1.25 * letters, WHITE)
        write_text(frame, self._names[left], (0.41 * width, top), letters, TEAM_COLOURS[left], align=1)
        write_text(frame, self._names[right], (0.59 * width, top), letters, TEAM_COLOURS[right], align=0)
        write_text(frame, clock_words(match_seconds(state, self._scenario)), (12, bottom), letters, WHITE, align=0)
        if state.tick < self._call_until:
            write_text(frame, self._call, (0.12 * width, bottom), 0.85 * letters, WHITE, align=0)
        return frame


@contextmanager
def filming(clip: Clip, scenario: MatchScenario, names: Sequence[str]) -> Iterator[Film]:
    with (_gif_writer if clip.is_gif else video_writer)(clip.path, scenario.camera.fps) as write:
        yield Film(clip, scenario, names, write)


@contextmanager
def _gif_writer(path: Path, fps: float) -> Iterator[Write]:
    """Every frame takes the first one's colours, so that only what moves has to be stored."""
    frames: list[Image.Image] = []
    stride, count = max(round(fps / _GIF_FPS), 1), 0

    def write(frame: NDArray[np.uint8]) -> None:
        nonlocal count
        if count % stride == 0:
            image = Image.fromarray(frame[..., ::-1])
            palette = frames[0] if frames else image.quantize(64, Image.Quantize.MAXCOVERAGE)
            frames.append(image.quantize(palette=palette, dither=Image.Dither.NONE))
        count += 1

    yield write
    ends_ms = 10 * np.rint(100 * stride / fps * np.arange(len(frames) + 1))  # A .gif counts hundredths of a second.
    with replacing(path) as scratch:
        frames[0].save(scratch, save_all=True, append_images=frames[1:], duration=np.diff(ends_ms).tolist(), loop=0)
