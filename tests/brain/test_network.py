from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace as replace_setting

from onboard.brain.controller import Controller
from onboard.brain.network.settings import NetworkBrain
from onboard.brain.policy import NetworkPolicy, decode_policy, encode_policy, load_policy
from onboard.brain.signals import Motion, Polar, Senses
from onboard.players.teams import as_team
from onboard.support.errors import InputError
from tests.trained import trained
from trainer.commands import main
from trainer.evaluation import evaluate
from trainer.scenarios import as_table, load_scenario
from trainer.workers import Workers
from trainer.world.batch import Phases
from trainer.world.teams import drill_for

JUNIOR = trained("junior-network")
LANES = 4


def untrained(name):
    scenario = load_scenario(name)
    brain = NetworkBrain((16,), 0.2, 0.8, scenario.limits)
    count = sum(rows * columns for rows, columns in brain.shapes)
    weights = np.random.default_rng(0).normal(0, 0.4, (2, count)).astype(np.float32)
    return NetworkPolicy(brain, weights, as_table(scenario), "gaussian", 7, {"goal_rate": 0.5})


@pytest.mark.parametrize(("name", "fps"), [("junior", 30), ("junior", 50), ("midsize", 30)])
def test_the_robot_and_the_trainer_agree_on_every_tick(name, fps):
    policy = load_policy(JUNIOR) if name == "junior" else untrained(name)
    batch = drill_for(as_team(policy), load_scenario(name, {"camera.fps": fps, "attempt.time_limit": 5}), seed=3)
    batch.schedule(0, lanes=LANES)
    robots = {(number, lane): Controller(policy, number) for number in range(2) for lane in range(LANES)}
    motions, resets = set(), 0
    for _ in range(9 * fps):
        batch.tick(Phases(kick_off=True, look=True))
        batch.drivers[0]()
        batch.tick(Phases(guard=True))
        for (number, lane), robot in robots.items():
            if batch.state(lane).tick == 0:  # Each episode has new robots.
                robot = robots[number, lane] = Controller(policy, number)
                resets += 1
            motion = robot.step(batch.senses(number, lane), batch.elapsed_ms(lane)).motion
            assert motion == batch.motion(number, lane)
            motions.add(motion)
        batch.tick(Phases(move=True))
    assert resets >= 2 * len(robots)
    assert len(motions) > 200
    assert any(motion.kick if name == "junior" else motion.auto_kick for motion in motions)


def test_a_robot_that_sees_nothing_stands_still():
    robot = Controller(untrained("midsize"), "passer")
    assert robot.step(Senses(), 33).motion == Motion()
    assert robot.step(Senses(ball=Polar(100, 900)), 33).motion != Motion()
    *_, last = (robot.step(Senses(), 33).motion for _ in range(20))
    assert last == Motion()


def test_the_file_keeps_every_number():
    policy = untrained("junior")
    again = decode_policy(encode_policy(policy), "team.msgpack")
    assert np.array_equal(again.weights, policy.weights)
    assert (again.brain, again.method, again.seed, again.score) == (policy.brain, "gaussian", 7, policy.score)


def test_a_file_with_too_few_or_broken_weights_is_refused():
    policy = untrained("junior")
    wider = replace(policy, brain=replace_setting(policy.brain, hidden=(17,)))
    for broken in (wider, replace(policy, weights=policy.weights * np.nan)):
        with pytest.raises(InputError, match="weight"):
            decode_policy(encode_policy(broken), "team.msgpack")


def test_a_stored_network_still_scores_and_threads_change_nothing():
    one, two = (evaluate(load_policy(JUNIOR), episodes=500, workers=Workers(threads)) for threads in (1, 2))
    assert one == two
    assert one.goal_rate > 0.85


def test_show_draws_a_network_and_has_no_rules_to_list(tmp_path):
    shown = CliRunner().invoke(main, ["show", str(JUNIOR), "--out", str(tmp_path / "paths.png")])
    assert shown.exit_code == 0
    assert "plays a network" in shown.output
    assert (tmp_path / "paths.png").read_bytes().startswith(b"\x89PNG")
    listed = CliRunner().invoke(main, ["show", str(JUNIOR), "--json"])
    assert listed.exit_code == 1
    assert "no states or rules" in listed.output
