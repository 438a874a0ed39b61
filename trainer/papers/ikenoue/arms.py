"""The arms of the experiment, and one run of an arm."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trainer.learners.async_q import AsyncQ, settings_of
from trainer.scenarios import Scenario, changed
from trainer.sweep.grid import Variant
from trainer.workers import Workers
from trainer.world.outcomes import Ending

RENEWAL, TURNS, UNSCHEDULED = "renewal", "turn-taking", "no scheduling"
OPTIMISTIC, PESSIMISTIC, EXPLORING = "optimistic", "pessimistic", "pessimistic, exploring"
TRIALS_A_POINT = 1000
_MOST_POINTS = 2000
_TRIALS_FOR_RENEWALS = 10_000

_SCHEDULES = {RENEWAL: "renewal", TURNS: "turns", UNSCHEDULED: "none"}
_STARTS: dict[str, dict[str, Any]] = {
    OPTIMISTIC: {},
    PESSIMISTIC: {"initial": [0, 0.0001]},
    # The paper's baselines learn from zero, so they must have explored, and it does not say how.
    EXPLORING: {"initial": [0, 0.0001], "epsilon": 0.1, "epsilon_fade": 1, "trials_a_sample": 64},
}


def arms(scenario: Scenario, thetas: Sequence[float], exploring: bool = True) -> list[Variant]:
    """Each schedule from each start, then renewal with each θ and with the automatic test."""

    def arm(schedule: str, start: str, **theta: float | str) -> Variant:
        settings = {"schedule": _SCHEDULES[schedule], **_STARTS[start], **theta}
        varied = changed(scenario, {f"learners.async-q.{name}": value for name, value in settings.items()})
        settings_of(varied)
        name = ", ".join([schedule, start, *(f"θ = {value}" for value in theta.values())])
        return Variant({"schedule": schedule, "start": start, **theta}, varied, name)

    own = settings_of(scenario).theta
    fixed = sorted({*thetas, *([] if own == "auto" else [own])})
    starts = [start for start in _STARTS if exploring or start != EXPLORING]
    return [
        *(arm(RENEWAL, OPTIMISTIC, theta=theta) for theta in fixed),
        arm(RENEWAL, OPTIMISTIC, theta="auto"),
        arm(RENEWAL, PESSIMISTIC, theta=own),
        *(arm(schedule, start) for schedule in (TURNS, UNSCHEDULED) for start in starts),
    ]


def run_arm(scenario: Scenario, seed: int) -> dict[str, ArrayLike]:
    learner = AsyncQ(scenario, seed, Workers(1))
    total = learner.settings.episodes
    step = TRIALS_A_POINT * -(-total // (TRIALS_A_POINT * _MOST_POINTS))
    trials = np.array([0, *range(step, total, step), total])
    goals, rewarded, sigmas, renewals = [0], [0], [], [[0, 0]]
    for until in trials[1:].tolist():
        goals.append(goals[-1] + learner.run_until(until).endings[Ending.GOAL])
        rewarded.append(learner.rewarded)
        sigmas.append([robot.tally["sigma"][0] for robot in learner.robots])
        renewals.append([robot.tally["renewals"][0] for robot in learner.robots])

    def rate(counts: ArrayLike, span: float) -> Any:
        """The rate over the `span` trials before each point."""
        since = np.maximum(trials[1:] - span, 0)
        return (np.asarray(counts)[1:] - np.interp(since, trials, np.asarray(counts, float))) / (trials[1:] - since)

    found: dict[str, ArrayLike] = {"trials": trials[1:]}
    for name, counts in (("rewarded", rewarded), ("goal", goals)):
        found[f"{name}_rate"] = np.diff(counts) / np.diff(trials)
        # The last eighth of 1.6 million is the paper's 1.4 to 1.6.
        found[f"final_{name}_rate"], found[f"mean_{name}_rate"] = rate(counts, total / 8)[-1], counts[-1] / total
    for role, name in enumerate(("passer", "shooter")):
        found[f"{name}_sigma"] = np.array(sigmas)[:, role]
        found[f"{name}_renewals"] = rate(np.array(renewals)[:, role], _TRIALS_FOR_RENEWALS) * _TRIALS_FOR_RENEWALS
    return found
