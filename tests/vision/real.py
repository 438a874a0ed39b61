"""Other teams' frames: teach from one frame of a set, perhaps change the rest, and mark what is seen."""

import json
import math
from functools import cache

import cv2
import numpy as np
from msgspec.structs import replace
from scipy.optimize import curve_fit

from calibration.colours import learn_colours
from calibration.lines.field import load_field
from calibration.lines.fit import fit_lines
from calibration.lines.model import Pose, View
from calibration.mirror import find_mirror
from onboard.images import read_image
from onboard.profile import Profile
from onboard.vision.eye import CLASSES, Eye
from onboard.vision.geometry_settings import ROBOT_HEIGHTS, Forward, Range, Tilt
from tests.vision.clutter import beside_an_obstacle, with_a_spare_ball


def frame_sets(data):
    """Yield each set's teaching label and its other labels, with `file` as a full path."""
    for labels in json.loads((data / "frames/labels.json").read_text()).values():
        teach, *frames = (
            {**label, "file": data / "frames" / label["file"]} for label in [labels["teach"], *labels["frames"]]
        )
        yield teach, frames


def taught_profile(photo, clicks, mirror=None):
    mirror = mirror or find_mirror(photo)
    profile = Profile(mirror=mirror).for_picture(photo.shape[1::-1], "photo")
    return profile.with_here(colours=learn_colours(photo, mirror, clicks))


def taught_eye(photo, clicks, mirror=None):
    return Eye(taught_profile(photo, clicks, mirror))


def roughly_ranged(profile, teach, scale=1.0):
    """Stand in for a set's range curve with a paraboloid: through its team's table, or else sized by the ball."""
    file, mirror, ball = teach["file"], profile.mirror, profile.here.colours.ball_size
    team = file.parent.name.split("-")[0]
    heights = ROBOT_HEIGHTS["junior" if team in ("omicron", "hikari") else "midsize"]
    horizon, height = 0.9 * mirror.outer_radius, heights.mirror
    if table := next((file.parents[2] / "ranges").glob(f"{team}*.csv"), None):
        radii, distances = np.loadtxt(table, delimiter=",", skiprows=1).T
        radii *= scale
        if team == "omicron":  # Their table is in centimetres from near the robot's edge, for a rim of 384 pixels.
            radii, distances = radii * teach["rim"]["radius"] / 384, distances / 100 + 0.07
        horizon, height = curve_fit(_paraboloid, distances, radii, (horizon, height))[0]
    elif ball:
        horizon = ball.radius_px / _paraboloid(2 * heights.ball * ball.radius_px / ball.width_px, 1, height)
    distances = height * np.tan(np.radians(np.linspace(5, 89, 40)))
    tilt = Tilt(axis_px=tuple(scale * coordinate for coordinate in teach["axis_pixel"]), height_m=heights.mirror)
    curve = Range(tuple(_paraboloid(distances, horizon, height).tolist()), tuple(distances.tolist()), tilt=tilt)
    return replace(profile, heights=heights, range=curve)


def _paraboloid(distance, horizon, height):
    return horizon * np.tan(np.arctan2(distance, height) / 2)


def lab_profile(data):
    """Calibrate from the lab field's three photos, as its README says."""
    folder = data / "cases/lab-field"
    poses = {"2.png": Pose(0, 0, 0), "3.png": Pose(0, 0, -math.pi / 4), "4.png": Pose(0.5, 0, 0)}
    views = [View(name, read_image(folder / name), pose) for name, pose in poses.items()]
    profile = taught_profile(views[0].image, {"yellow": (340, 30)})
    profile = replace(profile, forward=Forward(0), heights=ROBOT_HEIGHTS["midsize"])
    return fit_lines(profile, load_field(str(folder / "field.toml")), views).profile, views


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
