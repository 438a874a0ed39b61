from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from calibration.commands import main
from calibration.tape import curve
from onboard.cameras.settings import Light
from onboard.profile import Profile, Venue, load_profile, previous_path, save_profile
from onboard.support.errors import InputError
from onboard.support.settings import read_toml
from onboard.vision.eye import Eye
from onboard.vision.geometry import Geometry
from onboard.vision.geometry_settings import ROBOT_HEIGHTS, Forward, Range
from trainer.scenarios import load_scenario

STORED = Path(__file__).parents[1] / "fixtures" / "profile-1.toml"


def leaves(table, where=()):
    for key, value in table.items():
        yield from leaves(value, (*where, key)) if isinstance(value, dict) else [((*where, key), value)]


def test_a_profile_of_format_1_opens_whole_and_means_the_same():
    profile = load_profile(STORED)
    opened = dict(leaves(msgspec.json.decode(msgspec.json.encode(profile))))
    stored = dict(leaves(read_toml(STORED)))
    assert {key: opened[key] for key in stored} == stored
    assert profile.missing_steps() == []
    assert Eye(profile)
    # In the render that it was made from, a ball at 35° and 0.5 m lay at this pixel.
    assert Geometry(profile).locate(319.3, 83.0, profile.heights.ball) == pytest.approx((0.611, 0.5), abs=0.01)


@pytest.mark.parametrize(
    "text",
    [
        "# Our robot\n[Heights]\nMirror = 0.17 # by ruler\n",
        "\ufeff# Our robot\r\n[heights]\r\nmirror = 0.17 # by ruler\r\n",
        "# Our robot\nheights.mirror = 0.17 # by ruler\nlimits.speed_m_s = 0.5\nheights.ball = 0.021",
        "# Our robot\nheights = {mirror = 0.17} # by ruler\nvenues = {}\n",
        "# Our robot\n[venues.a.colours]\n[heights]\nmirror = 0.17 # by ruler\n[venues.b]\n",
    ],
)
def test_saving_keeps_comments_and_the_previous_profile(tmp_path, text):
    path = tmp_path / "robot.toml"
    path.write_bytes(text.encode())
    old, full = load_profile(path), load_profile(STORED)
    new = replace(full, heights=replace(old.heights, marker=0.09), venues=old.venues | full.venues)
    for _ in range(2):
        save_profile(path, new)
    assert load_profile(path) == new
    assert load_profile(previous_path(path)) == old
    assert all(part in path.read_text() for part in ("# Our robot", "# by ruler", "format = 1"))
    save_profile(path, old)
    assert load_profile(path) == old


@settings(deadline=None, derandomize=True, max_examples=40)
@given(st.lists(st.sets(st.sampled_from(["Hall", "hall", "a.b", "a-b", "a_b", '"é\\', " hall", "x\x1b"])), max_size=3))
def test_any_venue_names_survive_saving(tmp_path_factory, rounds):
    path = tmp_path_factory.mktemp("venues") / "robot.toml"
    for turn, names in enumerate(rounds):
        venues = {name: Venue(Light(100 + turn, 1.0) if len(name) % 2 else None) for name in sorted(names)}
        save_profile(path, Profile(venues=venues))
        assert load_profile(path).venues == venues


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\nradio = 1", "has format 2"),
        ("[range]\nradius_px = [1, 2]\ndistance_m = [2, 1]", "must both rise"),
        ("[heights]\nmarker = 0.2", "lower than the mirror"),
        ("[heights]\nmirror = 16", "heights.mirror"),
    ],
)
def test_a_bad_profile_is_refused_and_never_overwritten(tmp_path, text, cause):
    path = tmp_path / "robot.toml"
    path.write_text(text)
    for attempt in (load_profile, lambda path: save_profile(path, Profile())):
        with pytest.raises(InputError, match=cause):
            attempt(path)
    assert path.read_text() == text


def test_only_the_keys_that_changed_are_written(tmp_path):
    path, loaded = tmp_path / "robot.toml", load_profile(STORED)
    edits = {"kick_power = 1.0": "kick_power = 0.4", "marker = 0.08": "marker = 0.09", "gain = 2.0": "gain = 3.0"}
    text = STORED.read_text()
    for old, new in edits.items():
        text = text.replace(old, new)
    path.write_text(text)
    ours = replace(loaded, heights=replace(loaded.heights, mirror=0.2)).with_here(colours=None)
    saved = save_profile(path, ours, since=loaded)
    assert saved == load_profile(path)
    assert (saved.limits.kick_power, saved.heights.marker, saved.here.light.gain) == (0.4, 0.09, 3.0)
    assert (saved.heights.mirror, saved.here.colours) == (0.2, None)


def test_two_fits_are_never_mixed(tmp_path):
    path, lines = tmp_path / "robot.toml", load_profile(STORED)
    loaded, tape = (replace(lines, range=Range((10, 100), (0.1, far))) for far in (1, 2))
    save_profile(path, lines)
    assert save_profile(path, tape, since=loaded).range == tape.range


def test_a_command_keeps_an_edit_made_while_it_ran(tmp_path, monkeypatch):
    def edit_then_fit(*arguments):
        path.write_text(path.read_text().replace("kick_power = 1.0", "kick_power = 0.4"))
        return fit(*arguments)

    path, fit = tmp_path / "robot.toml", curve.fit_tape
    path.write_text(STORED.read_text())
    (tmp_path / "tape.csv").write_text("px;cm\n100;20\n125;30\n137;40\n144;50\n150;70")
    monkeypatch.setattr(curve, "fit_tape", edit_then_fit)
    assert CliRunner().invoke(main, ["range", str(tmp_path / "tape.csv"), "--profile", str(path)]).exit_code == 0
    assert (load_profile(path).limits.kick_power, load_profile(path).range.tilt) == (0.4, None)


def test_another_resolution_or_crop_is_refused():
    profile = Profile().for_picture((640, 480), "camera", (0, 0, 3280, 2464)).for_picture((640, 480), "photo")
    with pytest.raises(InputError, match="calibrated at 640×480"):
        profile.for_picture((1280, 960), "photo")
    with pytest.raises(InputError, match="sensor crop"):
        profile.check_picture((640, 480), "camera", (1000, 752, 1280, 960))


def test_a_mirror_that_moved_far_needs_forward_and_range_again():
    profile = load_profile(STORED)
    x, y = profile.mirror.centre
    nudged, knocked = (replace(profile, mirror=replace(profile.mirror, centre=(x + by, y))) for by in (2, 20))
    assert nudged.missing_steps() == []
    assert [step.name for step in knocked.missing_steps()] == ["forward", "range"]
    assert Geometry(knocked).locate(300, 100)[1] is None
    assert [step.name for step in Profile(forward=Forward(0)).missing_steps()] == ["mirror", "colours", "range"]


def test_a_venue_is_found_in_any_letter_case():
    profile = replace(load_profile(STORED), venue="SPORTS HALL")
    assert profile.here.light.white_balance_k == 4000
    assert profile.with_here(light=None).venues.keys() == profile.venues.keys()


def test_the_manual_names_every_setting():
    manual = (Path(__file__).parents[2] / "docs/reference/profile.md").read_text(encoding="utf-8")
    tables = msgspec.json.schema(Profile)["$defs"].values()
    settings = {name for table in tables for name in table.get("properties", ())}
    assert [name for name in settings if f"`{name}`" not in manual and f"{name}]" not in manual] == []


@pytest.mark.parametrize("league", ROBOT_HEIGHTS)
def test_the_usual_heights_are_those_of_the_built_in_scenarios(league):
    scenario, heights = load_scenario(league), ROBOT_HEIGHTS[league]
    assert (heights.ball, heights.marker) == (scenario.ball.radius, scenario.camera.marker_height)


def test_saving_keeps_a_profile_private_and_spares_a_read_only_one(tmp_path):
    path = tmp_path / "robot.toml"
    save_profile(path, Profile(venue="first"))
    path.chmod(0o600)
    save_profile(path, Profile(venue="second"))
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        save_profile(path, Profile(venue="third"))
    assert [load_profile(each).venue for each in (previous_path(path), path)] == ["first", "second"]
