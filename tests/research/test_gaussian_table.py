import numpy as np
import pytest

from onboard.brain.drill.state import table_row
from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES
from onboard.support.errors import InputError
from trainer.checkpoints import restore_checkpoint, save_checkpoint
from trainer.environment.batched import Worlds
from trainer.environment.lanes import OBSERVATIONS
from trainer.evaluation import evaluate
from trainer.fitting import Fit
from trainer.learners.gaussian.controls import Controls
from trainer.learners.gaussian.distilled import Distilled
from trainer.learners.gaussian.pitches import score_network
from trainer.learners.gaussian.privileged import PRIVILEGED, Effects
from trainer.learners.gaussian.reinforce import one_thread
from trainer.learners.gaussian.student import Student
from trainer.scenarios import load_scenario
from trainer.workers import Workers
from trainer.world.batch import DrillBatch
from trainer.world.choosers import chooser_of

BALL_COS, BALL_SIN = OBSERVATIONS.index("ball_cos"), OBSERVATIONS.index("ball_sin")
PASSERS_TURN_RATE = len(OBSERVATIONS) + 11


def midsize(changes=None, **settings):
    return load_scenario("midsize", {"learners.gaussian": settings, **(changes or {})})


def learner_of(scenario, seed=0):
    return Distilled(scenario, seed, Workers(1))


def policy_of(scenario, tables):
    return Policy(scenario.brain, dict(zip(ROLES, map(bytes, tables), strict=True)), {}, "gaussian", 0)


def passer_touch_rate(scenario, tables):
    batch = DrillBatch(scenario, seed=7)
    batch.schedule(0, 500)
    return np.mean(batch.practise(chooser_of(policy_of(scenario, tables)), 500).outcomes["first_touch"][:, 0] >= 0)


def taught(scenario, learner, rounds, judged):
    student = Student(scenario, learner.settings.table, learner.network)
    student.begin(np.random.default_rng(0))
    with one_thread():
        for _ in range(rounds):
            student.improve(1.0, judged)
    return student.tables()


def test_a_short_run_teaches_the_network_to_pass_and_the_table_follows():
    scenario = midsize({"training.alone": 0, "attempt.time_limit": 10})
    learner = learner_of(scenario)
    before = score_network(learner.network, scenario, 6, 200, seed=1)
    learner.learn(0)
    learner.learn(1)
    after = score_network(learner.network, scenario, 6, 333, seed=1)
    table = evaluate(policy_of(scenario, learner.tables()), scenario, 500)
    assert (before.episodes, after.episodes) == (200, 333)
    assert before.passes == 0
    assert after.passes > 0.1 * after.episodes
    assert table.passes > 0.05 * table.episodes


@pytest.mark.parametrize("sign", [1, -1])
def test_the_table_does_as_the_policy_network_does(sign, monkeypatch):
    def wheels(seen, rng):
        bearing = np.arctan2(seen[:, BALL_SIN], seen[:, BALL_COS])[:, None]
        return sign * np.where(abs(bearing) < 0.2, 1, np.sign(bearing) * [-1, 1]).astype(np.float32)

    scenario = midsize({"attempt.time_limit": 4})
    learner = learner_of(scenario)
    monkeypatch.setattr(learner.network.agents[0], "act", wheels)
    rate = passer_touch_rate(scenario, taught(scenario, learner, 6, judged=False))
    assert rate > 0.9 if sign > 0 else rate < 0.1


@pytest.mark.parametrize("sign", [1, -1])
def test_the_table_seeks_what_the_value_network_values(sign):
    unpaid = {f"rewards.{name}": 0 for name in ("first_touch", "completed_pass", "collision")}
    scenario = midsize(unpaid, table={"imitation": 0, "trace": 0})
    learner = learner_of(scenario)
    learner.network.agents[0].value = lambda states: sign * states[:, PASSERS_TURN_RATE]
    table = taught(scenario, learner, 6, judged=True)[0]
    turns = np.array([action.turn for action in scenario.actions])
    assert sign * turns[table[table_row(Worlds(scenario, 64).states[0], 0)]].mean() > 0.7


def test_the_policy_network_is_blind_to_the_true_state():
    network = learner_of(midsize()).network
    seen = np.random.default_rng(0).standard_normal((2, 5, len(OBSERVATIONS) + PRIVILEGED), np.float32)
    other = seen.copy()
    other[..., -PRIVILEGED:] *= -1
    assert np.array_equal(network.act(seen), network.act(other))
    assert not np.array_equal(network.agents[0].value(seen[0]), network.agents[0].value(other[0]))


def test_wheels_at_their_limits_drive_as_plain_actions_do_and_a_facing_action_follows_the_view():
    plain = [{"forward": 1}, {"forward": -1}, {"turn": 1}, {"turn": -1}, {"face": "ball", "turn": 1}]
    scenario = midsize({"actions": [{"name": str(n), "auto_kick": 1, **action} for n, action in enumerate(plain)]})
    worlds = Worlds(scenario, 70)
    drives, controls = Effects(worlds)(), Controls(scenario)
    wheels = np.array([[1, 1], [-1, -1], [-1, 1], [1, -1]], np.float32)
    assert controls.count == 2
    assert np.abs(drives[:, :, :4] - controls.drive(wheels)).max() < 0.01
    bearing = np.arctan2(worlds.observations[..., BALL_SIN], worlds.observations[..., BALL_COS])
    expected = (bearing * scenario.face_gain / scenario.robot.turn_rate).clip(-1, 1)
    np.testing.assert_allclose(drives[:, :, 4, 2], expected, atol=0.02)


def test_a_resumed_fit_ends_as_an_unbroken_one_and_the_seed_decides(tmp_path, monkeypatch):
    monkeypatch.setattr("trainer.learners.gaussian.distilled._EPISODES_A_STAGE", 100)
    scenario = midsize({"attempt.time_limit": 3, "training.alone": 0.2}, episodes=300)
    unbroken, resumed, other = (Fit(scenario, "gaussian", seed, threads=1) for seed in (1, 1, 2))
    unbroken.advance()
    other.advance()
    assert not np.array_equal(other.learner.tables(), unbroken.learner.tables())
    save_checkpoint(tmp_path / "fit.npz", unbroken)
    restore_checkpoint(tmp_path / "fit.npz", resumed)
    for fit in (unbroken, resumed):
        while not fit.finished:
            fit.advance()
    assert len(resumed.curve) == 3
    for name, array in unbroken.learner.memory().items():
        assert np.array_equal(array, resumed.learner.memory()[name]), name
    assert 0 <= resumed.learner.notes()["network_goal_rate"] < 0.5


@pytest.mark.parametrize(
    ("scenario", "settings", "cause"),
    [
        ("junior", {}, "cannot choose when to kick"),
        ("ikenoue", {}, "pays nothing"),
        ("midsize", {"policy_layer": [8]}, "policy_layers"),
        ("midsize", {"worlds": 4096, "batch_steps": 100_000}, "Keep it within"),
    ],
)
def test_what_it_cannot_learn_is_refused_at_once(scenario, settings, cause):
    with pytest.raises(InputError, match=cause):
        learner_of(load_scenario(scenario, {"learners.gaussian": settings}))
