"""Shades that a person corrected belong to the light of one venue."""

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from calibration.commands import main
from calibration.page.app import make_app
from onboard.images import write_image
from onboard.profile import load_profile, save_profile
from tests.calibration.browser import hosting
from tests.vision.world import JUNIOR

REMOVED, ADDED_FLOOR = ("#eb7d3c",), ("#5a9696",)


@pytest.fixture
def robot(tmp_path):
    """A profile with corrected shades, a photo, and the ball's pixel in it."""
    (photo, clicks), profile = JUNIOR.teaching_scene(), JUNIOR.profile()
    colours = replace(profile.here.colours, removed=REMOVED, added_floor=ADDED_FLOOR)
    save_profile(tmp_path / "robot.toml", profile.with_here(colours=colours))
    write_image(tmp_path / "hall.png", photo)
    return tmp_path / "robot.toml", tmp_path / "hall.png", clicks["ball"]


def calibrate(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output


def teach_by_command(path, photo, ball, venue):
    calibrate("colours", photo, "--profile", path, "--venue", venue, "--ball", "{},{}".format(*ball))


def teach_automatically(path, photo, ball, venue):
    calibrate("auto", photo, "--profile", path, "--venue", venue, "--colours-only")


def teach_on_the_page(path, photo, ball, venue):
    with hosting(path, load_profile(path), photo) as (session, _):
        client = make_app(session, "secret").test_client()
        click = {"frame": 0, "pixel": ball, "name": "ball", "mode": "teach"}
        for action, fields in ("UseVenue", {"name": venue}), ("ClickColour", click), ("Save", {}):
            assert client.post(f"/secret/do/{action}", json=fields).status_code == 200


def corrections(path):
    return {name: (v.colours.removed, v.colours.added_floor) for name, v in load_profile(path).venues.items()}


@pytest.mark.parametrize("teach", [teach_by_command, teach_automatically, teach_on_the_page])
def test_a_new_venue_drops_the_corrections_of_the_old_light_and_the_old_venue_keeps_them(robot, teach):
    teach(*robot, "finals")
    assert corrections(robot[0]) == {"default": (REMOVED, ADDED_FLOOR), "finals": ((), ())}


def test_each_venue_keeps_its_own_corrections_when_it_is_taught_again(robot):
    path, profile = robot[0], load_profile(robot[0]).at_venue("finals")
    save_profile(path, profile.with_here(colours=replace(profile.here.colours, removed=(*REMOVED, "#803090"))))
    for venue in "default", "finals":
        teach_by_command(*robot, venue)
    assert corrections(path) == {"default": (REMOVED, ADDED_FLOOR), "finals": (("#803090",), ())}
