"""What may drive a real port. `onboard run` and `onboard doctor` must agree."""

import os
from dataclasses import replace as changed
from pathlib import Path

import pytest
from msgspec.structs import replace

from firmware_protocol.emulator import Emulator
from firmware_protocol.messages import STOP
from onboard.brain.policy import load_policy, save_policy
from onboard.commands import doctor, run
from onboard.field import FIELDS
from onboard.match.launch.options import launch_of
from onboard.match.launch.readiness import readiness
from onboard.match.launch.session import ends_for
from onboard.match.settings import RunOptions
from onboard.profile import load_profile
from onboard.vision.geometry_settings import ROBOT_HEIGHTS, Range
from tests.match.drawn import draw, make_policy, write_robot
from tests.match.rig import flags, make_profile, onboard
from tests.trained import trained

PATH = Path("robot.toml")


def refusals(profile, policy=None, **given):
    ready = readiness(profile, PATH, launch_of(profile.run, PATH, given), policy)
    assert ready.may_drive == (not ready.blocking)
    return [f"{problem.part}: {problem.found}" for problem in ready.blocking]


def recoloured(**shades):
    profile = make_profile()
    return profile.with_here(colours=replace(profile.here.colours, **shades))


@pytest.mark.parametrize("thing", ["ball", "yellow", "blue", "marker"])
def test_every_colour_is_needed_except_the_marker_when_alone(thing):
    (refusal,) = refusals(recoloured(**{thing: ()}))
    assert refusal.startswith("colours") and thing in refusal
    assert bool(refusals(recoloured(**{thing: ()}), alone=True)) == (thing != "marker")


@pytest.mark.parametrize("policy", [None, load_policy(trained("junior"))], ids=["no policy", "junior"])
def test_a_short_tape_is_refused(policy):
    (refusal,) = refusals(replace(make_profile(), range=Range((40, 200), (0.1, 0.8))), policy)
    assert refusal.startswith("range") and "0.8 m" in refusal


def test_swapped_goal_colours_are_refused():
    colours = make_profile().here.colours
    (refusal,) = refusals(recoloured(yellow=colours.blue, blue=colours.yellow))
    assert "swapped" in refusal


@pytest.mark.parametrize(
    ("score", "refused"),
    [
        ({"goal_rate": 0.0}, True),
        ({"goal_rate": 0.49, "failed": 0.0}, True),
        ({"win_rate": 0.1, "failed": 1.0}, True),
        ({"win_rate": 0.4, "failed": 0.0}, False),
        ({"goal_rate": 0.5}, False),
    ],
)
def test_a_policy_that_failed_to_learn_is_refused(score, refused):
    assert bool(refusals(make_profile(), changed(make_policy(), score=score))) == refused


@pytest.mark.parametrize(
    ("heights", "metres", "field", "suits"),
    [
        ("junior", (0.1, 2.5), None, "junior"),
        ("midsize", (0.35, 6), None, "midsize"),
        ("midsize", (0.35, 2.5), None, None),
        ("junior", (0.35, 6), None, "midsize"),  # A large robot that never set its heights.
        ("junior", (0.1, 6), None, "junior"),  # A small robot that was taped in a long hall.
        ("junior", (0.35, 6), "junior", "junior"),
        ("junior", (0.1, 2.5), replace(FIELDS["junior"], length=1.83, width=1.22), None),
    ],
)
def test_a_policy_suits_only_its_own_league(heights, metres, field, suits):
    profile = replace(make_profile(), heights=ROBOT_HEIGHTS[heights], range=Range((40, 200), metres), field=field)
    for league in ("junior", "midsize"):
        assert (not refusals(profile, load_policy(trained(league)))) == (league == suits)


@pytest.mark.parametrize(
    ("given", "service", "refused"),
    [
        ({}, False, True),
        ({}, True, True),
        ({"referee": "None"}, False, False),
        ({"referee": "none", "wheels_up": True}, True, True),
        ({"wheels_up": True}, False, False),
        ({"referee": "button"}, True, False),
        ({"port": "emulator"}, True, False),
    ],
)
def test_only_a_person_can_start_a_real_robot_with_no_referee(given, service, refused, monkeypatch, tmp_path):
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path) if service else "")
    profile = replace(make_profile(), run=RunOptions(camera="pi", port="auto", referee="none"))
    assert bool(refusals(profile, **given)) == refused


def test_the_profile_in_the_manual_may_drive():
    profile = load_profile(Path(__file__).parents[2] / "examples" / "robot.toml")
    assert refusals(profile, load_policy(trained("junior"))) == []


@pytest.mark.parametrize("fault", ["recording", "failed policy", "service"])
def test_run_and_doctor_both_refuse_and_no_wheel_turns(fault, tmp_path):
    options = write_robot(tmp_path, [draw(ball=(0, 0.3))])
    if fault == "failed policy":
        save_policy(options["policy"], changed(make_policy(), score={"goal_rate": 0.0}))
    words = {"recording": "--wheels-up", "failed policy": "failed to learn", "service": "at every boot"}[fault]
    environment = os.environ | {"RUNTIME_DIRECTORY": str(tmp_path) if fault == "service" else ""}
    with Emulator() as board:
        given = flags(options | {"port": board.start().port, "wheels-up": fault != "recording"})
        for command in ("run", "doctor"):
            result = onboard(command, *given, env=environment)
            assert (result.returncode, words in result.stdout + result.stderr) == (1, True)
    assert board.command_count == 0


def test_a_stored_attack_is_no_answer_in_a_real_match_but_a_typed_one_is(tmp_path):
    options = write_robot(tmp_path, [draw(ball=(0, 0.3))] * 5, extra='[run]\nattack = "yellow"')
    for attack in (None, "blue"):
        with Emulator() as board:
            real = {"port": board.start().port, "wheels-up": True, "referee": "button", "attack": attack}
            said = onboard("run", *flags(options | real)).stderr
        assert ("press its goal button" in said, "will attack blue" in said) == (not attack, bool(attack))
        assert set(board.commands) == {STOP}


@pytest.mark.parametrize(("kept", "known"), [("blue", True), ("", False)])
def test_the_service_trusts_only_the_end_that_it_kept_through_a_crash(kept, known, monkeypatch, tmp_path):
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    (tmp_path / "attack").write_text(kept)
    ends = ends_for(launch_of(RunOptions(port="auto", referee="pin:17"), PATH, {"attack": "yellow"}))
    assert (ends.known, ends.attack == "blue") == (known, known)


def test_doctor_does_not_pass_a_serial_referee_that_it_has_not_heard(module):
    assert "warn  referee" in onboard("doctor", "--referee", module.path).stdout


def test_doctor_takes_every_option_of_run():
    assert [option.opts for option in doctor.command.params] == [option.opts for option in run.command.params]


def test_doctor_names_the_colours_when_the_robot_would_stop_for_seeing_no_field(tmp_path):
    result = onboard("doctor", *flags(write_robot(tmp_path, [draw() * 0 + 90])))
    assert "warn  field    the robot sees no carpet and no goal" in result.stdout
    assert "teach the colours again" in result.stdout
