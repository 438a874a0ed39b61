"""Other teams' frames: teach from one frame of a set, perhaps change the rest, and mark what is seen."""

import json
import math
from functools import cache

import cv2
import numpy as np

from calibration.colours import learn_colours
from calibration.mirror import find_mirror
from onboard.images import read_image
from onboard.profile import Profile
from onboard.vision.eye import CLASSES, Eye
from tests.vision.clutter import beside_an_obstacle, with_a_spare_ball


def frame_sets(data):
    """Yield each set's teaching label and its other labels, with `file` as a full path."""
    for labels in json.loads((data / "frames/labels.json").read_text()).values():
        teach, *frames = (
            {**label, "file": data / "frames" / label["file"]} for label in [labels["teach"], *labels["frames"]]
        )
        yield teach, frames


def taught_eye(photo, clicks, mirror=None):
    mirror = mirror or find_mirror(photo)
    profile = Profile(mirror=mirror).for_picture(photo.shape[1::-1], "photo")
    return Eye(profile.with_here(colours=learn_colours(photo, mirror, clicks)))


@cache
def _scaled(file, scale):
    return cv2.resize(read_image(file), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


@cache
def _mirror(file, scale):
    return find_mirror(_scaled(file, scale))


def marks(teach, frames, scale=1.0, gain=(1.0, 1.0, 1.0), nudge=(0, 0)):
    """Yield (kind, right). `gain` relights the judged frames only, and `nudge` moves every click."""
    mirror = _mirror(teach["file"], scale)
    centres = [teach["axis_pixel"], *([teach["rim"]["centre"]] if teach["rim"] else [])]
    yield "centre", min(math.dist(np.divide(mirror.centre, scale), centre) for centre in centres) <= 15
    clicks = {name: tuple(np.add(click, nudge) * scale) for name, click in teach["clicks"].items()}
    eye = taught_eye(_scaled(teach["file"], scale), clicks, mirror)
    for label in frames:
        scene = eye.see(np.clip(_scaled(label["file"], scale) * np.float32(gain), 0, 255).astype(np.uint8))
        seen = {name: np.divide(found.pixel, scale) for name, found in scene.targets().items() if found}
        if ball := label["ball"]:
            yield "ball", "ball" in seen and math.dist(seen["ball"], ball["pixel"]) <= max(5, ball["diameter_px"] / 2)
        else:
            yield "ball", "ball" not in seen
        for name in {"yellow", "blue"} & clicks.keys():
            if box := label[f"{name}_box"]:
                yield "goal", name in seen and bool(all(seen[name] + 10 >= box[:2]) and all(seen[name] - 10 <= box[2:]))


def cluttered_marks(teach, frames, tries):
    """Yield whether the ball is right with an obstacle put beside it, and a spare ball at the carpet's edge."""
    mirror, rng = _mirror(teach["file"], 1.0), np.random.default_rng(0)
    eye = taught_eye(_scaled(teach["file"], 1.0), teach["clicks"], mirror)
    for label in [teach, *frames]:
        if (ball := label["ball"]) and ball["diameter_px"] >= 15:
            photo = _scaled(label["file"], 1.0)
            floor = eye.classify(photo) == CLASSES.index("floor")
            for _ in range(tries):
                seen = eye.see(with_a_spare_ball(beside_an_obstacle(photo, ball, rng), photo, ball, mirror, floor, rng))
                yield bool(seen.ball) and math.dist(seen.ball.pixel, ball["pixel"]) <= ball["diameter_px"] / 2
