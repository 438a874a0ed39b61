"""A dense network with its backward pass, and the running scale of its inputs."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match.models import INPUT_LIMIT
from trainer.learners.gaussian.worlds import Floats


class Units(NamedTuple):
    """What kind of network to make."""

    relu: bool
    """Or else tanh."""
    input_limit: float
    least_deviation: float
    """An input is scaled as if it varied at least this much."""


TANH = Units(relu=False, input_limit=5.0, least_deviation=0.001)
ON_ROBOT = Units(relu=True, input_limit=INPUT_LIMIT, least_deviation=0.2)
"""Those of `network_layers`. An input that hardly varied in training must not swamp the others on a real robot."""


class Network:
    """Hidden layers under a linear output, which starts near zero."""

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator, units: Units = TANH) -> None:
        self._relu = units.relu
        self.weights = [rng.normal(0, n**-0.5, (n, m)).astype(np.float32) for n, m in pairwise(sizes)]
        self.weights[-1] *= 0.01
        self.biases = [np.zeros(size, np.float32) for size in sizes[1:]]

    @property
    def parameters(self) -> list[Floats]:
        return self.weights + self.biases

    def forward(self, inputs: Floats) -> list[Floats]:
        """Return every layer's activity as [sample, unit], from the inputs to the outputs."""
        layers = [inputs]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            layer = layers[-1] @ weights
            layer += biases
            if weights is not self.weights[-1]:
                self._activate(layer)
            layers.append(layer)
        return layers

    def _activate(self, layer: Floats) -> None:
        if self._relu:
            layer.clip(0, np.inf, out=layer)  # four times as fast as `maximum`
        else:
            np.tanh(layer, out=layer)

    def backward(self, layers: list[Floats], slope: Floats) -> list[Floats]:
        """Given an objective's slope in the outputs, return its gradient in the order of `parameters`."""
        by_weights: list[Floats] = []
        by_biases: list[Floats] = []
        ones = np.ones(len(slope), slope.dtype)  # BLAS sums columns several times faster than `sum` does
        for depth in reversed(range(len(self.weights))):
            by_weights.insert(0, layers[depth].T @ slope)
            by_biases.insert(0, ones @ slope)
            if depth:
                slope = np.dot(slope, self.weights[depth].T)
                slope *= layers[depth] > 0 if self._relu else 1 - np.square(layers[depth])
        return by_weights + by_biases


class Normaliser:
    """Scales each observation by the mean and deviation of all those seen so far."""

    def __init__(self, size: int, units: Units = TANH) -> None:
        self._limit, self._least_variance = units.input_limit, units.least_deviation**2
        self._count = np.zeros((), np.int64)
        self._sum, self._sum_of_squares = np.zeros(size), np.zeros(size)
        self.mean, self.scale = np.zeros(size, np.float32), np.ones(size, np.float32)
        self.memory: list[NDArray[Any]] = [self._count, self._sum, self._sum_of_squares, self.mean, self.scale]

    def __call__(self, observations: Floats) -> Floats:
        scaled = observations - self.mean
        scaled *= self.scale
        return scaled.clip(-self._limit, self._limit, out=scaled)

    def include(self, observations: Floats) -> None:
        precise = observations.astype(np.float64)
        self._count += len(precise)
        self._sum += np.einsum("ij->j", precise)
        self._sum_of_squares += np.einsum("ij,ij->j", precise, precise)
        mean = self._sum / self._count
        self.mean[:] = mean
        self.scale[:] = np.maximum(self._sum_of_squares / self._count - mean**2, self._least_variance) ** -0.5
