"""The two kinds of policy that self-play can teach. Each turns the gradients of its preferences into a step."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from onboard.brain.match.features import FEATURES, MATCH_ROLES
from onboard.brain.match.models import Floats, layer_shapes, network_layers, split
from onboard.brain.match.options import OPTIONS
from onboard.brain.match.settings import MatchBrain, Table, rows_of
from trainer.compiler.jit import compiled, f32
from trainer.compiler.maths import ONE, ZERO
from trainer.compiler.records import LANES, allocate
from trainer.compiler.vectors import filled, plus, store, transpose
from trainer.learners.selfplay.settings import SelfPlaySettings
from trainer.world.choosers import COLUMNS, Trail

_MEMORY = 0.98
"""How much of a gradient's mean square is kept in each step."""
_MOMENTUM = 0.8


class Actor(Protocol):
    weights: Floats
    """As a MatchChooser holds them."""
    moments: Floats

    def add_gradient(self, trail: Trail, newest: int, learners: int, gradient: Floats) -> None:
        """Add what one trail teaches. `gradient` has the shape of `weights`."""

    def step(self, gradients: Floats, share: float, part: int, parts: int) -> None:
        """Move one part of the weights by the sum of the gradients, and clear that part of those."""

    def exported(self) -> Floats:
        """The weights as a policy holds them."""

    def biased(self, weights: Floats, biases: Floats) -> Floats:
        """A copy whose preferences are changed by `biases`: one row for without the ball, and one for with it."""


@compiled
def _scatter(trail: Trail, newest: int, learners: int, by_lane: Floats, gradient: Floats) -> None:
    for at in range(len(trail.rows)):
        for number in range(learners if at != newest else 0):
            rows, out = trail.rows[at, number], trail.probabilities[at, number]
            transpose(out, by_lane, COLUMNS, LANES)
            for i in range(LANES):
                own = plus(filled(ZERO, COLUMNS), ONE, by_lane, i * COLUMNS)
                for table in range(len(rows)):
                    store(plus(own, ONE, gradient, rows[table, i] * COLUMNS), gradient, rows[table, i] * COLUMNS)


@compiled
def _rmsprop(
    weights: Floats, squares: Floats, gradients: Floats, first: int, end: int, alpha: float, doubt: float
) -> None:
    total, weights, squares = gradients[0, first:end], weights[first:end], squares[first:end]
    for shard in range(1, len(gradients)):
        more = gradients[shard, first:end]
        for i in range(len(total)):
            total[i], more[i] = total[i] + more[i], ZERO
    for i in range(len(total)):
        square = total[i] * total[i]
        # A mean that starts low, or fades between rare visits, must not make one step huge.
        squares[i] = max(f32(_MEMORY) * squares[i] + f32(1 - _MEMORY) * square, f32(0.2) * square, f32(1e-12))
        weights[i], total[i] = weights[i] + alpha * total[i] / math.sqrt(squares[i] + doubt), ZERO


class Tables:
    def __init__(self, brain: MatchBrain, settings: SelfPlaySettings) -> None:
        self._settings, ((rows, _),), self._first_rows = settings, layer_shapes(brain), rows_of(brain.tables[0])
        self.weights, self.moments = (allocate(np.dtype(np.float32), rows * COLUMNS) for _ in range(2))

    def add_gradient(self, trail: Trail, newest: int, learners: int, gradient: Floats) -> None:
        _scatter(trail, newest, learners, np.zeros((LANES, COLUMNS), np.float32), gradient)

    def step(self, gradients: Floats, share: float, part: int, parts: int) -> None:
        first, end = (len(self.weights) * n // parts for n in (part, part + 1))
        alpha, doubt = f32(self._settings.alpha * share), f32(self._settings.doubt)
        _rmsprop(self.weights, self.moments, gradients, first, end, alpha, doubt)

    def exported(self) -> Floats:
        return self.weights.reshape(-1, COLUMNS)[:, :OPTIONS].flatten()

    def biased(self, weights: Floats, biases: Floats) -> Floats:
        copy = allocate(weights.dtype, len(weights))
        copy[:] = weights
        # The first table begins with the role, of which holding the ball is the last.
        by_role = copy.reshape(-1, COLUMNS)[: self._first_rows].reshape(len(MATCH_ROLES), -1, COLUMNS)
        by_role[:-1, :, :OPTIONS] += 0.5 * biases[0]
        by_role[-1, :, :OPTIONS] += biases[1]
        return copy


class Network:
    def __init__(self, brain: MatchBrain, settings: SelfPlaySettings, tables: Sequence[Table], seed: int) -> None:
        """The edges of `tables` say over what span each feature matters."""
        self._brain, self._settings, random = brain, settings, np.random.default_rng(seed)
        self.weights = np.zeros(sum(map(math.prod, layer_shapes(brain))), np.float32)
        self.moments = np.zeros((2, len(self.weights)), np.float32)
        (middle, scale), *self._layers = self._all_layers = split(brain, self.weights)
        for number, name in enumerate(FEATURES):
            edges = [edge for table in tables for edge in table.get(name, ())]
            span = max(edges) - min(edges) or 1.0  # A feature that is 0 or 1 has only one edge.
            middle[number], scale[number] = (min(edges) + max(edges)) / 2, 3 / span
        for layer in self._layers[:-1]:
            layer[:-1] = random.normal(0, math.sqrt(1 / len(layer)), layer[:-1].shape)

    def add_gradient(self, trail: Trail, newest: int, learners: int, gradient: Floats) -> None:
        older = np.arange(len(trail.rows)) != newest
        values = trail.values[older, :learners].swapaxes(2, 3).reshape(-1, len(FEATURES))
        slope = trail.probabilities[older, :learners, :OPTIONS].swapaxes(2, 3).reshape(-1, OPTIONS)
        inputs = network_layers(self._all_layers, values)[:-1]
        for layer, given, out in reversed(
            list(zip(self._layers, inputs, split(self._brain, gradient)[1:], strict=True))
        ):
            out[:-1] += given.T @ slope
            out[-1] += np.ones(len(slope), np.float32) @ slope
            if given is not inputs[0]:
                slope = slope @ layer[:-1].T
                slope *= given > 0

    def step(self, gradients: Floats, share: float, part: int, parts: int) -> None:
        """Adam, without its correction of the first steps."""
        if part == 0:
            total, (mean, squares) = gradients.sum(axis=0), self.moments
            mean += (1 - _MOMENTUM) * (total - mean)
            np.maximum(_MEMORY * squares + (1 - _MEMORY) * total**2, mean**2, out=squares)
            self.weights += self._settings.network_alpha * share * mean / np.sqrt(squares + 1e-6)
            gradients[:] = 0

    def exported(self) -> Floats:
        return self.weights.copy()

    def biased(self, weights: Floats, biases: Floats) -> Floats:
        """A network has no row for holding the ball, so it takes only the first row's share."""
        copy = weights.copy()
        copy[-OPTIONS:] += 0.5 * biases[0]
        return copy
