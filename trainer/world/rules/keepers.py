"""A drill's keepers: which one an episode gets, and how it moves."""

import numpy as np
from numpy.typing import NDArray

from trainer.compiler.jit import Record, f32, kernel
from trainer.compiler.maths import HALF, ONE, ZERO, clamp, uniform
from trainer.scenarios.schema import Opponent, Scenario
from trainer.world.constants import lag_over, steps_a_tick

_SETTLED = f32(1e-6)
_PARKED = f32(0.25)
"""The share of drawn keepers that never move."""
_OWN, _LEAST, _MOST = range(3)


def keepers_of(scenario: Scenario) -> NDArray[np.float32]:
    """By opponent; by its own, least and most; and by x, follow, reach, speed, and the share of a gap a step closes."""
    dt = scenario.tick / steps_a_tick(scenario)
    spans = [(own, *_extremes(scenario, own)) for own in scenario.opponents]
    rows = [[(o.x, o.follow, o.reach, o.speed, 1 - lag_over(o.lag, dt)[0]) for o in span] for span in spans]
    return np.array(rows, np.float32).reshape(-1, 3, 5)


def _extremes(scenario: Scenario, own: Opponent) -> tuple[Opponent, Opponent]:
    """The limits of the keepers that practice draws in this one's place."""
    field, robot = scenario.field, scenario.robot
    farthest = max(field.length / 2 - robot.radius / 4, abs(own.x))
    reach = min(1.5 * max(own.reach, field.goal_width / 2), field.width / 2)
    return (
        Opponent(max(own.x - 2.5 * robot.radius, -farthest), min(own.follow, 0), 0, 0, max(own.lag, 0.6)),
        Opponent(min(own.x + 2.5 * robot.radius, farthest), max(own.follow, 1.2), reach, 2 * robot.speed, 0.05),
    )


@kernel
def use_own(keeper: Record, i: int, span: NDArray[np.float32], key: int, number: int, spread: float) -> None:
    keeper.x[i], keeper.follow[i], keeper.reach[i], keeper.speed[i], closing = span[_OWN]
    keeper.closing[i] = min(closing * (ONE + spread * uniform(key, 3 + number, -ONE, ONE)), ONE)


@kernel
def draw(keeper: Record, i: int, span: NDArray[np.float32], key: int) -> None:
    least, most = span[_LEAST], span[_MOST]
    keeper.x[i], keeper.follow[i] = uniform(key, 0, least[0], most[0]), uniform(key, 1, least[1], most[1])
    keeper.reach[i], keeper.speed[i] = uniform(key, 2, least[2], most[2]), uniform(key, 3, least[3], most[3])
    keeper.closing[i] = least[4] + (most[4] - least[4]) * uniform(key, 4, ZERO, ONE) ** 2
    parked = uniform(key, 5, ZERO, ONE)
    if parked < _PARKED:  # Half stand in the middle, and half to either side.
        keeper.speed[i], keeper.follow[i] = ZERO, ZERO if parked < HALF * _PARKED else uniform(key, 1, -ONE, ONE)


@kernel
def shadow_ball(robot: Record, ball: Record, dt: float, lanes: int) -> None:
    """Close on the target as one first-order lag does, but no faster than the keeper's speed."""
    keeper, per_second = robot.drill, ONE / dt
    for i in range(lanes):
        error = clamp(keeper.follow[i] * ball.y[i], keeper.reach[i]) - robot.y[i]
        step = clamp(error * keeper.closing[i], keeper.speed[i] * dt) if abs(error) > _SETTLED else ZERO
        robot.y[i] += step
        robot.vy[i] = step * per_second
