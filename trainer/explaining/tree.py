"""A small decision tree, grown best split first by Gini's impurity. Each leaf is one rule."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match.models import Floats

_QUANTILES = np.linspace(0.02, 0.98, 49)
_LEAST_GAIN = 0.004
"""A split that sorts a smaller share of all samples than this is not worth a reader's time."""
_MOST_FEATURES_IN_A_RULE = 4

Spans = dict[int, tuple[float, float]]
"""For each feature, the lowest value that is inside, and the first that is too high."""


class Leaf(NamedTuple):
    spans: Spans
    label: int

    def covers(self, values: Floats) -> NDArray[np.bool_]:
        inside = np.ones(len(values), bool)
        for feature, (low, high) in self.spans.items():
            inside &= (values[:, feature] >= np.float32(low)) & (values[:, feature] < np.float32(high))
        return inside


class _Node(NamedTuple):
    leaf: Leaf
    samples: NDArray[np.int64]
    gain: float
    feature: int
    edge: int


def grow(values: Floats, labels: NDArray[np.int32], most_leaves: int) -> list[Leaf]:
    """The leaves cover every possible sample, and no two overlap. Edges are whole hundredths."""
    edges = [np.unique(column.round(2)) for column in np.quantile(values, _QUANTILES, axis=0).T]
    cells = [np.searchsorted(own.astype(np.float32), values[:, n], "right") for n, own in enumerate(edges)]
    kinds = int(labels.max()) + 1

    def purity(counts: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.asarray((counts**2).sum(axis=-1) / np.maximum(counts.sum(axis=-1), 1))

    def node(spans: Spans, samples: NDArray[np.int64]) -> _Node:
        own, best = labels[samples], (0.0, 0, 0)
        total = np.bincount(own, minlength=kinds)
        for feature in spans if len(spans) == _MOST_FEATURES_IN_A_RULE else range(len(edges)):
            counts = np.bincount(cells[feature][samples] * kinds + own, minlength=(len(edges[feature]) + 1) * kinds)
            below = counts.reshape(-1, kinds).cumsum(axis=0)[:-1]
            gains = purity(below) + purity(total - below) - purity(total)
            best = max(best, (float(gains.max()), feature, int(gains.argmax())))
        return _Node(Leaf(spans, int(total.argmax())), samples, *best)

    nodes = [node({}, np.arange(len(labels)))]
    for _ in range(4 * most_leaves):
        place = int(np.argmax([candidate.gain for candidate in nodes]))
        (spans, _), samples, gain, feature, edge = nodes[place]
        (low, high), at = spans.get(feature, (-math.inf, math.inf)), float(edges[feature][edge])
        if gain < _LEAST_GAIN * len(labels):
            break
        under = cells[feature][samples] <= edge
        halves = (
            node(spans | {feature: (low, at)}, samples[under]),
            node(spans | {feature: (at, high)}, samples[~under]),
        )
        grown = [*nodes[:place], *halves, *nodes[place + 1 :]]
        if len(_joined([each.leaf for each in grown])) > most_leaves:
            break
        nodes = grown
    return _joined([each.leaf for each in nodes])


def _joined(leaves: list[Leaf]) -> list[Leaf]:
    """Make one rule of two neighbours that say the same."""
    anything = -math.inf, math.inf
    for place, (one, other) in enumerate(pairwise(leaves)):
        differing = [n for n in one.spans | other.spans if one.spans.get(n) != other.spans.get(n)]
        if one.label == other.label and len(differing) == 1:
            (low, end), (start, high) = (leaf.spans.get(differing[0], anything) for leaf in (one, other))
            spans = {n: span for n, span in (one.spans | {differing[0]: (low, high)}).items() if span != anything}
            if end == start:
                return _joined([*leaves[:place], Leaf(spans, one.label), *leaves[place + 2 :]])
    return leaves
