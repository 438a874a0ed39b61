"""From features to a preference for each option: a sum of small tables, or a small network."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match.features import FEATURES
from onboard.brain.match.options import CHOICES, OPTIONS
from onboard.brain.match.settings import MAX_EDGES, MatchBrain, Table, rows_of

Floats = NDArray[np.float32]
SPANS = tuple(pairwise(np.cumsum([0, *map(len, CHOICES)]).tolist()))
"""The options that belong to each choice."""
INPUT_LIMIT = 3.0


class Indexer(NamedTuple):
    """Finds each table's row. An axis is one feature with one set of edges, which several tables may share."""

    features: NDArray[np.int32]
    edges: Floats
    """By axis, filled up with infinity."""
    strides: NDArray[np.int32]
    """By table and axis."""
    first_rows: NDArray[np.int32]

    def rows(self, values: Floats) -> NDArray[np.int64]:
        cells = (values[self.features, None] >= self.edges).sum(axis=1)
        return np.asarray(self.strides @ cells + self.first_rows)


def indexer_of(tables: Sequence[Table], names: Sequence[str] = FEATURES) -> Indexer:
    axes = list(dict.fromkeys(axis for table in tables for axis in table.items()))
    edges, strides = np.full((len(axes), MAX_EDGES), np.inf, np.float32), np.zeros((len(tables), len(axes)), np.int32)
    for number, (_, own) in enumerate(axes):
        edges[number, : len(own)] = own
    for number, table in enumerate(tables):
        stride = 1
        for axis in reversed(table.items()):
            strides[number, axes.index(axis)] = stride
            stride *= len(axis[1]) + 1
    first_rows = np.cumsum([0, *map(rows_of, tables)], dtype=np.int32)[:-1].copy()
    return Indexer(np.array([names.index(name) for name, _ in axes], np.int32), edges, strides, first_rows)


def layer_shapes(brain: MatchBrain) -> list[tuple[int, int]]:
    """The shapes of a policy's weights, in the order that it stores them.

    Tables are one array, with a column for each option. A network has the middle and the scale of each feature, and
    then a layer each with its biases in the last row.
    """
    if brain.tables:
        return [(sum(map(rows_of, brain.tables)), OPTIONS)]
    return [(2, len(FEATURES)), *((n + 1, m) for n, m in pairwise((len(FEATURES), *brain.hidden, OPTIONS)))]


def split(brain: MatchBrain, weights: Floats) -> list[Floats]:
    shapes = layer_shapes(brain)
    parts = np.split(weights, np.cumsum([rows * columns for rows, columns in shapes])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def network_layers(layers: Sequence[Floats], values: Floats) -> list[Floats]:
    """Return the input and every layer's output. `values` has the features along its last axis."""
    (middle, scale), *rest = layers
    outputs = [np.clip((values - middle) * scale, -INPUT_LIMIT, INPUT_LIMIT)]
    for number, layer in enumerate(rest, 1):
        output = outputs[-1] @ layer[:-1]
        output += layer[-1]
        outputs.append(output if number == len(rest) else np.maximum(output, 0, out=output))
    return outputs


class Model:
    def __init__(self, brain: MatchBrain, weights: Floats) -> None:
        self._layers, self._indexer = split(brain, weights), indexer_of(brain.tables) if brain.tables else None

    def votes(self, values: Floats) -> Floats:
        """Each table's preference for each option. A network has one row."""
        if self._indexer is None:
            return network_layers(self._layers, values)[-1][None]
        return self._layers[0][self._indexer.rows(values)]

    def choose(self, values: Floats) -> list[int]:
        """The best move, facing and handling."""
        total = self.votes(values).sum(axis=0)
        return [int(total[first:end].argmax()) for first, end in SPANS]
