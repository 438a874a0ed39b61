import numpy as np
import pytest

from tests.research.toy import Meeting, goal_rate
from trainer.learners.gaussian.network import ON_ROBOT, TANH, Network, Normaliser
from trainer.learners.gaussian.optimisers import Adam, RMSProp
from trainer.learners.gaussian.policy import GaussianPolicy
from trainer.learners.gaussian.reinforce import GaussianLearner, GaussianSettings, lambda_returns
from trainer.papers.abe.arm import learn


def assert_matches_finite_differences(gradients, parameters, objective):
    for gradient, parameter in zip(gradients, parameters, strict=True):
        assert gradient.dtype == parameter.dtype == np.float32
        measured = np.zeros(parameter.shape)
        for index in np.ndindex(parameter.shape):
            middle = parameter[index]
            parameter[index] = middle + 1e-3
            above = objective()
            parameter[index] = middle - 1e-3
            measured[index] = (above - objective()) / 2e-3
            parameter[index] = middle
        assert np.abs(measured).max() > 0.01
        np.testing.assert_allclose(gradient, measured, rtol=1e-3, atol=1e-4)


def scramble(parameters, rng):
    for parameter in parameters:
        parameter[:] = rng.normal(0, 0.5, parameter.shape)


def test_policy_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    policy = GaussianPolicy([4, 6, 5, 4, 3], 0.5, rng)
    scramble(policy.parameters, rng)
    states, actions, advantages = (rng.standard_normal(shape, np.float32) for shape in [(9, 4), (9, 3), 9])

    def objective():
        log_deviation = policy.log_deviation.astype(float)
        noise = (actions - policy.mean(states.astype(float))) / np.exp(log_deviation)
        return np.mean((-(noise**2) / 2 - log_deviation).sum(axis=1) * advantages) + 0.3 * log_deviation.sum()

    gradient = policy.gradient(states, actions, advantages / len(states), 0.3)
    assert_matches_finite_differences(gradient, policy.parameters, objective)


@pytest.mark.parametrize("units", [TANH, ON_ROBOT])
def test_value_gradient_matches_finite_differences(units):
    rng = np.random.default_rng(1)
    value = Network([4, 6, 5, 1], rng, units)
    scramble(value.parameters, rng)
    states, returns = rng.standard_normal((9, 4), np.float32), 3 + rng.standard_normal((9, 1), np.float32)
    layers = value.forward(states)
    assert_matches_finite_differences(
        value.backward(layers, (returns - layers[-1]) / len(returns)),
        value.parameters,
        lambda: -np.mean((returns - value.forward(states.astype(float))[-1]) ** 2) / 2,
    )


@pytest.mark.parametrize(("trace", "expected"), [(1, [2, 2, 24]), (0, [11, 2, 24]), (0.5, [6.5, 2, 24])])
def test_returns_stop_at_an_episode_end_and_bootstrap_at_a_batch_end(trace, expected):
    rewards, values = np.array([1.0, 2, 4]), np.array([10.0, 20, 30, 40])
    assert lambda_returns(rewards, values, np.array([False, True, False]), 0.5, trace).tolist() == expected


@pytest.mark.parametrize(
    ("make", "second_step"),
    [
        (lambda parameters: RMSProp(parameters, 0.5), -1 / np.sqrt((0.25 * 4 + 0.5) / 0.75)),
        (Adam, (0.09 * 2 - 0.1) / 0.19 / np.sqrt((0.000999 * 4 + 0.001) / 0.001999)),
    ],
)
def test_optimisers_take_two_steps_worked_by_hand(make, second_step):
    parameter = np.zeros(1, np.float32)
    optimiser = make([parameter])
    for gradient in (2, -1):
        optimiser.step([np.array([gradient], np.float32)], 0.1)
    assert parameter[0] == pytest.approx(0.1 * (1 + second_step), rel=1e-5)


def test_normaliser_pools_its_batches_and_leaves_a_constant_at_zero():
    seen = np.random.default_rng(0).normal([5000, -3, 7], [200, 0.1, 0], (300, 3)).astype(np.float32)
    seen[:100, 0] += 500
    normalise = Normaliser(3)
    normalise.include(seen[:100])
    normalise.include(seen[100:])
    np.testing.assert_allclose(normalise(seen).mean(axis=0), 0, atol=1e-4)
    np.testing.assert_allclose(normalise(seen).std(axis=0), [1, 1, 0], atol=1e-4)


def trained(seed, batches, **settings):
    learner = GaussianLearner(Meeting(64, seed), GaussianSettings(**settings), seed)
    for _ in range(batches):
        learner.improve()
    return learner


@pytest.mark.parametrize("trace", [0.9, 1.0])
def test_learner_beats_random_play(trace):
    rng = np.random.default_rng(0)
    assert goal_rate(lambda seen: rng.uniform(-1, 1, seen.shape)) < 0.1
    assert goal_rate(trained(0, 100, trace=trace).act) > 0.95


def test_players_who_share_networks_act_alike():
    seen = Meeting(5, 0).observe()[[0, 0]]
    np.testing.assert_allclose(*trained(0, 3, share_networks=True).act(seen), atol=1e-6)
    assert not np.allclose(*trained(0, 3).act(seen), atol=1e-3)


def test_the_seed_decides_the_policy():
    seen = Meeting(5, 0).observe()
    first, again, other = (trained(seed, 5).act(seen) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_an_arm_stops_at_its_episodes_or_its_minutes():
    rows = list(learn(Meeting(64, 0), GaussianSettings(), 0, episodes=100))
    assert [row["episode"] for row in rows] == list(range(1, 101))
    *_, last = learn(Meeting(1, 0), GaussianSettings(batch_steps=100), 0, episodes=10**5, minutes=0.002)
    assert last["episode"] < 10**5
    assert last["processor_seconds"] >= 0.12
    assert len(list(learn(Meeting(1, 0), GaussianSettings(batch_steps=1), 0, episodes=9, minutes=1e-12))) == 1


def test_far_too_high_a_rate_overflows_nothing():
    learner = trained(0, 150, policy_rate=1, entropy_bonus=1, batch_steps=2)
    assert np.isfinite(learner.act(Meeting(5, 0).observe(), learner.rng)).all()
