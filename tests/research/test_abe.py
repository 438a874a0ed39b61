import csv
import json

import numpy as np
import pytest
from click.testing import CliRunner

from tests.needs import need_module
from trainer.commands import main
from trainer.learners.gaussian.reinforce import GaussianLearner, GaussianSettings
from trainer.papers.abe.arm import PAPER_LEARNER
from trainer.papers.abe.experiment import defaults, summarise
from trainer.papers.abe.mujoco_soccer import MujocoSettings
from trainer.papers.abe.our_soccer import OurSoccer
from trainer.scenarios import load_scenario

STILL = np.zeros((2, 2, 3), np.float32)
APART = {"start.passer": {"x": [-1, -1], "y": [1, 1]}, "start.shooter": {"x": [-1, -1], "y": [-1, -1]}}


def two_worlds(shaping=True):
    return OurSoccer(load_scenario("abe", {**APART, "attempt.time_limit": 2}), 2, 3, shaping, seed=0)


def put_ball(soccer, x, y):
    soccer.worlds.batches[0].place_ball(x, y, lane=0)
    return soccer.step(STILL)


def touch(soccer, player):
    return put_ball(soccer, -0.7, 1 - 2 * player)


@pytest.mark.parametrize("shaping", [True, False])
def test_a_goal_counts_only_after_both_have_touched_and_only_at_the_right_end(shaping):
    soccer = two_worlds(shaping)
    for touchers, end, goal in [([0, 0, 1], 1, 1), ([1, 0], 1, 1), ([1, 1], 1, 0), ([1, 0], -1, 0), ([], 1, 0)]:
        for turn, player in enumerate(touchers):
            expected = np.zeros((2, 2))
            expected[player, 0] = shaping and player not in touchers[:turn]
            assert np.array_equal(touch(soccer, player).rewards, expected)
        step = put_ball(soccer, 2.2 * end, 0)
        assert step.rewards.tolist() == [[10 * goal, 0]] * 2
        assert (step.ended.tolist(), step.idle.tolist()) == ([True, False], [False, False])
        while not step.ended.all():
            step = touch(soccer, 0)
            assert step.idle.tolist() == [True, False]
            assert not step.rewards.any()
        touches = len(set(touchers))
        assert step.outcomes[0].tolist()[:4] == (touches, goal, 10 * goal, touches * shaping)
        assert step.outcomes[0]["seconds"] == pytest.approx(0.1 * len(touchers) + 1 / 30)
        assert step.outcomes[1].tolist() == (0, 0, 0, 0, 2)


def test_a_waiting_world_teaches_nothing():
    def learned(noise):
        soccer = two_worlds()
        put_ball(soccer, 2.2, 0)
        seen = soccer.observe
        soccer.observe = lambda: seen() + np.array([noise, 0], np.float32)[:, None]
        learner = GaussianLearner(soccer, GaussianSettings(batch_steps=100, trace=1), seed=0)
        assert len(learner.improve()) == 2
        return learner.agents[0].memory

    for plain, disturbed in zip(learned(0), learned(3), strict=True):
        assert np.array_equal(plain, disturbed)


def test_both_engines_default_to_the_papers_numbers():
    ours, theirs = defaults("omnipass"), defaults("mujoco")
    assert ours.episodes == theirs.episodes == 10_000
    for learner in (ours.learner, theirs.learner):
        assert (learner.policy_layers, learner.value_layers, learner.trace) == ((810, 220, 60), (810, 63, 5), 1)
    assert (theirs.learner, theirs.mujoco) == (PAPER_LEARNER, MujocoSettings())
    rewards, mujoco = ours.scenario.rewards, theirs.mujoco
    assert (rewards.goal, rewards.first_touch, ours.scenario.attempt.time_limit) == (10, 1, 30)
    assert (mujoco.goal_reward, mujoco.touch_reward, mujoco.time_limit) == (10, 1, 30)
    soccer = ours.make_worlds(0)
    assert soccer.shape.actions == 3
    assert not any(soccer.worlds.batches[0].state(lane).ball.x for lane in range(64))


def test_the_summary_of_a_run_worked_by_hand():
    miss = {"touches": 1, "goal": 0, "goal_reward": 0, "shaping_reward": 1}
    goal = {"touches": 2, "goal": 1, "goal_reward": 10, "shaping_reward": 2}
    summary = summarise([miss] * 37 + [goal] * 3)
    assert summary["episode"] == list(range(2, 41, 2))
    assert summary["total_reward"][-3:] == [1, 6.5, 12]
    assert (summary["goals"], summary["first_touches"], summary["final_goal_rate"]) == (3, 43, 0.75)


def reproduce(folder, *options):
    return CliRunner().invoke(main, ["reproduce", "abe", "--out", str(folder), "--processes", "1", *options])


@pytest.mark.parametrize(
    ("options", "episodes"),
    [(["--set", "learner.policy_layers=[16]"], 50), (["--engine", "mujoco", "--set", "mujoco.time_limit=1"], 2)],
)
def test_the_command_writes_both_arms(tmp_path, options, episodes):
    if "mujoco" in options:
        need_module("dm_control")
    result = reproduce(tmp_path, "--episodes", str(episodes), "--seeds", "1", "--json", *options)
    assert result.exit_code == 0, result.output
    assert [json.loads(line)["settings"]["shaping"] for line in result.stdout.splitlines()] == [True, False]
    assert "not comparable" in result.stderr
    assert (tmp_path / "abe.png").read_bytes().startswith(b"\x89PNG")
    with (tmp_path / "results.csv").open() as file:
        assert [row["episodes"] for row in csv.DictReader(file)] == [str(episodes)] * 2
    with (tmp_path / "curves.csv").open() as file:
        for row in csv.DictReader(file):
            assert float(row["shaping_reward"]) == float(row["touches"]) * (row["shaping"] == "True")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "mujoco.length=20"], "unknown setting `mujoco`"),
        (["--set", "scenario.field.goal_width=9"], "no wider than the field"),
        (["--set", "scenario.rewards.collision=-1"], "nothing but goals and first touches"),
        (["--minutes", "nan"], "finite"),
        (["--set", "episodes=0"], "episodes"),
        (["--set", "scenario.learners.gaussian.policy_rate=0.1"], "would change nothing"),
    ],
)
def test_bad_settings_are_refused_before_any_run(tmp_path, options, cause):
    result = reproduce(tmp_path / "out", *options)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not (tmp_path / "out").exists()
