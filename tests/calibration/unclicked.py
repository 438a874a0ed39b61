"""Other teams' frames, judged with colours from a person's clicks and with colours found with no click."""

import math

import numpy as np

from calibration.auto import Photo
from calibration.auto.venue import calibrate_venue
from calibration.lines.field import load_field
from onboard.images import read_image
from onboard.profile import Profile
from onboard.vision.eye import Eye
from tests.vision.real import frame_sets, taught_eye


def right_marks(eye, labels):
    """Whether each ball, or its absence, and each labelled goal is seen rightly."""
    marks = {"ball": [], "goals": []}
    for label in labels:
        scene, ball = eye.see(read_image(label["file"])), label["ball"]
        if ball and scene.ball:
            marks["ball"].append(math.dist(scene.ball.pixel, ball["pixel"]) <= max(5, ball["diameter_px"] / 2))
        else:
            marks["ball"].append(not ball and not scene.ball)
        for goal, box in ((scene.yellow, label["yellow_box"]), (scene.blue, label["blue_box"])):
            if box:
                marks["goals"].append(
                    bool(goal) and np.allclose(np.clip(goal.pixel, box[:2], box[2:]), goal.pixel, 0, 10)
                )
    return marks


def compared(data):
    """Yield, for each set with an orange ball: its name, the marks with clicks and without, and the places found."""
    for teach, frames in frame_sets(data):
        name, photo = teach["file"].parent.name, read_image(teach["file"])
        if teach["ball"] and "pink" not in name:
            fit = calibrate_venue(Profile(), load_field("junior"), [Photo(name, photo)])
            eyes = taught_eye(photo, teach["clicks"], fit.profile.mirror), Eye(fit.profile)
            yield name, *(right_marks(eye, [teach, *frames]) for eye in eyes), fit.places
