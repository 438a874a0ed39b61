"""A team's own Python on the robot."""

import json
import time
from contextlib import closing
from dataclasses import replace as changed
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from firmware_protocol.messages import STOP, Button
from onboard.brain.match.models import layer_shapes
from onboard.brain.match.settings import MatchBrain
from onboard.brain.policy import MatchPolicy
from onboard.cameras.frames import CameraFault
from onboard.commands import main
from onboard.logs.folder import newest_log
from onboard.logs.mcap_file import McapFile
from onboard.logs.reader import LogReader
from onboard.logs.replay import replay
from onboard.logs.writer import MatchLog
from onboard.match.controls.referees import ButtonReferee
from onboard.match.deadline import STEP_SECONDS
from onboard.match.launch.readiness import readiness
from onboard.match.pilot import Pilot
from onboard.match.settings import RunOptions
from onboard.players.teams import open_team
from onboard.profile import Profile
from tests.match.drawn import draw, write_robot
from tests.match.rig import Rig, flags, make_profile, wait_until

STRATEGY = """import time
from pathlib import Path
from onboard.players import Drive

Path(__file__).with_suffix(".ran").touch()

class Strategy:
    def __init__(self, setup):
        self.setup, self.steps = setup, 0

    def step(self, view):
        self.steps += 1
        if view.held:
            {when_held}
        return Drive(forward=0.2, turn=self.setup.number + self.steps / 1000)
"""
FAULTY_LINE = "mine.py, line 14"
PICTURE = {"ball": (0, 0.3), "yellow": (0, 1.2), "blue": (180, 1.2)}


def strategy(folder, when_held="pass"):
    (folder / "mine.py").write_text(STRATEGY.format(when_held=when_held))
    return folder / "mine.py"


def hold(rig, held):
    rig.emulator.status = rig.emulator.status._replace(ball_held=held)


def onboard(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def match_policy():
    brain = MatchBrain(hidden=(8,))
    weights = np.random.default_rng(0).normal(size=sum(rows * columns for rows, columns in layer_shapes(brain)))
    return MatchPolicy(brain, weights.astype(np.float32), {"robot": {"speed": 1.5, "turn_rate": 6.0}})


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("view.mate.range", f"{FAULTY_LINE}: AttributeError"),
        ("raise SystemExit", FAULTY_LINE),
        ("return Drive(forward=float('nan'))", "finite number"),
        ("return None", "not a Drive"),
    ],
)
def test_a_fault_stops_the_robot_for_a_second_and_then_it_starts_anew(tmp_path, line, words):
    with Rig(policy=open_team(strategy(tmp_path, line))) as rig:
        rig.run_until_moving()
        hold(rig, True)
        ticks = rig.run(1)
        hold(rig, False)
        ticks += rig.run(28)
        assert {(tick.situation.stop, tick.command) for tick in ticks} == {("strategy_error", STOP)}
        assert words in ticks[0].detail
        assert next(tick for tick in rig.run(5) if not tick.situation.stop).command.turn == 1


@pytest.mark.parametrize("line", ["time.sleep(1.5)", "while True: self.steps += 1"])
def test_a_step_that_does_not_return_stops_the_robot_and_never_holds_up_the_loop(tmp_path, line):
    with Rig(policy=open_team(strategy(tmp_path, line)), step_seconds=10 * STEP_SECONDS) as rig:
        rig.run_until_moving()
        hold(rig, True)
        first, second = rig.run(2)
        hold(rig, False)
        assert (first.situation.stop, second.situation.stop, second.command) == ("strategy_slow",) * 2 + (STOP,)
        assert FAULTY_LINE in first.detail and line in first.detail
        again = wait_until(lambda: time.sleep(0.05) or (not (tick := rig.match.tick()).situation.stop and tick))
        assert again.command.turn == 1


def test_a_missed_frame_keeps_the_memory_but_a_long_gap_or_the_referee_wipes_it(tmp_path):
    def steps_after(name, value, ticks):
        usual = getattr(rig, name)
        setattr(rig, name, value)
        assert {tick.command for tick in rig.run(ticks)} == {STOP}
        setattr(rig, name, usual)
        return rig.run(1)[0].command.turn

    with Rig(ButtonReferee(), policy=open_team(strategy(tmp_path))) as rig:
        rig.run(5)
        steps = rig.press(Button.PLAY)[-1].command.turn
        assert steps_after("age", 0.2, 1) == steps + 1
        assert steps_after("camera_fault", CameraFault("none"), 1) == steps + 2
        assert rig.match.pilot.view().playing_s > (steps + 2) / 30
        assert steps_after("age", 0.2, 10) == 1
        rig.run(20)
        rig.press(Button.PLAY)
        assert rig.match.pilot.view() is None
        assert rig.press(Button.PLAY)[-1].command.turn == steps


def test_a_strategy_gets_its_robot_from_the_profile_and_the_guard_holds_it(tmp_path):
    profile = make_profile("[robot]\nradius_m = 0.11\ndrive = 'Differential'\n[limits]\nspeed_m_s = 0.7")
    with Rig(policy=open_team(strategy(tmp_path)), profile=profile, check_field=False) as rig:
        setup = rig.match.pilot.controller.setup
        assert (setup.radius, setup.sideways, setup.speed, setup.length) == (0.11, False, 0.7, 2.19)
        rig.image = draw(yellow=(0, 0.2), blue=(180, 2.1))
        assert rig.run(3)[-1].situation.stop is None
        assert rig.run(1)[0].command.forward < 0


def test_each_robot_takes_its_own_parts_from_the_policy():
    policy = match_policy()
    policy.scenario.update(robot={"drive": "omni"}, second={"robot": {"drive": "differential"}})
    assert [Pilot(policy, number, Profile()).controller.setup.sideways for number in (0, 1)] == [True, False]


def test_a_match_policy_plans_with_the_profiles_speed_and_the_belief_knows_what_was_sent():
    profile = make_profile("[limits]\nspeed_m_s = 0.25")
    with Rig(policy=match_policy(), profile=profile) as rig:
        assert rig.match.pilot.controller.setup[1:3] == (0.25, 3.0)
    with Rig(profile=make_profile("[limits]\nspeed_m_s = 0.01")) as rig:
        rig.run_until_moving()
        tick = rig.match.tick()
        assert tick.decision.motion.forward > tick.command.forward
        assert rig.match.pilot.controller.belief.sent.forward == pytest.approx(tick.command.forward / 1000)


@pytest.mark.parametrize("team", [match_policy(), open_team("striker-keeper")], ids=["match policy", "script"])
def test_a_log_replays_by_itself_to_the_same_commands(team, tmp_path):
    with closing(MatchLog(tmp_path, team, make_profile(), 0)) as log, Rig(log=log, policy=team) as rig:
        rig.image = draw(**PICTURE)
        ticks = rig.run(20)
        rig.age = 0.2
        ticks += rig.run(1)
        rig.age = 0.03
        ticks += rig.run(10)
    reader = LogReader(log.path)
    again = list(replay(reader.entries(), reader.pilot()))
    assert [each.command for each in again] == [tick.command for tick in ticks]
    assert any(tick.command.forward for tick in ticks)
    assert again[-1].view == rig.match.pilot.view()


def test_one_file_runs_through_every_command_and_a_log_never_runs_it(tmp_path):
    options = write_robot(tmp_path, [draw(**PICTURE)] * 10, extra='[run]\npolicy = "mine.py:Strategy"\nrole = 1')
    options, mine = options | {"policy": None, "role": None}, strategy(tmp_path)
    assert "mine.py:Strategy was tried in" in onboard("doctor", *flags(options)).output
    bench = onboard("bench", options["camera"], "--profile", options["profile"], "--policy", mine, "--ticks", 3)
    assert bench.exit_code == 0
    assert json.loads(onboard("run", *flags(options), "--json").stdout)["frames_played"] > 0
    reader = LogReader(newest_log(tmp_path / "logs"))
    assert all(entry.tick.stop or entry.tick.command.turn > 1000 for entry in reader.entries())

    mine.with_suffix(".ran").unlink()
    with (tmp_path / "forged.mcap").open("wb") as stream:
        forged = McapFile(stream, reader.header._replace(script=str(mine)))
        for entry in reader.entries():
            forged.add(*entry)
        forged.finish()
    for log in (reader.path, tmp_path / "forged.mcap"):
        refused = onboard("replay", log)
        assert (refused.exit_code, "--policy FILE.py" in refused.output) == (1, True)
    assert onboard("replay", reader.path, "--replay", tmp_path / "match.html").exit_code == 0
    assert (tmp_path / "match.html").stat().st_size
    readiness(replace(make_profile(), run=RunOptions(policy=str(mine))), options["profile"])
    assert not mine.with_suffix(".ran").exists()
    same = onboard("replay", reader.path, "--policy", mine)
    assert (same.exit_code, "identical" in same.output, "Another version" in same.output) == (0, True, False)


def bench(folder, picture, each_step):
    options = write_robot(folder, [picture])
    (mine := folder / "mine.py").write_text(STRATEGY.replace("self.steps += 1", each_step).format(when_held="pass"))
    return onboard("bench", options["camera"], "--profile", options["profile"], "--policy", mine, "--ticks", 3)


def test_bench_runs_the_strategy_even_on_photos_that_are_not_of_the_field(tmp_path):
    result = bench(tmp_path, np.full_like(draw(), 90), "1 / 0")
    assert (result.exit_code, "ZeroDivisionError" in result.output) == (1, True)


def test_bench_does_not_blame_the_camera_for_a_slow_strategy(tmp_path):
    output = bench(tmp_path, draw(**PICTURE), f"time.sleep({2 * STEP_SECONDS})").output
    assert "Make `step` quicker" in output and "camera.resolution" not in output


def test_what_a_strategy_prints_stays_out_of_the_json(tmp_path):
    options = write_robot(tmp_path, [draw(**PICTURE)] * 3)
    (mine := strategy(tmp_path)).write_text(mine.read_text() + "print('hello')")
    result = onboard("run", *flags(options | {"policy": mine}), "--json")
    assert (json.loads(result.stdout)["frames"], "hello" in result.stderr) == (3, True)
    findings = onboard("doctor", *flags(options | {"policy": mine}), "--json").stdout.splitlines()
    assert all(json.loads(finding)["check"] for finding in findings)


def test_doctor_finds_a_fault_that_only_a_rare_situation_shows(tmp_path):
    result = onboard("doctor", "--policy", strategy(tmp_path, "view.opponents[0]"))
    assert (result.exit_code, f"{FAULTY_LINE}: IndexError" in result.output) == (1, True)


def test_a_script_is_named_in_the_profile_and_needs_no_band(tmp_path):
    options = write_robot(tmp_path, [draw(**PICTURE)] * 5, extra='[run]\npolicy = "Dribblers"')
    options["profile"].write_text(options["profile"].read_text().replace('marker = ["#e632c8"]', ""))
    given = flags(options | {"policy": None, "role": 0})
    assert [onboard(command, *given).exit_code for command in ("doctor", "run")] == [0, 0]
    assert onboard("replay", tmp_path / "logs").exit_code == 0


def test_a_match_policy_that_failed_to_learn_is_refused():
    policy = changed(match_policy(), score={"failed": 1.0})
    assert [readiness(make_profile(), Path("r.toml"), policy=p).may_drive for p in (match_policy(), policy)] == [1, 0]


def test_replay_says_that_the_first_release_recorded_its_log():
    result = onboard("replay", Path(__file__).parents[1] / "fixtures" / "log-1.mcap")
    assert "143 ticks" in result.output
    assert "Another version of omnipass recorded this log: 0.1.0," in result.output
