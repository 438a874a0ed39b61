import json
import math
from dataclasses import replace as changed

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from calibration.commands import main
from calibration.lines.field import load_field
from calibration.lines.fit import fit_lines
from calibration.lines.model import Pose, View
from calibration.lines.report import draw_fit
from onboard.field import FIELDS
from onboard.profile import load_profile, save_profile
from onboard.support.errors import InputError
from onboard.vision.eye import Eye
from tests.calibration.renders import Rig, Shot, render_all
from tests.calibration.trial import (
    AHEAD,
    POSES,
    ball_errors,
    calibrated,
    orange_blobs,
    percentile_90,
    photos,
    scattered_balls,
    taught,
)

RIG = Rig("hyperbola")


@pytest.fixture(scope="module")
def profile(renders):
    return calibrated(renders, RIG, np.random.default_rng(0)).profile


def views(renders, poses=POSES, given=None):
    pictures = photos(renders, RIG, map(Shot, poses))
    poses = [Pose(x, y, math.radians(heading)) for x, y, heading in given or poses]
    return [View(f"view {index}", *view) for index, view in enumerate(zip(pictures, poses, strict=True))]


@pytest.mark.parametrize("shape", ["hyperbola", "sphere", "cone"])
def test_forward_and_lines_put_the_ball_in_its_place(renders, shape):
    rig, rng = Rig(shape), np.random.default_rng(1)
    fit = calibrated(renders, rig, rng)
    degrees, share = percentile_90(ball_errors(renders, rig, fit.profile, scattered_balls(rig, rng, 2)))
    assert degrees < 1.5
    assert share < 0.06
    assert np.array(fit.poses)[:, :2] == pytest.approx(np.array(POSES)[:, :2], abs=0.012)


def test_more_photos_do_not_leave_the_fit_nearer_to_the_poses_as_typed(renders, profile):
    typed = [(x + 0.03, y, heading) for x, y, heading in POSES]
    many = views(renders, given=typed) * 3 + views(renders, POSES[:1])
    fit = fit_lines(profile, load_field("junior"), many)
    assert np.array(fit.poses)[:3, :2] == pytest.approx(np.array(POSES)[:, :2], abs=0.004)
    assert draw_fit(fit, load_field("junior"), many).shape == (4 * 480, 3 * 640, 3)


@pytest.mark.parametrize("light", [0.7, 1.3])
def test_the_ball_is_found_in_other_light(renders, profile, light):
    (shot,) = scattered_balls(RIG, np.random.default_rng(1), 1)
    assert ball_errors(renders, RIG, profile, [changed(shot, light=light)])[:, 0].max() < 1.5


def test_a_ball_four_pixels_wide_is_found(renders, profile):
    (photo,) = photos(renders, RIG, [Shot((-0.8, -0.4, 0), balls=((25, 1.8),))])
    ((pixel, _),) = orange_blobs(photo)
    assert 0.042 / 1.8 * math.dist(pixel, profile.mirror.centre) < 4.2
    assert math.dist(Eye(profile).see(photo).ball.pixel, pixel) < 2


def test_commands_take_two_flipped_jpeg_photos(renders, tmp_path):
    shots = [AHEAD, Shot(balls=((90, 0.4),)), *map(Shot, POSES[1:]), Shot((0.3, -0.15, 20), balls=((35, 0.5),))]
    *pictures, game = (np.ascontiguousarray(photo[:, ::-1]) for photo in photos(renders, RIG, shots))
    ahead, left, first, second = (str(tmp_path / f"{index}.jpg") for index in range(4))
    for name, picture in zip((ahead, left, first, second), pictures, strict=True):
        cv2.imwrite(name, picture, [cv2.IMWRITE_JPEG_QUALITY, 75])
    path, overlay = tmp_path / "robot.toml", tmp_path / "fit.png"
    save_profile(path, replace(taught(pictures[0]), forward=None))

    def run(*words):
        return CliRunner().invoke(main, [*words, "--profile", str(path), "--json"])

    lines = ["lines", "--view", first, "0.62,0.38,105", "--view", second, "-0.52,-0.45,-150", "--overlay", str(overlay)]
    assert "calibrate forward" in run(*lines).output
    assert "Next: calibrate forward IMAGE --left IMAGE" in run("forward", ahead).output
    assert [step.name for step in load_profile(path).missing_steps()] == ["forward", "range"]
    assert json.loads(run("forward", ahead, "--left", left).output.splitlines()[-1])["flipped"]
    assert 0 < json.loads(run(*lines).output.splitlines()[-1])["error_m"] < 0.005
    ball = Eye(load_profile(path)).see(game).ball
    assert (ball.bearing, ball.range) == pytest.approx((math.radians(35), 0.5), abs=0.02)
    assert cv2.imread(str(overlay)).shape == (480, 1280, 3)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([POSES[0], (0.6, -0.4, 100), POSES[2]], "poor fit"),
        ([(x, y, heading + 13) for x, y, heading in POSES], "calibrate forward"),
        ([POSES[0], (60, 40, 100), POSES[2]], "off the field"),
        ([POSES[1]] * 3, "at one place"),
    ],
)
def test_wrong_poses_are_refused(renders, profile, given, cause):
    with pytest.raises(InputError, match=cause):
        fit_lines(profile, load_field("junior"), views(renders, given=given))


@pytest.mark.parametrize(
    ("taken", "given", "cause"),
    [
        ([POSES[0]] * 3, POSES, "view 1: shows the same view as view 0"),
        ([POSES[1]] * 2, POSES[1:], "view 1: shows the same view as view 0"),
        ([POSES[0], POSES[1], POSES[1]], POSES, "view 2: shows the same view as view 1"),
        ([POSES[1]] * 2, [(0.3, 0.2, 0), (-0.3, -0.2, 180)], "all show the same view"),
    ],
)
@pytest.mark.parametrize("taken_again", [False, True])
def test_one_view_given_at_several_poses_is_refused(renders, profile, taken, given, cause, taken_again):
    repeated = views(renders, taken, given)
    if taken_again:
        dimmer = cv2.convertScaleAbs(np.roll(repeated[-1].image, 1, axis=1), alpha=0.8)
        jpeg = cv2.imdecode(cv2.imencode(".jpg", dimmer, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], cv2.IMREAD_COLOR)
        repeated[-1] = repeated[-1]._replace(image=jpeg)
    with pytest.raises(InputError, match=cause):
        fit_lines(profile, load_field("junior"), repeated)


def test_the_built_in_lines_are_those_of_the_rules_as_a_team_would_write_them(tmp_path):
    own = tmp_path / "lines.toml"
    own.write_text("""line = [
        {from = [0, 0.78], to = [1.085, 0.78]},
        {from = [1.085, 0], to = [1.085, 0.78]},
        {from = [0.855, 0], to = [0.855, 0.25], slack = 0.015},
        {from = [0.855, 0.25], to = [0.995, 0.39], centre = [0.995, 0.25], slack = 0.015},
        {from = [0.995, 0.39], to = [1.085, 0.39], slack = 0.015},
        {from = [0.3, 0], to = [0, 0.3], centre = [0, 0], colour = "dark"},
    ]""")
    written, built_in = load_field(own), load_field("Junior")
    for part in ("places", "dark", "slack"):
        assert getattr(built_in, part) == pytest.approx(getattr(written, part))
    assert (built_in.described, written.described) == ("junior", None)
    with pytest.raises(InputError, match="does not say where its lines are"):
        load_field("midsize")


def test_a_field_of_another_size_is_refused(renders, profile):
    larger = load_field(replace(FIELDS["junior"], length=2.43, width=1.76))
    with pytest.raises(InputError, match=r"field of about 2\.[12]\d × 1\.[56]\d m, not 2.43 × 1.76"):
        fit_lines(profile, larger, views(renders, given=[(1.11 * x, 1.11 * y, heading) for x, y, heading in POSES]))


def test_the_wrong_handedness_is_refused(renders, profile):
    with pytest.raises(InputError, match="check left and right"):
        fit_lines(
            replace(profile, forward=replace(profile.forward, flipped=True)), load_field("junior"), views(renders)
        )


@pytest.mark.parametrize("level", [0, 128, (40, 140, 30)])
def test_a_photo_without_lines_is_named_and_the_profile_kept(renders, profile, tmp_path, level):
    path, blank = tmp_path / "robot.toml", tmp_path / "blank.png"
    save_profile(path, profile)
    cv2.imwrite(str(blank), np.full((480, 640, 3), level, np.uint8))
    (good,) = render_all(renders, RIG, [Shot(POSES[0])])
    words = ["lines", "--profile", path, "--view", good, "0,0,0", "--view", blank, "0.5,0,0"]
    result = CliRunner().invoke(main, list(map(str, words)))
    assert (result.exit_code, load_profile(path)) == (1, profile)
    assert "blank.png: shows too few white lines" in result.output
