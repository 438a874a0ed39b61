import copy
import pickle

import numpy as np
import pytest

from tests.needs import need_module
from trainer.environment.batched import Worlds
from trainer.scenarios import load_scenario

SHORT = load_scenario("junior-match", {"match.half_s": 1})


def always(worlds, *names):
    return np.array([[worlds.action_names.index(name)] * worlds.worlds for name in names])


ATTACK, REST = "fetch the ball, face the opening, shoot when aimed", "stop, face the opening, carry gently"


@pytest.mark.parametrize("options", [{}, {"continuous": True, "hold": 3, "against": "chasers"}])
def test_pettingzoo_accepts_a_match(options):
    need_module("pettingzoo")
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    from trainer.environment.parallel import parallel_env

    parallel_api_test(pickle.loads(pickle.dumps(parallel_env(SHORT, **options))), 100)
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


def test_a_staged_start_shows_in_the_true_state_and_its_events_are_counted():
    worlds, xs = Worlds("junior-match", 70, hold=3), np.linspace(0.3, 0.5, 70)
    away = {"away_0": (-0.5, 0.5), "away_1": (-0.5, -0.5), "home_1": (-0.2, 0.5)}
    worlds.reset(options={"start": {"ball": (xs + 0.12, 0), "home_0": (xs, 0, 0), **away}})
    truth = dict(zip(worlds.state_names, worlds.true_state().T, strict=True))
    assert (truth["home_0_x"], truth["ball_x"]) == (pytest.approx(xs), pytest.approx(xs + 0.12))
    kicks = goals = 0
    for _ in range(20):
        worlds.step(always(worlds, ATTACK, REST, REST, REST))
        kicks, goals = kicks + worlds.events["kicks"], goals + worlds.events["goals"]
    assert kicks[0].mean() > 0.9 and goals[0].mean() > 0.9
    assert not goals[1].any()


@pytest.mark.parametrize("start", [{"bal": (0, 0)}, {"ball": (9, 0)}, {"home_0": (0,)}, {"ball": (0, 0, np.nan)}])
def test_an_impossible_start_is_refused(start):
    with pytest.raises(ValueError, match="start"):
        Worlds(SHORT, 1).reset(options={"start": start})


@pytest.mark.parametrize("name", ["junior", "junior-match"])
def test_the_guard_can_be_switched_off(name):
    def out_of_bounds(guard):
        worlds = Worlds(name, 16, continuous=True, hold=90, guard=guard)
        start = {worlds.robots[0]: (-0.4, -0.4, -np.pi / 2)}
        worlds.reset(options={"start": start})
        actions = np.zeros((len(worlds.robots), 16, len(worlds.action_names)))
        actions[0, :, 0] = 1
        step = worlds.step(actions)
        return step.terminated.sum() if name == "junior" else worlds.events["sent_off"][0].sum()

    assert out_of_bounds(guard=True) <= 1 < 16 == out_of_bounds(guard=False)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
@pytest.mark.parametrize("scenario", [load_scenario("junior", {"attempt.time_limit": 2}), SHORT])
def test_a_copy_plays_on_like_the_original(scenario, duplicate):
    need_module("gymnasium")
    worlds = Worlds(scenario, 70, seed=3, hold=5)
    (space := worlds.action_space).seed(0)
    for _ in range(5):
        worlds.step(space.sample())
    twin, ended = duplicate(worlds), 0
    for _ in range(10):
        one, other = worlds.step(actions := space.sample()), twin.step(actions)
        assert all(map(np.array_equal, one, other))
        assert worlds.observation_space.contains(one.observations)
        ended += len(one.outcomes)
    assert ended >= 70
