"""A drill's tables in words. Most rows are never visited, so the rules are ranked by the time spent in them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.policy import DrillPolicy, Policy
from onboard.brain.settings import ROLES
from onboard.brain.words import action_words, state_words
from trainer.scenarios import Scenario
from trainer.world.batch import DrillBatch
from trainer.world.choosers import chooser_of

_EPISODES = 2000


def time_spent(policy: Policy, scenario: Scenario) -> NDArray[Any]:
    """Return each role's share of playing time in each table row."""
    batch = DrillBatch(scenario, brain=policy.brain, record=True)
    batch.schedule(0, _EPISODES)
    outcomes, steps = batch.practise(chooser_of(policy), _EPISODES)
    spent = np.zeros((len(ROLES), policy.brain.state.size * ROWS_A_STATE))
    for outcome in outcomes:
        for role, (first, count) in enumerate(zip(outcome["first_step"], outcome["steps"], strict=True)):
            mine = steps[first : first + count]
            np.add.at(spent[role], mine["row"], np.diff(mine["tick"], append=outcome["ticks"]))
    return np.asarray(spent / np.maximum(spent.sum(axis=1, keepdims=True), 1))


def origin(policy: DrillPolicy) -> Iterator[str]:
    score = policy.score
    yield f"It was trained in {policy.scenario.get('name', 'no scenario')} by {policy.method}, with seed {policy.seed}."
    if {"goal_rate", "episodes"} <= score.keys():
        yield f"It scored a goal in {score['goal_rate']:.1%} of {score['episodes']:,.0f} episodes."


def summary(policy: Policy) -> Iterator[str]:
    brain = policy.brain
    yield from origin(policy)
    yield f"Each role has {brain.state.size:,} states and {len(brain.actions)} actions:"
    width = max(len(action.name) for action in brain.actions)
    for action in brain.actions:
        yield f"  {action.name:{width}}  {action_words(action)}"


def most_used_rules(policy: Policy, spent: NDArray[Any], count: int) -> Iterator[str]:
    for role, shares in zip(ROLES, spent, strict=True):
        rows = [row for row in np.argsort(-shares, kind="stable")[:count] if shares[row]]
        if rows:
            yield f"\nThe {role}'s {len(rows)} most used rules cover {shares[rows].sum():.0%} of its time:"
        for row in rows:
            state, stalled = divmod(int(row), ROWS_A_STATE)
            words = ", ".join(state_words(policy.brain.state, state) + ["stalled"] * stalled)
            yield f"  {shares[row]:5.1%}  {words} -> {policy.brain.actions[policy.tables[role][row]].name}"


def every_rule(policy: Policy) -> Iterator[dict[str, Any]]:
    names = [action.name for action in policy.brain.actions]
    for state in range(policy.brain.state.size):
        rows = slice(state * ROWS_A_STATE, (state + 1) * ROWS_A_STATE)
        actions: dict[str, list[str]] = {
            role: [names[action] for action in policy.tables[role][rows]] for role in ROLES
        }
        yield {"state": state, "words": ", ".join(state_words(policy.brain.state, state)), **actions}
