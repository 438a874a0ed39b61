import numpy as np
import pytest

from tests.needs import need_module
from trainer.environment.batched import Worlds
from trainer.scenarios import load_scenario

SHORT = load_scenario("junior-match", {"match.half_s": 1})


def always(worlds, *names):
    return np.array([[worlds.action_names.index(name)] * worlds.worlds for name in names])


ATTACK, REST = "fetch the ball, face the ball, shoot when aimed", "stop, face the ball, carry gently"


@pytest.mark.parametrize("options", [{}, {"continuous": True, "hold": 3, "against": "chasers"}])
def test_pettingzoo_accepts_a_match(options):
    need_module("pettingzoo")
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    from trainer.environment.parallel import parallel_env

    parallel_api_test(parallel_env(SHORT, **options), 100)
    parallel_seed_test(lambda: parallel_env(SHORT, **options))


@pytest.mark.parametrize("training", [False, True])
def test_rewards_add_up_to_the_referees_score(training):
    scenario = load_scenario("junior-match", {"match.half_s": 15, "match.restart_s": 0, "training.episode_s": 5})
    worlds, earned, goals = Worlds(scenario, 70, hold=4, training=training), np.zeros((4, 70)), []
    while len(goals) < 70:
        step = worlds.step(always(worlds, ATTACK, ATTACK, ATTACK, REST))
        earned += step.rewards
        for world, outcome in zip(np.flatnonzero(step.terminated | step.truncated), step.outcomes, strict=True):
            home, away = outcome["goals"]
            assert earned[:, world].tolist() == [home - away] * 2 + [away - home] * 2
            assert step.terminated[world] == (training and home + away > 0)
            earned[:, world] = 0
            goals.append((home, away))
    assert np.sum(goals, axis=0).min() > 0


def test_a_script_plays_the_away_team():
    worlds = Worlds("junior-match", 16, hold=10, against="chasers")
    assert worlds.observations.shape == (2, 16, len(worlds.observation_names))
    assert sum(worlds.step(always(worlds, REST, REST)).rewards.sum() for _ in range(90)) < -32


def test_motions_are_mirrored_as_observations_are():
    worlds = Worlds("junior-match", 64, continuous=True, hold=3)
    worlds.batches[0].place_robot(0, -0.4, 0, np.resize([1.5, 1.5, -1.5, -1.5], 64))
    worlds.batches[0].place_ball(0.1, np.resize([-0.3, 0.3], 64))
    actions = np.zeros((4, 64, len(worlds.action_names)))
    for _ in range(20):
        facing = worlds.step(actions).observations[0, :, worlds.observation_names.index("facing")]
        actions[0, :, worlds.action_names.index("turn")] = 0.5 * facing
    robots = [(state.robots[0], state.ball) for state in map(worlds.batches[0].state, range(64))]
    assert np.median([abs(np.arctan2(b.y - r.y, b.x - r.x) - r.heading) for r, b in robots]) < 0.15


@pytest.mark.parametrize(("autoreset", "ends"), [("same_step", [8, 17]), ("next_step", [8, 18])])
def test_matches_restart_even_when_they_end_inside_a_hold(autoreset, ends):
    worlds = Worlds(SHORT, 70, continuous=True, hold=7, autoreset=autoreset)
    steps = [worlds.step(np.zeros((4, 70, len(worlds.action_names)))) for _ in range(20)]
    assert [number for number, step in enumerate(steps) if step.truncated.any()] == ends
    assert len(set(np.concatenate([step.outcomes for step in steps])["episode"])) == 140
