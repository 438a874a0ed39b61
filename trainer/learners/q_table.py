"""One robot's Q table, and the frozen policy that it acts on. With the additions off, an update is the paper's:

Q(s, a) += α (r + γ max Q(s', ·) − Q(s, a))
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.drill.state import CHOICES
from trainer.compiler.jit import Record, compiled, f32, inlined, u32
from trainer.compiler.records import Records
from trainer.learners.features import add_up, best_of
from trainer.learners.views import UNPAID
from trainer.world.rewards import Pay, final_reward, shaping

Array = NDArray[Any]

TALLY = np.dtype(
    [
        *((name, "f8") for name in ("sigma", "usual_steepness")),
        *((name, "i8") for name in ("trials", "samples", "slopes", "wins_in_a_row", "stale", "renewals", "changed_at")),
        ("padding", "i8", 8),  # Keeps two robots' tallies off one cache line.
    ]
)


class Robot(NamedTuple):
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


class Lesson(NamedTuple):
    """What one robot learns by, and its scratch space."""

    role: int
    parents: Array
    paying: Array
    view_reward: float
    pay: Pay
    decay: Array
    """γ and λ by the ticks that an action lasted."""
    alpha: float
    value_alpha: float
    q: Array
    returns: Array


def new_robot(q: Array, features: int, policy: Array, window: int) -> Robot:
    """Start from the values `q`, by row and action, and write their greedy policy into `policy`."""
    rows, actions = q.shape
    weights, tally = np.zeros((features, actions + 1), np.float32), np.zeros(1, TALLY)
    weights[:rows, :actions] = q
    best, policy[:] = weights[:rows, :actions].max(axis=1), weights[:rows, :actions].argmax(axis=1)
    tally["sigma"] = best[::CHOICES].sum(dtype=np.float64)
    stale, stale_rows = np.zeros(rows, bool), np.zeros(rows + 1, np.uint32)
    return Robot(weights, best, policy, np.zeros(rows, np.int64), stale, stale_rows, np.zeros(window), tally)


@inlined
def learn_trial(robot: Robot, lesson: Lesson, steps: Records, outcome: Record, paid: int) -> None:
    """Update for each decision in the order they were made. A view reward, at step `paid`, ends the robot's part."""
    role, first = lesson.role, outcome.first_step[lesson.role]
    ending = first + outcome.steps[role] - 1
    last = ending if paid == UNPAID else paid
    # Backward, all of each target but its max Q(s', ·), which must be read after the updates before it.
    final = final_reward(lesson.pay, outcome, role) if paid == UNPAID else lesson.view_reward
    robot.tally[0].wins_in_a_row = (robot.tally[0].wins_in_a_row + 1) * (final > 0)
    returned, end, next_best = final, outcome.ticks if last == ending else steps[last + 1].tick, f32(0)
    for index in range(last, first - 1, -1):
        step = steps[u32(index)]
        gamma, lam = lesson.decay[u32(end - step.tick), 0], lesson.decay[u32(end - step.tick), 1]
        later = final if index == last else gamma * lam * returned
        known = shaping(lesson.pay, outcome, role, step.tick, end) + later
        bootstrap = f32(0) if index == last else gamma * (f32(1) - lam)
        lesson.returns[u32(index - first), 0], lesson.returns[u32(index - first), 1] = known, bootstrap
        returned, end, next_best = known + bootstrap * next_best, step.tick, robot.best[u32(step.row)]
    for index in range(first, last + 1):
        next_best = robot.best[u32(steps[u32(min(index + 1, last))].row)]
        target = lesson.returns[u32(index - first), 0] + lesson.returns[u32(index - first), 1] * next_best
        _update(robot, lesson, u32(steps[u32(index)].row), u32(steps[u32(index)].action), target)


@inlined
def _update(robot: Robot, lesson: Lesson, row: int, action: int, target: float) -> None:
    q, value, tally, groups = lesson.q, u32(len(lesson.q) - 1), robot.tally[0], lesson.parents.shape[1]
    add_up(robot.weights, lesson.parents, row, q)
    error = target - q[action] - q[value]
    for group in range(groups):
        robot.weights[u32(lesson.parents[row, group]), action] += lesson.alpha * error
        robot.weights[u32(lesson.parents[row, group]), value] += lesson.value_alpha * error
    q[action] += lesson.alpha * error * f32(groups)
    best = q[0]
    for other in range(1, value):
        best = max(best, q[other])
    best += q[value] + lesson.value_alpha * error * f32(groups)
    tally.sigma += (np.float64(best) - robot.best[row]) * (row % CHOICES == 0)
    robot.best[row], robot.stale_rows[u32(tally.stale)] = best, row
    tally.stale += not robot.stale[row]
    robot.stale[row] = True


@inlined
def _greedy(robot: Robot, lesson: Lesson, row: int) -> int:
    add_up(robot.weights, lesson.parents, row, lesson.q)
    return best_of(lesson.q, len(lesson.q) - 1)


@inlined
def renew(robot: Robot, lesson: Lesson) -> None:
    tally = robot.tally[0]
    for row in robot.stale_rows[: tally.stale]:
        action, robot.stale[row] = _greedy(robot, lesson, row), False
        if action != robot.policy[row]:
            robot.policy[row] = action
            robot.changed_at[row] = tally.changed_at = tally.trials
    tally.renewals, tally.stale = tally.renewals + 1, 0


@compiled
def fill_greedy(robot: Robot, lesson: Lesson, table: Array) -> None:
    for row in range(len(table)):
        table[row] = _greedy(robot, lesson, row)
