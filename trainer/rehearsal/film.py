"""A video of the field beside what both cameras saw."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from onboard.brain.settings import ROLES
from onboard.images import Image
from onboard.support.errors import InputError
from onboard.support.files import check_writable, replacing
from onboard.support.video import video_writer
from onboard.vision.overlay import draw_overlay
from trainer.compiler.records import Records
from trainer.pictures.field import TEAM_COLOURS, WHITE, Colour, FieldView
from trainer.rehearsal.optics import HEIGHT, MOUNTS
from trainer.rehearsal.plan import Plan
from trainer.rehearsal.play import EpisodeResult, play, world_of
from trainer.rehearsal.world import RehearsalWorld

FILMED_EPISODES = {".mp4": 10, ".avi": 10, ".gif": 1}
_PAUSE_SECONDS = 0.8
_MOST_GIF_SECONDS = 30
"""A GIF is made in memory, and a match is long."""
_GIF_WIDTH, _GIF_FPS, _GIF_COLOURS = 900, 15, 96
_GIF_STILL_LEVELS = 14


def check_film(path: Path) -> None:
    if path.suffix.lower() not in FILMED_EPISODES:
        raise InputError(path, "does not name a video format", f"End the name in one of {', '.join(FILMED_EPISODES)}.")
    check_writable(path)


def film(path: Path, plan: Plan, episodes: int) -> Iterator[EpisodeResult]:
    """Play and film the first match, or the first episodes that the format takes. The file appears after the last."""
    suffix, fps = path.suffix.lower(), plan.scenario.camera.fps
    writer = _gif_writer(path, fps) if suffix == ".gif" else video_writer(path, fps)
    with closing(world_of(plan)) as world, writer as write:
        screen = Screen(world)

        def watch(ended: Records) -> None:
            frame = screen.draw()
            for _ in range(round(_PAUSE_SECONDS * fps) if len(ended) else 1):
                write(frame)

        for episode in range(min(episodes, 1 if plan.against else FILMED_EPISODES[suffix])):
            yield play(world, episode, watch)


class Screen:
    """Robot 0's camera, the field, and robot 1's camera."""

    def __init__(self, world: RehearsalWorld) -> None:
        self._world, self._field = world, FieldView(world.plan.scenario, width=560)

    def draw(self) -> Image:
        field = self._field.draw(state := self._world.batch.state())
        above = max(HEIGHT - len(field), 0) // 2
        field = np.pad(field, ((above, max(HEIGHT - len(field) - above, 0)), (0, 0), (0, 0)), "edge")
        _write(field, self._field.news(state), WHITE)
        cameras = (np.pad(self._camera(number), ((0, len(field) - HEIGHT), (0, 0), (0, 0))) for number in (0, 1))
        return np.hstack([next(cameras), field, next(cameras)])

    def _camera(self, number: int) -> Image:
        plan, tick = self._world.plan, self._world.ticks.get(number)
        picture, doing = np.zeros((HEIGHT, HEIGHT, 3), np.uint8), "off the field"
        if tick and tick.frame:
            left = round(MOUNTS[number].centre[0]) - HEIGHT // 2
            overlay = draw_overlay(tick.frame.image, tick.situation.scene, plan.profiles[number])
            picture[:] = overlay[:, left : left + HEIGHT]
        if tick:
            doing = str(tick.situation.stop)
        if tick and tick.decision:
            doing = self._world.robots[number].loop.pilot.action_words(tick.decision.action)
        _write(
            picture,
            f"{number if plan.against else ROLES[number]}: {doing}",
            TEAM_COLOURS[0 if plan.against else number],
        )
        return picture


def _write(picture: Image, text: str, colour: Colour) -> None:
    cv2.rectangle(picture, (0, 0), (picture.shape[1], 30), (32, 30, 28), cv2.FILLED)
    (width, _), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 1, 1)
    scale = min(0.7, (picture.shape[1] - 24) / max(width, 1))
    cv2.putText(picture, text, (12, 22), cv2.FONT_HERSHEY_SIMPLEX, scale, colour, 1, cv2.LINE_AA)


@contextmanager
def _gif_writer(path: Path, fps: float) -> Iterator[Callable[[Image], None]]:
    """A GIF stores the pixels that change, so changes as small as the sensor's noise are left out."""
    frames: list[PIL.Image.Image] = []
    shown: Image | None = None
    count, step = 0, max(round(fps / _GIF_FPS), 1)

    def write(frame: Image) -> None:
        nonlocal shown, count
        count += 1
        if (count - 1) % step or count > _MOST_GIF_SECONDS * fps:
            return
        scale = _GIF_WIDTH / frame.shape[1]
        small = np.asarray(cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
        small = np.asarray(cv2.bilateralFilter(small, 5, 25, 2), np.uint8)
        if shown is not None:
            small = np.where(cv2.absdiff(small, shown).max(axis=2, keepdims=True) > _GIF_STILL_LEVELS, small, shown)
        shown, picture = small, PIL.Image.fromarray(small[..., ::-1])
        palette = frames[0] if frames else picture.quantize(_GIF_COLOURS, PIL.Image.Quantize.MAXCOVERAGE, kmeans=1)
        frames.append(picture.quantize(palette=palette, dither=PIL.Image.Dither.NONE))

    yield write
    with replacing(path) as scratch:
        frames[0].save(scratch, save_all=True, append_images=frames[1:], duration=round(100 * step / fps) * 10, loop=0)
