import json
import math
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from calibration.commands import main as calibrate
from onboard.cameras.settings import Light
from onboard.commands import main as onboard
from onboard.images import read_image, write_image
from onboard.profile import load_profile, save_profile
from onboard.vision.geometry_settings import Forward
from tests.vision.world import JUNIOR

PHOTO, CLICKS = JUNIOR.teaching_scene()
PROFILE = ["--profile", "robot.toml"]


def run(group, *words, status=0):
    result = CliRunner().invoke(group, [*words, *PROFILE], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def objects(output):
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def click_on(name):
    return f"--{name}", "{:.0f},{:.0f}".format(*CLICKS[name])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_image("field.png", PHOTO)


def test_from_one_photo_to_sightings():
    (mirror,) = objects(run(calibrate, "mirror", "field.png", "--json", "--overlay", "ring.png"))
    assert math.dist(mirror["centre"], JUNIOR.centre) < 1
    assert read_image("ring.png").shape == PHOTO.shape
    run(calibrate, "colours", "field.png", *click_on("ball"))
    run(calibrate, "colours", "field.png", *click_on("yellow"), *click_on("marker"))
    (seen,) = objects(run(onboard, "see", "field.png", "--json", "--overlay", "seen.png"))
    assert (seen["file"], seen["blue"], seen["ball"]["range_m"]) == ("field.png", None, None)
    assert seen["ball"]["bearing_deg"] == pytest.approx(math.degrees(math.atan2(-2, 3)), abs=1)
    assert seen["yellow"]["open_width_deg"] == pytest.approx(27.7, abs=1.2)
    assert math.dist(seen["marker"]["pixel"], CLICKS["marker"]) < 6
    assert read_image("seen.png").shape == (480, 1280, 3)


def test_other_robots_are_printed_and_drawn(profile):
    save_profile(Path("robot.toml"), profile)
    (seen,) = objects(run(onboard, "see", "field.png", "--json", "--overlay", "seen.png"))
    (robot,) = seen["robots"]
    assert (robot["bearing_deg"], robot["range_m"]) == (pytest.approx(101, abs=3), pytest.approx(0.46, abs=0.06))
    x, y = map(round, robot["pixel"])
    assert read_image("seen.png")[y, x - 11].min() > 200 > PHOTO[y, x - 11].min()
    assert "robot +10" in run(onboard, "see", "field.png")


def test_a_second_venue_starts_as_a_copy_and_leaves_the_first_alone(profile):
    profile = profile.with_here(light=Light(8000, 2.0))
    save_profile(Path("robot.toml"), profile)
    run(calibrate, "colours", "field.png", "--venue", "Hall 2", *click_on("blue"))
    saved = load_profile(Path("robot.toml"))
    assert (saved.venue, saved.venues["default"]) == ("Hall 2", profile.here)
    assert (saved.here.light, saved.here.colours.ball) == (profile.here.light, profile.here.colours.ball)


@pytest.mark.parametrize("command", [("mirror", "field.png"), ("lines", "--view", "field.png", "0,0,0")])
@pytest.mark.parametrize(
    ("overlay", "cause"),
    [("alias.png", "uses for something else"), ("fit.txt", "format"), ("folder.png", "not a regular file")],
)
def test_a_bad_overlay_is_refused_before_the_work(profile, command, overlay, cause):
    save_profile(Path("robot.toml"), replace(profile, forward=Forward(0)))
    Path("alias.png").hardlink_to("field.png")
    Path("folder.png").mkdir()
    (said,) = run(calibrate, *command, "--overlay", overlay, status=1).splitlines()
    assert cause in said


def test_a_step_out_of_turn_names_the_file_and_what_to_type():
    run(calibrate, "mirror", "field.png")
    said = run(calibrate, "forward", "field.png", status=1)
    assert "robot.toml: lacks the colours step" in said
    assert "calibrate colours IMAGE --profile robot.toml" in said


def test_a_folder_gets_a_folder_of_overlays_but_never_its_own(profile):
    save_profile(Path("robot.toml"), profile)
    shutil.copy("field.png", "field2.png")
    assert run(onboard, "see", ".", "--overlay", "out").count("ball -34° 0.3") == 2
    assert sorted(path.name for path in Path("out").iterdir()) == ["field.png", "field2.png"]
    assert "uses for something else" in run(onboard, "see", ".", "--overlay", ".", status=1)
    assert read_image("field.png").shape == PHOTO.shape


def test_bad_input_names_its_cause_and_leaves_the_profile(profile):
    assert "calibrate mirror" in run(calibrate, "colours", "field.png", *click_on("ball"), status=1)
    save_profile(Path("robot.toml"), profile)
    before = Path("robot.toml").read_text()
    write_image("small.png", PHOTO[::2, ::2])
    assert "small.png: is 320×240" in run(onboard, "see", "small.png", status=1)
    assert "small.png: is 320×240" in run(calibrate, "mirror", "small.png", status=1)
    assert "outer_radius" in run(calibrate, "mirror", "field.png", "--centre", "326,236", "--outer", "5", status=1)
    assert "not a pixel" in run(calibrate, "colours", "field.png", "--ball", "nan,3", status=2)
    assert "on the floor" in run(calibrate, "colours", "field.png", "--ball", "326,120", status=1)
    assert Path("robot.toml").read_text() == before
