"""A robot plays only a policy that was trained for its parts."""

from dataclasses import replace as changed
from pathlib import Path

import pytest
from msgspec.structs import replace

from firmware_protocol.emulator import Emulator
from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.policy import Policy, load_policy, save_policy
from onboard.brain.settings import ROLES, Action, Brain, StateSpace
from onboard.match.equipment import build_of
from onboard.profile import load_profile
from onboard.radio.settings import RadioSettings
from onboard.support.errors import InputError
from onboard.support.settings import merged
from tests.match.drawn import GRID, PROFILE, draw, write_robot
from tests.match.rig import flags, make_profile, onboard
from tests.match.test_readiness import recoloured, refusals
from tests.shows.policies import match_policy
from tests.trained import released

JUNIOR = load_policy(released("junior"))
MATCH = match_policy()
RADIO = RadioSettings(udp="127.0.0.1")
CURVE = "infrared = [[9000, 0.2], [1000, 1.0]]"


def trained_for(policy, **tables):
    return changed(policy, scenario=merged(policy.scenario, tables))


def robot(*lines, radio=RADIO):
    return replace(make_profile("\n".join(["[robot]", *lines])), radio=radio)


@pytest.mark.parametrize(
    ("part", "tables", "words"),
    [
        ("drive = 'Differential'", {"robot": {"drive": "differential"}}, "omni wheels, and this one has a diff"),
        ("dribbler = false", {"dribbler": {"catch_speed": 0}}, "had a dribbler, and this one has none"),
        ("catch_speed_m_s = 0", {"dribbler": {"catch_speed": 0}}, "had a dribbler, and this one has none"),
        ("kicker = false", {"kicker": {"speed": 0}}, "had a kicker, and this one has none"),
        ("kick_powers = 3", {"kicker": {"powers": 3}}, "had one power, and this one has 3 powers"),
        (f"infrared_ball = true\n{CURVE}", {"ball": {"infrared": True}}, "by camera, and this one finds it by infra"),
    ],
)
def test_a_part_that_differs_is_refused_until_the_policy_is_trained_for_it(part, tables, words):
    (refusal,) = refusals(robot(part), MATCH)
    assert words in refusal
    assert refusals(robot(part), trained_for(MATCH, **tables)) == []


def test_parts_that_the_policy_lacked_are_refused_too_in_one_message():
    policy = trained_for(MATCH, kicker={"speed": 0}, dribbler={"catch_speed": 0}, radio={"rate": 0})
    (refusal,) = refusals(robot("kicker = true", "dribbler = true"), trained_for(policy, ball={"infrared": True}))
    assert all(words in refusal for words in ("no kicker", "no dribbler", "no radio", "by infrared"))
    assert refusals(robot(radio=None), policy) == []


def test_each_role_is_held_to_its_own_robot():
    policy, profile = trained_for(MATCH, second={"kicker": {"speed": 0}}), robot("kicker = false")
    assert "in role 0" in refusals(profile, policy, role="0")[0]
    assert refusals(profile, policy, role="1") == refusals(profile, policy) == []
    assert "in role 1" in refusals(robot("kicker = true"), policy, role="shooter")[0]


@pytest.mark.parametrize(("powers", "refused"), [(0, False), (1, True), (2, False), (3, True), (4, False)])
def test_a_table_needs_only_the_kick_powers_that_it_uses(powers, refused):
    assert bool(refusals(robot(f"kick_powers = {powers}"), JUNIOR)) == refused


def test_a_released_profile_states_no_parts_and_so_plays_any_drive_kicker_or_dribbler():
    profile = load_profile(Path(__file__).parents[1] / "fixtures" / "profile-1.toml")
    other = trained_for(JUNIOR, robot={"drive": "differential"}, dribbler={"catch_speed": 0}, kicker={"speed": 0})
    assert refusals(profile, JUNIOR, referee="button") == refusals(profile, other, referee="button") == []


def test_only_a_team_of_two_needs_its_radio_and_band():
    bare = recoloured(marker=())
    assert "had a radio" in refusals(bare, MATCH)[0]
    assert "marker" in refusals(bare, JUNIOR)[0]
    assert refusals(bare, MATCH, alone=True) == []
    assert refusals(bare, trained_for(MATCH, match={"home_robots": 1})) == []
    assert refusals(bare, trained_for(JUNIOR, training={"alone": 1})) == []


def test_a_strategy_is_told_of_missing_parts():
    setup = build_of(robot("kicker = false", "dribbler = false", "drive = 'differential'")).setup
    assert (setup.kick_speed, setup.catch_speed, setup.sideways) == (0, 0, False)
    with pytest.raises(InputError, match="there is none"):
        robot("dribbler = true", "catch_speed_m_s = 0")


def chaser(**scenario):
    chase = Action("chase", forward=0.5, toward="ball")
    brain = Brain(StateSpace(GRID, GRID, GRID), (chase, Action("wait")))
    return Policy(brain, dict.fromkeys(ROLES, bytes(brain.state.size * ROWS_A_STATE)), scenario)


@pytest.mark.parametrize("ball_colour", ["", 'ball = ["#ff6400"]'])
def test_a_lone_infrared_robot_chases_what_its_board_senses_with_no_ball_colour_band_or_radio(ball_colour, tmp_path):
    options = write_robot(tmp_path, [draw(yellow=(0, 1.2), blue=(180, 1.2), ball=(0, 0.3))] * 20)
    text = PROFILE.replace('ball = ["#ff6400"]', ball_colour).replace('marker = ["#e632c8"]', "")
    options["profile"].write_text(f"{text}[robot]\ninfrared_ball = true\n")
    save_policy(options["policy"], chaser(ball={"infrared": True}, training={"alone": 1}))
    with Emulator() as board:
        board.status = board.status._replace(ir_bearing=1571, ir_strength=7000)
        given = flags(options | {"port": board.start().port})
        if not ball_colour:
            said = onboard("doctor", *given).stdout
            assert "cannot tell how far away" in said and "infrared ball of strength 7000" in said
        options["profile"].write_text(f"{options['profile'].read_text()}{CURVE}")
        for command in ("run",) if ball_colour else ("doctor", "run"):
            result = onboard(command, *given)
            assert result.returncode == 0, result.stdout + result.stderr
    driven = {(round(command.forward, -1), round(command.left, -1)) for command in board.commands}
    assert driven - {(0, 0)} == {(0, 500)}


def test_a_robot_with_other_parts_never_gets_a_command(tmp_path):
    options = write_robot(tmp_path, [draw(ball=(0, 0.3))], extra="[robot]\ndribbler = false")
    save_policy(options["policy"], chaser(dribbler={"catch_speed": 2.2}))
    with Emulator() as board:
        result = onboard("run", *flags(options | {"port": board.start().port}))
    assert (result.returncode, board.command_count) == (1, 0)
    assert "trainer init --without dribbler" in result.stderr


def test_doctor_names_a_missing_role_and_attack(tmp_path):
    options = write_robot(tmp_path, [draw()]) | {"role": None, "attack": None}
    said = onboard("doctor", *flags(options)).stdout
    assert all(f"{name:<8} not given, and `onboard run` needs it" in said for name in ("role", "attack"))
