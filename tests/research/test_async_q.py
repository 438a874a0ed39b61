import numpy as np
import pytest

from onboard.brain.policy import encode_policy
from onboard.support.errors import InputError
from trainer.checkpoints import restore_checkpoint, save_checkpoint
from trainer.fitting import Fit
from trainer.learners import lookahead, renewal
from trainer.learners.async_q import AsyncQ
from trainer.learners.q_table import TALLY
from trainer.scenarios import load_scenario
from trainer.workers import Workers

KEEPER = {"x": 0.3, "follow": 1, "reach": 1.5, "speed": 2, "lag": 0.5}


def scenario(name, changes=None, **settings):
    return load_scenario(name, {f"learners.async-q.{key}": value for key, value in settings.items()} | (changes or {}))


def assert_same(one, other):
    for name, array in one.memory().items():
        assert np.array_equal(array, other.memory()[name]), name


def renewals(sigmas, theta, window=2, wins_in_a_row=()):
    """The samples at which a robot whose σ took this course would renew."""
    schedule, ring = renewal.Schedule(0, theta, 1, 1), np.zeros(window)
    tally, due = np.zeros(1, TALLY).view(np.recarray)[0], []
    for sample, tally.sigma in enumerate(sigmas):
        tally.wins_in_a_row = wins_in_a_row[sample] if wins_in_a_row else 0
        due += [sample] * bool(renewal.is_due(schedule, ring, tally))
    return due


@pytest.mark.parametrize("written", range(7, 14))
def test_the_slope_is_least_squares_wherever_the_ring_starts(written):
    sigmas = 35_937 + np.random.default_rng(written).normal(size=7)
    assert renewal.slope(np.roll(sigmas, written), written) == pytest.approx(np.polyfit(range(7), sigmas, 1)[0])


def test_a_robot_renews_when_sigma_is_flat_not_when_it_falls_or_rises():
    assert renewals([9, 8, 7, 7, 7, 7, 7, 7, 8, 9, 10], theta=0.01, window=3) == [4, 7]


@pytest.mark.parametrize("scale", [2.0**-20, 1, -(2.0**20)])
def test_the_automatic_test_waits_out_steep_stretches_at_any_scale(scale):
    # Slopes 1 | 4, 8, 1 | 2 against their running means 1 | 3.1, 5.9, 3.5 | 2.8.
    assert renewals(scale * np.array([0, 1, 1, 5, 13, 14, 14, 16]), renewal.AUTOMATIC) == [1, 5, 7]


def test_only_the_automatic_test_keeps_a_policy_that_won_its_whole_window():
    flat, wins = [7] * 9, [0, 1, 2, 3, 4, 5, 6, 0, 1]
    assert renewals(flat, renewal.AUTOMATIC, 3, wins) == [2, 7]
    assert renewals(flat, 0.01, 3, wins) == [2, 5, 8]


def test_a_passer_keeps_its_policy_for_as_long_as_it_is_rewarded():
    learner = AsyncQ(scenario("ikenoue", theta="auto"), 0, Workers(1))
    tally, kept = learner.robots[0].tally[0], 0
    learner.run_until(20_000)
    while kept < 100:
        assert learner.trials < 40_000
        before = tally["renewals"]
        learner.run_until(learner.trials + 1)
        if tally["wins_in_a_row"] >= 10:
            assert tally["renewals"] == before
            kept += 1


@pytest.mark.parametrize(
    "world",
    [
        scenario("ikenoue"),
        scenario("ikenoue", schedule="none", initial=[0, 0.0001]),
        scenario("ikenoue", schedule="turns", trials_a_turn=70),
        scenario("ikenoue", epsilon=0.1),
        scenario("ikenoue", theta="auto"),
        scenario("ikenoue", {"errors.dropped": 0.02}),
        scenario("ikenoue", {"opponents": [KEEPER], "training.opponent_lag": 0.9}),
        scenario("midsize", trials_a_sample=25),
    ],
)
def test_playing_ahead_and_replaying_change_nothing(world):
    ahead, singly = AsyncQ(world, 1, Workers(1)), AsyncQ(world, 1, Workers(1))
    scores = [singly.run_until(trial + 1) for trial in range(1200)]
    assert ahead.run_until(1200) == sum(scores[1:], scores[0])
    assert_same(ahead, singly)
    assert all(robot.changed_at.any() for robot in ahead.robots)


def test_trials_repeat_only_when_nothing_is_left_to_chance():
    assert lookahead.distinct_trials(scenario("ikenoue")) == 10
    for change in (
        {"errors.delay_ticks": [0, 1]},
        {"errors.kick": 0.1},
        {"start.shooter.heading_deg": [0, 1]},
        {"start.ball.places": 0},
        {"training.anywhere": 0.1},
        {"opponents": [KEEPER], "training.opponent_lag": 0.2},
        {"opponents": [KEEPER], "training.opponent_lag": 0, "training.keepers": 0.1},
        {"training.no_stalls": 0.1},
    ):
        assert lookahead.distinct_trials(scenario("ikenoue", change)) == 0, change


@pytest.mark.parametrize(
    "world", [scenario("midsize", episodes=7000), scenario("ikenoue", episodes=7000, alpha_fade=0.5)]
)
def test_neither_threads_nor_a_checkpoint_change_the_policy(world, tmp_path):
    whole, stopped, resumed = (Fit(world, "async-q", 3, threads) for threads in (1, 2, 3))
    stopped.advance()
    save_checkpoint(tmp_path / "fit.npz", stopped)
    restore_checkpoint(tmp_path / "fit.npz", resumed)
    for fit in (whole, resumed):
        assert not fit.finished
        while not fit.finished:
            fit.advance()
    assert_same(whole.learner, resumed.learner)
    assert encode_policy(whole.export()[0]) == encode_policy(resumed.export()[0])


def test_the_defaults_learn_to_score_and_each_robot_renews_in_its_own_time():
    learner = AsyncQ(scenario("midsize"), 0, Workers(1))
    sample = learner.settings.trials_a_sample
    scores, counts = [], []
    for n in range(1, 100_000 // sample):
        scores.append(learner.run_until(n * sample))
        counts.append(list(learner.notes().values()))
    assert scores[0].goal_rate < 0.02 < 0.2 < max(score.goal_rate for score in scores)
    assert {(1, 0), (0, 1), (0, 0)} <= set(map(tuple, np.diff(counts, axis=0).tolist()))


def test_under_turn_taking_only_one_robot_learns_at_a_time():
    learner = AsyncQ(scenario("ikenoue", schedule="turns", trials_a_turn=50), 0, Workers(1))
    for turn in range(4):
        before = [robot.weights.copy() for robot in learner.robots]
        learner.run_until(50 * (turn + 1))
        learned = [not np.array_equal(old, robot.weights) for old, robot in zip(before, learner.robots, strict=True)]
        assert learned == [turn % 2 == 0, turn % 2 == 1]


@pytest.mark.parametrize("theta", ["soon", -1])
def test_a_bad_threshold_is_named(theta):
    with pytest.raises(InputError, match="theta"):
        AsyncQ(scenario("midsize", theta=theta), 0, Workers(1))
