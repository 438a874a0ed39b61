import json
import math
from dataclasses import replace as changed

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from calibration.auto import calibrate_auto, describe_auto
from calibration.auto.colours import find_ball_place
from calibration.auto.venue import calibrate_venue, describe_venue
from calibration.colours import add_colour
from calibration.commands import main
from calibration.lines.field import load_field
from calibration.mirror import find_mirror
from onboard.field import FIELDS
from onboard.profile import Profile, load_profile, save_profile
from onboard.support.errors import InputError
from onboard.vision.eye import Eye
from tests.calibration.renders import Rig, Shot, render_all
from tests.calibration.trial import (
    anywhere,
    ball_errors,
    named,
    orange_blobs,
    percentile_90,
    photos,
    random_rig,
    scattered_balls,
)

RIG = Rig("hyperbola")
AHEAD, LEFT = Shot((0.6, 0.4, 200), ((0, 0.4),)), Shot((-0.55, -0.45, 300), ((95, 0.35),))
JUNIOR = load_field("junior")


@pytest.fixture(scope="module")
def profile(renders):
    return calibrate_auto(Profile(), JUNIOR, named(photos(renders, RIG, [AHEAD, LEFT]))).profile


def run(path, *words):
    return CliRunner().invoke(main, ["auto", *map(str, words), "--profile", str(path), "--json"])


@pytest.mark.parametrize(("shape", "count"), [("sphere", 2), ("cone", 3)])
def test_photos_from_anywhere_put_the_ball_in_its_place(renders, shape, count):
    rng = np.random.default_rng(1)
    rig = random_rig(shape, rng)
    shots = anywhere(rig, rng, count)
    fit = calibrate_auto(Profile(), JUNIOR, named(photos(renders, rig, shots)))
    for found, shot in zip(fit.lines.poses, shots, strict=True):
        assert math.dist(found[:2], shot.pose[:2]) < 0.015
        assert abs(math.remainder(math.degrees(found.heading) - shot.pose[2], 360)) < 1.5
    degrees, share = percentile_90(ball_errors(renders, rig, fit.profile, scattered_balls(rig, rng, 1)))
    assert degrees < 1
    assert share < 0.04


def test_the_command_makes_a_whole_profile_from_dim_flipped_jpegs_with_a_lamp_on_the_robot(renders, tmp_path):
    *pictures, game = photos(renders, RIG, [AHEAD, LEFT, Shot((0.3, -0.15, 20), balls=((35, 0.5),))])
    names = [tmp_path / "ahead.jpg", tmp_path / "left.jpg"]
    for name, picture in zip(names, pictures, strict=True):
        cv2.circle(picture, (358, 263), 4, (0, 90, 255), cv2.FILLED)
        cv2.imwrite(str(name), cv2.convertScaleAbs(cv2.flip(picture, 1), alpha=0.7), [cv2.IMWRITE_JPEG_QUALITY, 75])
    result = run(tmp_path / "robot.toml", *names, "--mirror-height", "0.17", "--overlay", tmp_path / "fit.png")
    told, stored = json.loads(result.output.splitlines()[-1]), load_profile(tmp_path / "robot.toml")
    assert told["flipped"]
    assert told["poses"][0] == pytest.approx([0.6, 0.4, -160], rel=0.02)
    assert (stored.field, stored.heights.mirror, stored.missing_steps()) == ("junior", 0.17, [])
    scene = Eye(stored).see(cv2.convertScaleAbs(cv2.flip(game, 1), alpha=0.7))
    assert (scene.ball.bearing, scene.ball.range) == pytest.approx((math.radians(35), 0.5), abs=0.018)
    assert (scene.yellow.bearing, abs(scene.blue.bearing)) == pytest.approx((-0.18, 2.69), abs=0.1)
    assert cv2.imread(str(tmp_path / "fit.png")).shape == (480, 1280, 3)


def test_a_ball_that_touches_the_yellow_goal_in_the_picture_is_found(renders):
    (photo,) = photos(renders, RIG, [Shot((0.55, 0.05, 250), ((94, 0.5),))])
    assert find_ball_place(photo, find_mirror(photo)) == pytest.approx(orange_blobs(photo)[0][0], abs=5)


def test_a_robot_that_was_not_moved_counts_as_one_view(renders):
    shots = [AHEAD, changed(AHEAD, balls=LEFT.balls)]
    fit = calibrate_auto(Profile(), JUNIOR, named(photos(renders, RIG, shots)))
    assert [view.name for view in fit.views] == ["photo 1"]
    assert "taken at one place" in describe_auto(fit)


def test_a_field_of_another_size_is_refused_and_measured(renders):
    smaller = load_field(replace(FIELDS["junior"], length=1.93, width=1.32))
    with pytest.raises(InputError, match=r"field of about 2\.(1[6-9]|2[0-2]) × 1\.(5[5-9]|6[01]) m, not 1.93 × 1.32"):
        calibrate_auto(Profile(), smaller, named(photos(renders, RIG, [AHEAD, LEFT])))


def scribbled(picture):
    for row in range(120, 400, 30):
        cv2.line(picture, (170, row), (250, row + 25), (240, 240, 240), 2)
        cv2.line(picture, (400, row), (480, row - 25), (240, 240, 240), 2)
    return picture


@pytest.mark.parametrize(
    ("second", "spoil", "cause"),
    [
        (changed(LEFT, balls=()), None, "shows no orange ball"),
        (AHEAD, None, "has the ball at the same place"),
        (changed(LEFT, balls=((170, 0.3),)), None, "does not show which side is left"),
        (changed(LEFT, balls=((95, 0.35), (30, 0.36))), None, "two things that could be the ball"),
        (LEFT, lambda picture: cv2.GaussianBlur(picture, (0, 0), 4), "is blurred"),
        (LEFT, lambda picture: picture[:400], "is 640×400"),
        (LEFT, scribbled, "poor fit"),
    ],
)
def test_a_bad_photo_is_named_with_the_cause_and_no_profile_is_written(renders, tmp_path, second, spoil, cause):
    (ahead,), (picture,) = render_all(renders, RIG, [AHEAD]), photos(renders, RIG, [second])
    cv2.imwrite(str(tmp_path / "second.png"), spoil(picture) if spoil else picture)
    result = run(tmp_path / "robot.toml", ahead, tmp_path / "second.png")
    assert (result.exit_code, (tmp_path / "robot.toml").exists()) == (1, False)
    assert "second.png: " in result.output
    assert cause in result.output


def test_swapped_photos_do_not_turn_a_calibrated_robot_round(renders, profile):
    with pytest.raises(InputError, match="left and right swapped"):
        calibrate_auto(profile, JUNIOR, named(photos(renders, RIG, [LEFT, AHEAD])))


def test_a_ring_that_was_set_by_hand_serves_when_none_is_found(profile):
    dark = named([np.zeros((480, 640, 3), np.uint8)] * 2)
    with pytest.raises(InputError, match="`calibrate mirror --centre X,Y`"):
        calibrate_auto(Profile(), JUNIOR, dark)
    with pytest.raises(InputError, match="shows no orange ball"):
        calibrate_auto(profile, JUNIOR, dark)


def test_a_field_with_no_lines_still_gets_its_colours_under_a_real_name(renders, profile, tmp_path):
    path, (photo,) = tmp_path / "robot.toml", render_all(renders, RIG, [LEFT])
    save_profile(path, replace(profile, field="midsize"))
    assert "needs 1 to 60 letters" in run(path, photo, "--colours-only", "--venue", "  ").output
    assert "ranges were not checked" in run(path, photo, "--colours-only", "--venue", "finals").output
    assert list(load_profile(path).venues) == ["default", "finals"]


def test_a_floor_click_on_the_ball_is_refused(renders, profile):
    (photo,) = photos(renders, RIG, [AHEAD])
    with pytest.raises(InputError, match="taught for ball"):
        add_colour(profile.here.colours, photo, profile.mirror, "floor", orange_blobs(photo)[0][0])


def test_a_new_venue_gets_new_colours_and_keeps_the_geometry(renders, profile):
    (photo,) = photos(renders, RIG, [LEFT])
    warm = np.clip(photo * (0.45, 0.6, 0.85), 0, 255).astype(np.uint8)
    before = profile.with_here(colours=replace(profile.here.colours, marker=("#f233bf",))).at_venue("finals")
    fit = calibrate_venue(before, JUNIOR, named([warm]))
    assert (fit.geometry_fault, fit.unchecked, set(fit.places)) == (None, None, {"ball", "yellow", "blue"})
    assert fit.range_change < 0.04
    assert replace(fit.profile, venues={}) == replace(before, venues={})
    assert fit.profile.venues["default"] == before.venues["default"]
    assert fit.profile.here.colours.marker == ("#f233bf",)
    assert fit.profile.here.colours.yellow != before.here.colours.yellow
    assert Eye(fit.profile).see(warm).ball.range == pytest.approx(0.35, abs=0.014)


def test_a_mirror_knocked_by_two_degrees_loses_its_range_at_a_new_venue(renders, profile, tmp_path):
    save_profile(tmp_path / "robot.toml", profile)
    knocked = render_all(renders, changed(RIG, tilt=(1.5, 0.5)), [LEFT])
    result = run(tmp_path / "robot.toml", *knocked, "--colours-only")
    assert result.exit_code == 1
    assert "mirror has probably moved" in result.output
    assert [step.name for step in load_profile(tmp_path / "robot.toml").missing_steps()] == ["range"]


def test_a_venue_whose_lines_cannot_be_fitted_says_so_and_keeps_the_range(renders, profile):
    fit = calibrate_venue(profile, JUNIOR, named([scribbled(*photos(renders, RIG, [LEFT]))]))
    assert "The stored ranges were not checked. photo 1: gives a poor fit" in describe_venue(fit)
    assert fit.profile.range == profile.range
