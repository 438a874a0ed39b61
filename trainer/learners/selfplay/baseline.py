"""The value baseline: what a moment is worth to the home team.

It is a sum of one number from each table row of all four robots, and from tables of the true state, with the away
team's counted negative. So it knows what no single robot can see.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match.models import Floats, Indexer, indexer_of
from onboard.brain.match.settings import Table, rows_of
from onboard.brain.setup import Setup
from trainer.compiler.jit import f32, inlined, kernel, u32
from trainer.compiler.maths import ONE, ZERO
from trainer.compiler.records import LANES, Records, allocate, lanes
from trainer.learners.selfplay.truth import TRUTHS, Sizes, describe_truth, sizes_of, truth_tables
from trainer.world.choosers import Trail, find_rows
from trainer.world.outcomes import TEAM

ROBOTS = 2 * TEAM
_VISITS_DOUBTED = 4
_TRUTH_WEIGHT = f32(2)
"""The true state's few tables count double, so that they learn as fast as the robots' many."""


class Baseline(NamedTuple):
    """Each thread has its own, and all share `values`."""

    values: Floats
    errors: Floats
    """For each row, the sum of its errors and its visits."""
    indexer: Indexer
    sizes: Sizes
    truth: Records
    truth_values: Floats
    """The same memory as `truth`."""
    truth_rows: NDArray[np.int32]
    cells: Floats


def new_baselines(tables: Sequence[Table], setup: Setup, count: int) -> list[Baseline]:
    own, first = truth_tables(setup), sum(map(rows_of, tables))
    indexer, values = indexer_of(own, TRUTHS), np.zeros(first + sum(map(rows_of, own)), np.float32)
    indexer.first_rows[:] += first

    def one() -> Baseline:
        truth, cells = (
            allocate(np.dtype(np.float32), rows, LANES) for rows in (len(TRUTHS), len(indexer.features) + 1)
        )
        named, rows = truth.reshape(-1).view(lanes(" ".join(TRUTHS))), np.zeros((2, len(own), LANES), np.int32)
        return Baseline(
            values, np.zeros((len(values), 2), np.float32), indexer, sizes_of(setup), named, truth, rows, cells
        )

    return [one() for _ in range(count)]


def improve(baselines: Sequence[Baseline], beta: float) -> None:
    errors, visits = np.sum([baseline.errors for baseline in baselines], axis=0).T
    baselines[0].values[:] += beta * errors / (visits + _VISITS_DOUBTED)
    for baseline in baselines:
        baseline.errors[:] = 0


@inlined
def _sum(values: Floats, rows: NDArray[Any], i: int) -> float:
    total = ZERO
    for table in range(len(rows)):
        total += values[u32(rows[table, i])]
    return total


@inlined
def _note(errors: Floats, rows: NDArray[Any], i: int, error: float) -> None:
    for table in range(len(rows)):
        row = u32(rows[table, i])
        errors[row, 0], errors[row, 1] = errors[row, 0] + error, errors[row, 1] + ONE


@kernel
def find_value(baseline: Baseline, trail: Trail, at: int, out: Floats) -> None:
    for i in range(LANES):
        out[i] = ZERO
    for team in range(2):
        sign, truth_rows = -ONE if team else ONE, baseline.truth_rows[team]
        describe_truth(trail, at, team, baseline.sizes, baseline.truth[0])
        find_rows(baseline.indexer, baseline.truth_values, truth_rows, baseline.cells, baseline.cells[-1])
        for i in range(LANES):
            out[i] += sign * _TRUTH_WEIGHT * _sum(baseline.values, truth_rows, i)
        for number in range(team * TEAM, (team + 1) * TEAM):
            rows, on_field = trail.rows[at, number], trail.on_field[at, number]
            for i in range(LANES):
                out[i] += sign * f32(on_field[i]) * _sum(baseline.values, rows, i)


@kernel
def note_errors(baseline: Baseline, trail: Trail, at: int, delta: Floats) -> None:
    """Call this for the decision whose value was found last."""
    for team in range(2):
        sign, truth_rows = -ONE if team else ONE, baseline.truth_rows[team]
        for i in range(LANES):
            _note(baseline.errors, truth_rows, i, sign * delta[i])
        for number in range(team * TEAM, (team + 1) * TEAM):
            rows, on_field = trail.rows[at, number], trail.on_field[at, number]
            for i in range(LANES):
                if on_field[i]:
                    _note(baseline.errors, rows, i, sign * delta[i])
