"""Shared weights. A table row's value is its own weight plus one for each coarser view of its state.

So a rarely visited state starts from what is known about states like it.
"""

from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.settings import StateSpace
from trainer.compiler.jit import inlined

Part = Literal["ball", "goal", "mate", "opening", "held", "alone", "stalled"]
Groups = Annotated[tuple[tuple[Part, ...], ...], Meta(max_length=12)]

SHARED: Groups = (
    ("ball", "alone", "stalled"),
    ("ball", "goal", "opening", "alone"),
    ("ball", "mate"),
    ("goal", "mate", "held"),
    ("mate", "held", "stalled"),
)


def parents_of(space: StateSpace, groups: Groups) -> NDArray[np.int32]:
    """Return, for each table row, the weights that add up to it. The first is its own."""
    shape = (*space.shape, ROWS_A_STATE)
    cells = np.indices(shape, np.int32, sparse=True)
    parts = dict(zip(("ball", "goal", "mate", "opening", "stalled"), cells, strict=True))
    parts["held"] = (parts["ball"] >= space.free_ball_cells).astype(np.int32)
    parts["alone"] = (parts["mate"] == shape[2] - 1).astype(np.int32) * (space.mate_gone_s > 0)
    parents = np.empty((*shape, 1 + len(groups)), np.int32)
    first = space.size * ROWS_A_STATE
    parents[..., 0] = np.arange(first).reshape(shape)
    for column, group in enumerate(groups, 1):
        index = np.zeros((), np.int32)
        for name in dict.fromkeys(group):
            index = index * (parts[name].max() + 1) + parts[name]
        parents[..., column] = first + index
        first += int(index.max()) + 1
    return parents.reshape(-1, parents.shape[-1])


@inlined
def add_up(weights: NDArray[Any], parents: NDArray[Any], row: int, total: NDArray[Any]) -> None:
    for column in range(len(total)):
        total[column] = weights[row, column]
    for group in range(1, parents.shape[1]):
        parent = np.uint32(parents[row, group])
        for column in range(len(total)):
            total[column] += weights[parent, column]


@inlined
def best_of(values: NDArray[Any], count: int) -> int:
    best = 0
    for action in range(1, count):
        best = action if values[action] > values[best] else best
    return best
