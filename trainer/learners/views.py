"""The first paper's rewards, which reward one action in certain cells whatever then becomes of the ball."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.settings import ROLES, Grid, Role
from onboard.support.errors import InputError
from onboard.support.settings import Settings
from trainer.compiler.jit import Record, kernel
from trainer.compiler.records import Records
from trainer.scenarios.schema import Reward, Scenario

UNPAID = -1


class View(Settings, frozen=True):
    """A reward for one action in certain cells. Directions run clockwise from 0 ahead; an empty list is any."""

    role: Role
    action: str
    reward: Reward = 1.0
    ball_directions: tuple[int, ...] = ()
    ball_distances: tuple[int, ...] = ()
    goal_directions: tuple[int, ...] = ()
    mate_directions: tuple[int, ...] = ()


def check_views(scenario: Scenario, views: tuple[View, ...]) -> None:
    if len({view.role for view in views}) < len(views):
        raise InputError(scenario.name, "`learners.async-q.views` names a role twice", "Give each role at most one.")
    for view in views:
        if view.action not in {action.name for action in scenario.actions}:
            cause = f"`learners.async-q.views` names the unknown action {view.action[:40]!r}"
            raise InputError(scenario.name, cause, "Use a name from `actions`.")


def paying_actions(scenario: Scenario, views: tuple[View, ...]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return the action that pays, or UNPAID, by role and table row; and what it pays each role."""
    space, names = scenario.state, [action.name for action in scenario.actions]
    actions = np.full((len(ROLES), *space.shape, ROWS_A_STATE), UNPAID, np.int8)
    rewards = np.zeros(len(ROLES), np.float32)
    for view in views:
        ball = _cells(space.ball, space.shape[0], view.ball_directions, view.ball_distances)
        goal = _cells(space.goal, space.shape[1], view.goal_directions, ())
        mate = _cells(space.mate, space.shape[2], view.mate_directions, ())
        role = ROLES.index(view.role)
        actions[role][np.ix_(ball, goal, mate)], rewards[role] = names.index(view.action), view.reward
    return actions.reshape(len(ROLES), -1), rewards


def _cells(grid: Grid, count: int, directions: tuple[int, ...], distances: tuple[int, ...]) -> NDArray[np.bool_]:
    if not directions and not distances:
        return np.ones(count, bool)
    sectors, rings = max(1, len(grid.bearings_deg)), len(grid.ranges_m) + 1
    sector, ring = np.divmod(np.arange(count) - 1, rings)
    ahead = sum(edge <= 0 for edge in grid.bearings_deg)
    in_direction = np.isin((ahead - sector) % sectors, directions or range(sectors))
    return in_direction & np.isin(ring, distances or range(rings)) & (sector >= 0) & (sector < sectors)


@kernel
def first_paid(paying: NDArray[Any], steps: Records, outcome: Record, role: int) -> int:
    """Return the index of the step at which this robot was first paid, or UNPAID."""
    for index in range(outcome.first_step[role], outcome.first_step[role] + outcome.steps[role]):
        if paying[steps[index].row] == steps[index].action:
            return index
    return UNPAID
