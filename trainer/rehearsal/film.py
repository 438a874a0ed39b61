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
from trainer.pictures.field import TEAM_COLOURS, WHITE, Colour, FieldView
from trainer.rehearsal.optics import HEIGHT, MOUNTS
from trainer.rehearsal.play import Take, play
from trainer.rehearsal.stage import Plan, Stage
from trainer.world.outcomes import Ending

FILMED_EPISODES = {".mp4": 10, ".avi": 10, ".gif": 1}
_PAUSE_TICKS = 24
_GIF_WIDTH, _GIF_STEP, _GIF_COLOURS = 900, 2, 96
_GIF_STILL_LEVELS = 14


def check_film(path: Path) -> None:
    if path.suffix.lower() not in FILMED_EPISODES:
        raise InputError(path, "does not name a video format", f"End the name in one of {', '.join(FILMED_EPISODES)}.")
    check_writable(path)


def film(path: Path, plan: Plan, episodes: int) -> Iterator[Take]:
    """Play and film the first episodes, as many as the format takes. The file appears after the last."""
    suffix = path.suffix.lower()
    writer = _gif_writer(path) if suffix == ".gif" else video_writer(path, plan.scenario.camera.fps)
    with closing(Stage(plan)) as stage, writer as write:
        screen = Screen(stage)

        def watch() -> None:
            frame = screen.draw()
            for _ in range(1 if stage.batch.state().ending == Ending.RUNNING else _PAUSE_TICKS):
                write(frame)

        for episode in range(min(episodes, FILMED_EPISODES[suffix])):
            yield play(stage, episode, watch)


class Screen:
    """The passer's camera, the field, and the shooter's camera."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._field = stage, FieldView(stage.plan.scenario, width=560)

    def draw(self) -> Image:
        field = self._field.draw(state := self._stage.batch.state())
        above = max(HEIGHT - len(field), 0) // 2
        field = np.pad(field, ((above, max(HEIGHT - len(field) - above, 0)), (0, 0), (0, 0)), "edge")
        _write(field, self._field.news(state), WHITE)
        cameras = (np.pad(self._camera(number), ((0, len(field) - HEIGHT), (0, 0), (0, 0))) for number in (0, 1))
        return np.hstack([next(cameras), field, next(cameras)])

    def _camera(self, number: int) -> Image:
        plan, tick = self._stage.plan, self._stage.ticks.get(number)
        picture, doing = np.zeros((HEIGHT, HEIGHT, 3), np.uint8), "off the field"
        if tick and tick.frame:
            left = round(MOUNTS[number].centre[0]) - HEIGHT // 2
            overlay = draw_overlay(tick.frame.image, tick.situation.scene, plan.profiles[number])
            picture[:] = overlay[:, left : left + HEIGHT]
        if tick:
            doing = plan.policy.brain.actions[tick.decision.action].name if tick.decision else str(tick.situation.stop)
        _write(picture, f"{ROLES[number]}: {doing}", TEAM_COLOURS[number])
        return picture


def _write(picture: Image, text: str, colour: Colour) -> None:
    cv2.rectangle(picture, (0, 0), (picture.shape[1], 30), (32, 30, 28), cv2.FILLED)
    cv2.putText(picture, text, (12, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.7, colour, 1, cv2.LINE_AA)


@contextmanager
def _gif_writer(path: Path) -> Iterator[Callable[[Image], None]]:
    """A GIF stores the pixels that change, so changes as small as the sensor's noise are left out."""
    frames: list[PIL.Image.Image] = []
    shown: Image | None = None
    count = 0

    def write(frame: Image) -> None:
        nonlocal shown, count
        count += 1
        if count % _GIF_STEP:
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
        frames[0].save(scratch, save_all=True, append_images=frames[1:], duration=70, loop=0)
