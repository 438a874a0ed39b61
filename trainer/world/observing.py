"""A drill's observations, copied from a batch's lanes to arrays by robot and world."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.signals import NO_LINE, UNSEEN
from trainer.compiler.jit import Record, compiled, f32, inlined, specialised
from trainer.compiler.maths import ONE, ZERO, clamp, cos_sin
from trainer.compiler.records import Records
from trainer.world.batch import DrillBatch
from trainer.world.constants import NO_BELIEF
from trainer.world.outcomes import TEAM

_THINGS = {"ball": "range", "goal": "range", "mate": "range", "opening": "width", "own_goal": "range"}
OBSERVATIONS = (
    *(f"{thing}_{part}" for thing, size in _THINGS.items() for part in ("seen", "cos", "sin", size)),
    *("line_seen", "line_cos", "line_sin", "held", "mate_gone"),
)
_THOUSANDTH = f32(0.001)


@inlined
def _put_bearing(row: NDArray[Any], at: int, seen: bool, bearing: int) -> None:
    cos, sin = cos_sin(f32(bearing) * _THOUSANDTH)
    row[at], row[at + 1], row[at + 2] = (ONE, clamp(cos, ONE), clamp(sin, ONE)) if seen else (ZERO, ZERO, ZERO)


@inlined
def _put_thing(row: NDArray[Any], at: int, thing: Record, i: int, most: float) -> None:
    _put_bearing(row, at, thing.range[i] != UNSEEN, thing.bearing[i])
    row[at + 3] = min(f32(thing.range[i]) * _THOUSANDTH, most)


@compiled
def _observe(
    robots: Records,
    first: int,
    lanes: int,
    farthest: float,
    gone_ms: int,
    feels: bool,
    out: NDArray[Any],
    states: NDArray[Any],
) -> None:
    for number in range(TEAM):
        robot, table, line = robots[number], robots[number].table, robots[number].belief.line
        for i in range(lanes):
            row = out[number, first + i]
            _put_thing(row, 0, table.ball, i, farthest)
            _put_thing(row, 4, table.goal, i, farthest)
            _put_thing(row, 8, table.mate, i, farthest)
            _put_thing(row, 12, table.opening, i, f32(3.14))
            _put_thing(row, 16, table.own_goal, i, farthest)
            _put_bearing(row, 20, feels & (line[i] != NO_LINE), line[i])
            row[23], row[24] = robot.held[i] != 0, table.mate.unseen_ms[i] >= gone_ms
            states[number, first + i] = table.state[i]
            if not robot.present[i]:
                row[:], states[number, first + i] = ZERO, 0


class Window:
    """One batch's part of arrays that run by robot and world. `first` is the world of its first lane."""

    def __init__(self, batch: DrillBatch, first: int) -> None:
        self.batch, self._first, self._memory = batch, first, batch._memory
        self._feels = bool(self._memory.seats[0]["belief"] != NO_BELIEF)
        arrays = np.empty((0, 0, 0), np.float32), np.empty((0, 0), np.int32)
        self._observe = specialised(_observe, self._memory.robots, 0, 0, 0.0, 0, False, *arrays)

    def observe(self, observations: NDArray[np.float32], states: NDArray[np.int32]) -> None:
        """Fill two whole arrays. Compiled code does not check that they are of these types."""
        farthest, gone_ms = self.batch.scenario.camera.calibrated_range, self.batch._players.rules.gone_ms
        self._observe(
            self._memory.robots, self._first, self.batch.lanes, farthest, gone_ms, self._feels, observations, states
        )

    def of_robots(self, *path: str) -> NDArray[Any]:
        """A copy of one of the team's quantities, by robot and lane."""
        values = self._memory.robots
        for name in path:
            values = values[name]
        return np.array(values[:TEAM, : self.batch.lanes])
