"""A mirror that is really tipped, drawn by POV-Ray. Its rim hardly moves."""

import math
from dataclasses import replace as changed
from pathlib import Path

import numpy as np

from calibration.colours import learn_colours
from onboard.match.launch.readiness import readiness
from onboard.vision.geometry import Geometry
from tests.calibration.renders import Rig, Shot
from tests.calibration.trial import AHEAD, calibrated, orange_blobs, photos


def test_a_tip_of_two_degrees_either_way_sends_the_team_back_to_the_range_step(renders):
    rig = Rig("hyperbola")
    profile = calibrated(renders, rig, np.random.default_rng(0)).profile
    (ahead,), pixel = photos(renders, rig, [AHEAD]), Geometry(profile).pixel
    clicks = {
        "ball": orange_blobs(ahead)[0][0],
        "yellow": pixel(0.1, 1.15, 0.04),
        "blue": pixel(math.pi + 0.15, 1.15, 0.04),
    }
    profile = profile.with_here(colours=learn_colours(ahead, profile.mirror, clicks))
    for tip, refused in (((0, 0), False), ((2, 0), True), ((0, -2), True)):
        knocked = changed(rig, tilt=tuple(np.add(rig.tilt, tip).tolist()))
        ready = readiness(profile, Path("robot.toml"), pictures=photos(renders, knocked, [Shot((-0.28, 0.1, 0))]))
        assert ("range" in [problem.part for problem in ready.blocking]) == refused
