"""One robot's Q table, and the frozen policy that it acts on. With the additions off, an update is the paper's:

Q(s, a) += α (r + γ max Q(s', ·) − Q(s, a))
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.drill.state import ROWS_A_STATE
from trainer.compiler.jit import Record, compiled, f32, inlined, u32
from trainer.compiler.records import Records
from trainer.learners.features import add_up, best_of
from trainer.learners.views import UNPAID
from trainer.world.rewards import RewardValues, final_reward, shaping

Array = NDArray[Any]

TALLY = np.dtype(
    [
        *((name, "f8") for name in ("sigma", "usual_steepness")),
        *((name, "i8") for name in ("trials", "samples", "slopes", "wins_in_a_row", "stale", "renewals", "changed_at")),
        ("padding", "i8", 8),  # Keeps two robots' tallies off one cache line.
    ]
)


class Agent(NamedTuple):
    """All that one robot has learned."""

    weights: Array
    """Q, or its advantages with the value in the last column."""
    best: Array
    """max Q for each row, as of its last update."""
    policy: Array
    changed_at: Array
    """How many trials had been played when the policy last changed in each row."""
    stale: Array
    """Whether each row is in `stale_rows`, the rows that have been updated since the last renewal."""
    stale_rows: Array
    sigmas: Array
    tally: Records


class UpdateRule(NamedTuple):
    """The constants of one robot's update, and its scratch space."""

    role: int
    parents: Array
    paying: Array
    view_reward: float
    rewards: RewardValues
    decay: Array
    """γ and λ by the ticks that an action lasted."""
    alpha: float
    value_alpha: float
    q: Array
    returns: Array


def new_agent(q: Array, features: int, policy: Array, window: int) -> Agent:
    """Start from the values `q`, by row and action, and write their greedy policy into `policy`."""
    rows, actions = q.shape
    weights, tally = np.zeros((features, actions + 1), np.float32), np.zeros(1, TALLY)
    weights[:rows, :actions] = q
    best, policy[:] = weights[:rows, :actions].max(axis=1), weights[:rows, :actions].argmax(axis=1)
    tally["sigma"] = best[::ROWS_A_STATE].sum(dtype=np.float64)
    stale, stale_rows = np.zeros(rows, bool), np.zeros(rows + 1, np.uint32)
    return Agent(weights, best, policy, np.zeros(rows, np.int64), stale, stale_rows, np.zeros(window), tally)


@inlined
def learn_trial(robot: Agent, rule: UpdateRule, steps: Records, outcome: Record, paid: int) -> None:
    """Update for each decision in the order they were made. A view reward, at step `paid`, ends the robot's part."""
    role, first = rule.role, outcome.first_step[rule.role]
    ending = first + outcome.steps[role] - 1
    last = ending if paid == UNPAID else paid
    # Backward, all of each target but its max Q(s', ·), which must be read after the updates before it.
    final = final_reward(rule.rewards, outcome, role) if paid == UNPAID else rule.view_reward
    robot.tally[0].wins_in_a_row = (robot.tally[0].wins_in_a_row + 1) * (final > 0)
    returned, end, next_best = final, outcome.ticks if last == ending else steps[last + 1].tick, f32(0)
    for index in range(last, first - 1, -1):
        step = steps[u32(index)]
        gamma, lam = rule.decay[u32(end - step.tick), 0], rule.decay[u32(end - step.tick), 1]
        later = final if index == last else gamma * lam * returned
        known = shaping(rule.rewards, outcome, role, step.tick, end) + later
        bootstrap = f32(0) if index == last else gamma * (f32(1) - lam)
        rule.returns[u32(index - first), 0], rule.returns[u32(index - first), 1] = known, bootstrap
        returned, end, next_best = known + bootstrap * next_best, step.tick, robot.best[u32(step.row)]
    for index in range(first, last + 1):
        next_best = robot.best[u32(steps[u32(min(index + 1, last))].row)]
        target = rule.returns[u32(index - first), 0] + rule.returns[u32(index - first), 1] * next_best
        _update(robot, rule, u32(steps[u32(index)].row), u32(steps[u32(index)].action), target)


@inlined
def _update(robot: Agent, rule: UpdateRule, row: int, action: int, target: float) -> None:
    q, value, tally, groups = rule.q, u32(len(rule.q) - 1), robot.tally[0], rule.parents.shape[1]
    add_up(robot.weights, rule.parents, row, q)
    error = target - q[action] - q[value]
    for group in range(groups):
        robot.weights[u32(rule.parents[row, group]), action] += rule.alpha * error
        robot.weights[u32(rule.parents[row, group]), value] += rule.value_alpha * error
    q[action] += rule.alpha * error * f32(groups)
    best = q[0]
    for other in range(1, value):
        best = max(best, q[other])
    best += q[value] + rule.value_alpha * error * f32(groups)
    tally.sigma += (np.float64(best) - robot.best[row]) * (row % ROWS_A_STATE == 0)
    robot.best[row], robot.stale_rows[u32(tally.stale)] = best, row
    tally.stale += not robot.stale[row]
    robot.stale[row] = True


@inlined
def _greedy(robot: Agent, rule: UpdateRule, row: int) -> int:
    add_up(robot.weights, rule.parents, row, rule.q)
    return best_of(rule.q, len(rule.q) - 1)


@inlined
def renew(robot: Agent, rule: UpdateRule) -> None:
    tally = robot.tally[0]
    for row in robot.stale_rows[: tally.stale]:
        action, robot.stale[row] = _greedy(robot, rule, row), False
        if action != robot.policy[row]:
            robot.policy[row] = action
            robot.changed_at[row] = tally.changed_at = tally.trials
    tally.renewals, tally.stale = tally.renewals + 1, 0


@compiled
def fill_greedy(robot: Agent, rule: UpdateRule, table: Array) -> None:
    for row in range(len(table)):
        table[row] = _greedy(robot, rule, row)
