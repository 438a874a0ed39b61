import csv
import json
import math

import numpy as np
import pytest
from click.testing import CliRunner

from onboard.brain.drill.memory import Memory, Remembered
from onboard.brain.drill.rules import state_rules
from onboard.brain.drill.state import find_cells, find_state, table_row
from onboard.brain.signals import Polar
from trainer.commands import main
from trainer.learners.async_q import AsyncQ, settings_of
from trainer.learners.lookahead import Lookahead, Played
from trainer.learners.views import UNPAID, paying_actions
from trainer.papers.ikenoue.arms import run_arm
from trainer.scenarios import load_scenario
from trainer.workers import Workers
from trainer.world.outcomes import NOBODY, NOT_YET, OUTCOME, PASSER, SHOOTER, STEP, Ending

PAPER = load_scenario("ikenoue")
FORWARD, BACKWARD, LEFT, RIGHT = range(4)


def row(ball, goal, mate, ball_mm=400):
    """The table row for these bearings, in degrees to the left."""
    things = (Polar(round(math.radians(b) * 1000), mm) for b, mm in ((ball, ball_mm), (goal, 4000), (mate, 2000)))
    memory = Memory(*(Remembered(*thing) for thing in things))
    rules = state_rules(PAPER.brain)
    find_cells(rules, memory)
    return table_row(find_state(rules, memory), 0)


FAR, NEAR, AT_BALL = row(0, 0, 0, 3000), row(0, 0, 0, 1500), row(0, 0, 0)


def test_the_state_and_the_rewards_are_the_papers():
    assert PAPER.state.size == 33**3
    paying, rewards = paying_actions(PAPER, settings_of(PAPER).views)
    assert rewards.tolist() == [1, 1]
    # Directions run clockwise, so 1 is to the right and 7 to the left.
    for where, paid in [
        (row(0, 0, 0), [FORWARD, FORWARD]),
        (row(0, -25, 25), [FORWARD, UNPAID]),
        (row(0, 0, -25), [UNPAID, FORWARD]),
        (row(0, 25, 0), [UNPAID, UNPAID]),
        (row(25, 0, 0), [UNPAID, UNPAID]),
        (row(0, 0, 0, 700), [UNPAID, UNPAID]),
    ]:
        assert paying[:, where].tolist() == paid
    assert (paying[:, ::2] == FORWARD).sum(axis=1).tolist() == [(2 * 4) * (2 * 4), 4 * 33]


@pytest.fixture
def by_hand(monkeypatch):
    """The paper's learner with a window of three and every Q at 1, in a world where we say which states follow."""
    changes = {"learners.async-q.window": 3, "learners.async-q.initial": [1, 1]}
    learner = AsyncQ(load_scenario("ikenoue", changes), 0, Workers(1))

    def trial(passer, shooter, ending=Ending.TIMEOUT):
        def play(_, chooser, first, *__):
            paths = enumerate((passer, shooter))
            steps = [(s, chooser.table[role, s], 10 * n) for role, path in paths for n, s in enumerate(path)]
            counts = len(passer), len(shooter)
            outcome = first, ending, 100, NOT_YET, NOBODY, (NOT_YET, NOT_YET), (0, len(passer)), counts
            return [Played(np.array([outcome], OUTCOME), np.array(steps, STEP), np.arange(1), first, first + 1, first)]

        monkeypatch.setattr(Lookahead, "play", play)
        learner.run_until(learner.trials + 1)

    return learner, trial


def test_a_few_steps_worked_out_by_hand(by_hand):
    learner, trial = by_hand
    passer, shooter = learner.robots
    states = [FAR, NEAR, AT_BALL]
    # The passer's other actions start at 0.5, so that its max Q moves. Both policies say forward everywhere.
    passer.weights[states, BACKWARD : RIGHT + 1] = 0.5

    def check(forward, fallen, renewals):
        assert passer.weights[states, FORWARD] == pytest.approx(forward)
        assert 35_937 - passer.tally["sigma"][0] == pytest.approx(fallen, abs=1e-6)
        assert list(learner.notes().values())[:2] == renewals

    # Q += 0.2 (r + 0.9 max Q' − Q).  Far and near: 1 + 0.2 (0.9 − 1).  At the ball: 1 + 0.2 (1 − 1).
    trial([FAR, NEAR, AT_BALL], [FAR, NEAR, FAR, AT_BALL])
    check([0.98, 0.98, 1], fallen=0.04, renewals=[0, 0])
    # The shooter came back to far, where its untried actions still promise 1: 0.98 + 0.2 (0.9 − 0.98).
    assert shooter.weights[states, FORWARD] == pytest.approx([0.964, 0.98, 1])
    assert learner.rewarded == 1

    # Far: 0.98 + 0.2 (0.9 × 0.98 − 0.98).  Near ends in a collision: 0.98 + 0.2 (−1 − 0.98).
    trial([FAR, NEAR], [NEAR], Ending.COLLISION)
    check([0.9604, 0.584, 1], fallen=0.4556, renewals=[0, 0])
    assert shooter.weights[NEAR, FORWARD] == pytest.approx(0.784)  # No fine for the shooter: 0.98 + 0.2 (0 − 0.98).
    assert shooter.policy[NEAR] == FORWARD

    # Near: 0.584 + 0.2 (−1 − 0.584), and its max is now 0.5. The shooter's σ has not moved, so it alone renews.
    trial([NEAR], [AT_BALL], Ending.COLLISION)
    check([0.9604, 0.2672, 1], fallen=0.5396, renewals=[0, 1])
    assert (passer.policy[NEAR], shooter.policy[NEAR]) == (FORWARD, BACKWARD)

    # The passer goes on with an action that it knows to be bad: 0.2672 + 0.2 (0.9 − 0.2672). Its slope is −0.042.
    trial([NEAR, AT_BALL], [AT_BALL])
    check([0.9604, 0.39376, 1], fallen=0.5396, renewals=[0, 1])
    assert passer.policy[NEAR] == FORWARD

    # Three equal samples: the slope is under θ.
    trial([AT_BALL], [NEAR])
    check([0.9604, 0.39376, 1], fallen=0.5396, renewals=[1, 1])
    assert passer.policy[states].tolist() == [FORWARD, BACKWARD, FORWARD]
    assert learner.rewarded == 1  # In the fourth trial the shooter was paid first.


def test_on_the_field_a_policy_changes_only_at_its_own_renewal_and_then_to_the_greedy_one():
    learner = AsyncQ(PAPER, 0, Workers(1))
    changes = {PASSER: 0, SHOOTER: 0}
    for trial in range(120):
        before = [(robot.policy.copy(), robot.tally["renewals"][0]) for robot in learner.robots]
        learner.run_until(trial + 1)
        for role, (robot, (policy, renewals)) in enumerate(zip(learner.robots, before, strict=True)):
            renewed = robot.tally["renewals"][0] > renewals
            assert np.array_equal(robot.policy, robot.weights[:, :4].argmax(axis=1) if renewed else policy)
            changes[role] += not np.array_equal(robot.policy, policy)
    assert min(changes.values()) > 3
    for robot in learner.robots:
        assert robot.tally["sigma"][0] == pytest.approx(robot.weights[::2, :4].max(axis=1).sum(dtype=float), abs=1e-4)


def test_a_run_reports_what_its_learner_did():
    world = load_scenario("ikenoue", {"learners.async-q.episodes": 16_000})
    found, learner = run_arm(world, 0), AsyncQ(world, 0, Workers(1))
    learner.run_until(6000)
    renewals = learner.notes()["shooter_renewals"]
    learner.run_until(14_000)
    rewarded = learner.rewarded
    learner.run_until(16_000)
    assert found["final_rewarded_rate"] == pytest.approx((learner.rewarded - rewarded) / 2000)
    assert 0 < found["mean_rewarded_rate"] == pytest.approx(np.mean(found["rewarded_rate"]))
    assert found["shooter_renewals"][-1] == pytest.approx(learner.notes()["shooter_renewals"] - renewals)


def reproduce(folder, text):
    return CliRunner().invoke(main, ["reproduce", "ikenoue", "--out", str(folder), "--processes", "1", *text.split()])


def test_the_command_runs_every_arm_with_the_changed_setting(tmp_path):
    result = reproduce(tmp_path, "--trials 1500 --seeds 1 --theta 0.5 --set learners.async-q.gamma=0.8 --json")
    assert result.exit_code == 0, result.output
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["settings"].get("theta") for line in lines] == [0.01, 0.5, "auto", 0.01, *[None] * 6]
    used = [table["learners"]["async-q"] for table in json.loads((tmp_path / "settings.json").read_text()).values()]
    assert {arm["gamma"] for arm in used} == {0.8}
    assert len({(arm["schedule"], *arm["initial"]) for arm in used}) == 6
    rows = list(csv.DictReader((tmp_path / "curves.csv").read_text().splitlines()))
    assert [row["trials"] for row in rows] == ["1000", "1500"] * 10
    assert len({row["shooter_sigma"] for row in rows[1::2]}) >= 8
    assert len(list(tmp_path.glob("*.png"))) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--set learners.async-q.windw=3", "Did you mean `learners.async-q.window`"),
        ("--set learners.async-q.schedule=none", "all three schedules are compared"),
        ("--set learners.async-q.views=[{role='passer',action='fly'}]", "unknown action 'fly'"),
        ("--theta nan", "finite"),
    ],
)
def test_bad_settings_are_refused_before_any_run(tmp_path, arguments, message):
    result = reproduce(tmp_path / "out", arguments)
    assert (result.exit_code, message in result.output, (tmp_path / "out").exists()) == (1, True, False)
