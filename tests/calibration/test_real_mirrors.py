"""Calibration on photos that other teams took through real mirrors."""

import math

import numpy as np
import pytest

from calibration.auto.candidates import find_candidates
from calibration.auto.geometry import locate_photos
from calibration.auto.photos import common_mirror
from calibration.lines.field import load_field
from calibration.mirror import find_mirror
from onboard.images import read_image
from onboard.profile import Profile
from onboard.vision.geometry_settings import ROBOT_HEIGHTS, Forward
from tests.calibration.trial import named
from tests.calibration.unclicked import compared
from tests.needs import need_real_data

LAB_POSES = {"2.png": (0, 0, 0), "3.png": (0, 0, -45), "4.png": (0.5, 0, 0)}


@pytest.fixture
def lab():
    return need_real_data() / "cases/lab-field"


def test_the_fields_centre_circle_is_not_taken_for_the_mirror(lab):
    mirror = find_mirror(read_image(lab / "4.png"))
    assert math.dist(mirror.centre, (322, 235)) < 6
    assert len(mirror.struts) == 3


def test_the_robots_body_is_found_under_a_purple_cast():
    photo = read_image(need_real_data() / "cases/half-hidden-ball.png")
    assert 35 < find_mirror(photo, (339, 193)).inner_radius < 61  # The ball lies 61 pixels out.


def test_unknown_poses_are_found_on_a_mid_size_field(lab):
    photos = named(read_image(lab / name) for name in LAB_POSES)
    profile = Profile(mirror=common_mirror(photos), forward=Forward(0), heights=ROBOT_HEIGHTS["midsize"])
    things = [find_candidates(photo.image, profile.mirror) for photo in photos]
    _, model, guess = locate_photos(profile, load_field(lab / "field.toml"), photos, things).alignment
    # With no goals, a pose and its opposite look the same.
    for (x, y, heading), true in zip(model.poses(guess), LAB_POSES.values(), strict=True):
        assert math.dist(np.abs([x, y]), true[:2]) < 0.08
        assert abs(math.remainder(math.degrees(heading) - true[2], 180)) < 4


def test_colours_found_with_no_click_do_as_well_as_with_clicks():
    sets = list(compared(need_real_data()))
    assert len(sets) >= 6
    for name, clicked, unclicked, places in sets:
        assert all(sum(unclicked[kind]) >= sum(clicked[kind]) for kind in clicked), name
        assert ("yellow" in places) == ("blue" in places) == bool(clicked["goals"]), name
