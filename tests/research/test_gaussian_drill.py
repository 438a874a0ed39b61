import numpy as np
import pytest
from click.testing import CliRunner

from onboard.brain.network.inputs import INPUTS
from onboard.brain.network.outputs import OUTPUTS
from onboard.brain.network.player import Network
from onboard.brain.policy import NetworkPolicy, load_policy
from onboard.support.errors import InputError
from trainer.checkpoints import restore_checkpoint, save_checkpoint
from trainer.commands import main
from trainer.evaluation import evaluate
from trainer.fitting import Fit
from trainer.learners.gaussian.drill import GaussianDrill
from trainer.learners.gaussian.shaping import Progress
from trainer.scenarios import as_table, load_scenario
from trainer.workers import Workers
from trainer.world.outcomes import NOBODY, NOT_YET, Ending
from trainer.world.practice import TRUE_STATE, Practice

SEEN = len(INPUTS)


def learner_of(name, seed=0, **settings):
    return GaussianDrill(load_scenario(name, {"learners.gaussian": settings}), seed, Workers(1))


@pytest.mark.parametrize("name", ["midsize", "junior"])
def test_the_first_stages_already_score(name):
    """With the scenario's rewards alone, this seed learned to pass and never scored."""
    scenario = load_scenario(name)
    learner = GaussianDrill(scenario, 2, Workers(1))
    learner.learn(0)
    assert learner.learn(1).goal_rate > 0.1
    if name == "midsize":
        policy = NetworkPolicy(learner.brain, learner.weights(), as_table(scenario))
        assert evaluate(policy, scenario, 300).goal_rate > 0.2


@pytest.mark.parametrize(
    ("name", "shared", "used"),
    [("midsize", True, ["forward", "turn"]), ("junior", False, OUTPUTS)],
)
def test_the_exported_network_is_the_mean_and_is_blind_to_the_true_state(name, shared, used):
    drill = learner_of(name, share_networks=shared, policy_rate=0.02, policy_layers=[12, 7])
    for _ in range(5):
        drill.learner.improve()
    observations = np.random.default_rng(0).standard_normal((2, 50, SEEN + len(TRUE_STATE)), np.float32)
    means, columns = drill.learner.act(observations), [OUTPUTS.index(output) for output in used]
    assert means.std() > 0.05
    for role, weights in enumerate(drill.weights()):
        outputs = Network(drill.brain, weights)(observations[role, :, :SEEN])
        np.testing.assert_allclose(outputs[:, columns], means[role], atol=1e-5)
        assert not np.delete(outputs, columns, axis=1).any()


def test_practice_pays_each_episode_what_its_outcome_earned():
    scenario = load_scenario("midsize", {"attempt.time_limit": 8, "training.alone": 0})
    practice, pay = Practice(scenario, 70, 7, 1.0, seed=0), scenario.rewards
    outputs, earned, seen = np.zeros((2, 70, len(OUTPUTS))), np.zeros((2, 70)), []
    for _ in range(150):
        outputs[..., 0], outputs[..., 2] = 1, (3 * practice.observations[..., INPUTS.index("ball_sin")]).clip(-1, 1)
        outputs[1, :, 0] = np.linspace(0, 1, 70)
        practice.step(outputs)
        earned += practice.rewards
        for world in np.flatnonzero(practice.outcomes["ending"]):
            outcome = practice.outcomes[world].copy()
            final = {Ending.GOAL: pay.goal, Ending.COLLISION: pay.collision}.get(outcome["ending"], 0)
            both = final + pay.completed_pass * (outcome["pass_tick"] != NOT_YET)
            touch = pay.first_touch * (outcome["first_touch"][0] != NOT_YET)
            assert outcome["alone"] == NOBODY
            np.testing.assert_allclose(earned[:, world], [both + touch, both], atol=1e-6)
            earned[:, world] = 0
            seen.append(outcome)
    assert len({outcome["episode"] for outcome in seen}) == len(seen) > 280
    assert {Ending.COLLISION, Ending.TIMEOUT} <= {outcome["ending"] for outcome in seen}
    assert any(outcome["pass_tick"] != NOT_YET for outcome in seen)


def scene(ball_x, passed):
    """The passer is at x = -2 and the shooter at x = -1. Both face the ball and the goal."""
    observations = np.zeros((2, 1, SEEN + len(TRUE_STATE)), np.float32)
    known = {"ball_x": ball_x, "passed": passed, "own_x": [[-2], [-1]], "mate_x": [[-1], [-2]]}
    for name, value in (known | {"own_cos": 1, "own_touched": 1, "mate_here": 1}).items():
        observations[..., SEEN + TRUE_STATE.index(name)] = value
    return observations


def test_only_after_the_pass_does_it_pay_to_send_the_ball_toward_the_goal():
    before, after = (Progress(load_scenario("midsize"), scene(0, passed)) for passed in (False, True))
    assert (before.made(scene(1, False)) <= 0).all()
    there = after.made(scene(1, True))
    assert (there > 0).all()
    np.testing.assert_allclose(after.made(scene(0, True)), -there)


def test_the_passer_is_not_charged_for_the_ball_rolling_away_to_the_shooter():
    passer, _ = Progress(load_scenario("midsize"), scene(-1.7, False)).made(scene(-1.3, False))
    assert passer > 0.01


def test_a_resumed_fit_ends_as_an_unbroken_one_and_the_seed_decides(tmp_path, monkeypatch):
    monkeypatch.setattr("trainer.learners.gaussian.drill._EPISODES_A_STAGE", 100)
    monkeypatch.setattr("trainer.fitting._SNAPSHOT_EPISODES", (64, 64))
    scenario = load_scenario("midsize", {"attempt.time_limit": 3, "learners.gaussian.episodes": 300})
    unbroken, resumed, other = (Fit(scenario, "gaussian", seed, threads=1) for seed in (1, 1, 2))
    unbroken.advance()
    other.advance()
    assert not np.array_equal(other.best, unbroken.best)
    save_checkpoint(tmp_path / "fit.npz", unbroken)
    restore_checkpoint(tmp_path / "fit.npz", resumed)
    for fit in (unbroken, resumed):
        while not fit.finished:
            fit.advance()
    assert len(resumed.curve) == 3
    for name, array in unbroken.memory().items():
        assert np.array_equal(array, resumed.memory()[name]), name


def test_fit_writes_a_network_and_says_when_it_has_not_learned(tmp_path):
    words = ["fit", "--method", "gaussian", "--episodes", "100", "--set", "attempt.time_limit=1", "--out"]
    result = CliRunner().invoke(main, [*words, str(tmp_path / "team.msgpack")])
    assert result.exit_code == 1
    policy = load_policy(tmp_path / "team.msgpack")
    assert isinstance(policy, NetworkPolicy)
    assert (policy.method, policy.score["failed"]) == ("gaussian", 1)


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("ikenoue", {}, "pays nothing"),
        ("midsize", {"policy_layer": [8]}, "policy_layers"),
        ("midsize", {"policy_layers": [257]}, "policy_layers"),
        ("midsize", {"worlds": 4096, "batch_steps": 100_000}, "Keep it within"),
    ],
)
def test_what_it_cannot_learn_is_refused_at_once(name, settings, cause):
    with pytest.raises(InputError, match=cause):
        learner_of(name, **settings)
