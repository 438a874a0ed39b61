import copy
import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from onboard.players.agent import OPTION_COUNTS
from tests.needs import need_module
from trainer.environment.batched import Worlds
from trainer.scenarios import load_scenario

SHORT = load_scenario("junior-match", {"match.half_s": 1})


def always(worlds, *names):
    return np.array([[worlds.action_names.index(name)] * worlds.worlds for name in names])


ATTACK, REST = "fetch the ball, face the opening, shoot when aimed", "stop, face the opening, carry gently"


@pytest.mark.parametrize(
    "options", [{}, {"multi_discrete": True}, {"continuous": True, "hold": 3, "against": "chasers"}]
)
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


WANDERER = """
import random
from onboard.players import Drive

class Course:
    turn = 0.0

class Strategy:
    def __init__(self, setup):
        self.random, self.course = random.Random(setup.number), Course()

    def step(self, view):
        self.course.turn += self.random.uniform(-1, 1)
        return Drive(forward=0.5, turn=self.course.turn)
"""
PLAY_ON = """
import pickle, sys
worlds, actions = pickle.load(sys.stdin.buffer)
for _ in range(10):
    worlds.step(actions)
pickle.dump(worlds.true_state(), sys.stdout.buffer)
"""


@pytest.mark.parametrize("against", ["striker-keeper", "wanderer.py"])
def test_a_copy_keeps_what_the_away_team_remembers(against, tmp_path, monkeypatch):
    (tmp_path / "wanderer.py").write_text(WANDERER)
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        worlds = Worlds("junior-match", 16, hold=5, against=against)
        Worlds("junior-match", 1, against=against)  # This loads the file again, so its classes are new ones.
    actions = always(worlds, ATTACK, REST)
    for _ in range(13):
        worlds.step(actions)
    twin, sent = copy.deepcopy(worlds), pickle.dumps((worlds, actions))
    for _ in range(10):
        worlds.step(actions), twin.step(actions)
    assert np.array_equal(twin.true_state(), worlds.true_state())
    if against.endswith(".py"):
        elsewhere = subprocess.run([sys.executable, "-c", PLAY_ON], input=sent, stdout=subprocess.PIPE, check=True)
        assert np.array_equal(pickle.loads(elsewhere.stdout), worlds.true_state())


def test_three_choices_play_like_the_one_index_that_joins_them():
    joined, apart = (Worlds(SHORT, 70, hold=3, multi_discrete=flag) for flag in (False, True))
    random = np.random.default_rng(0)
    for _ in range(5):
        choices = random.integers(OPTION_COUNTS, size=(4, 70, 3))
        index = np.ravel_multi_index(np.moveaxis(choices, 2, 0), OPTION_COUNTS)
        assert np.array_equal(joined.step(index).observations, apart.step(choices).observations)
    with pytest.raises(ValueError, match="integers from 0"):
        apart.step(np.full((4, 70, 3), OPTION_COUNTS[-1]))


@pytest.mark.parametrize("autoreset", ["same_step", "next_step"])
def test_events_add_up_to_the_referees_notes(autoreset):
    scenario = load_scenario("junior-match", {"match.half_s": 10, "match.restart_s": 0, "match.progress_s": [1, 2]})
    worlds, totals = Worlds(scenario, 70, hold=7, autoreset=autoreset, guard=False), Counter()
    outcomes = []
    while len(outcomes) < 2:
        step = worlds.step(always(worlds, ATTACK, ATTACK, ATTACK, REST))
        totals.update(worlds.events)
        outcomes += [step.outcomes] * bool(len(step.outcomes))
    notes = np.array(outcomes)
    for name, total in totals.items():
        noted = notes["held_ticks"] * scenario.tick if name == "held_s" else notes[name]
        assert np.allclose(total, noted.sum(axis=0).T, atol=0.1), name
    assert all(totals[name].any() for name in ("goals", "kicks", "sent_off", "lack_of_progress", "held_s"))


def test_a_start_that_is_not_under_start_is_refused():
    with pytest.raises(ValueError, match='under "start"'):
        Worlds(SHORT, 1).reset(options={"ball": (0.3, 0)})


def test_a_seeded_action_space_repeats_itself():
    need_module("gymnasium")
    worlds, samples = Worlds(SHORT, 8, multi_discrete=True), []
    for _ in range(2):
        worlds.action_space.seed(1)
        samples.append(worlds.action_space.sample())
    assert np.array_equal(*samples)
