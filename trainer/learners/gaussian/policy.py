"""The policy π(a | s), and the gradient that improves it."""

import math
from collections.abc import Sequence

import numpy as np

from trainer.learners.gaussian.network import TANH, Network, Units
from trainer.learners.gaussian.worlds import Floats

_LEAST_LOG_DEVIATION = math.log(1e-6)
MOST_DEVIATION = 1e3
"""Far too high a rate should give a poor score, not an overflow."""


class GaussianPolicy:
    """a ~ N(tanh(network(s)), σ²), with one learned σ for each action.

    The tanh keeps the mean inside the actions' range, where the noise still changes what the player does.
    """

    def __init__(self, sizes: Sequence[int], deviation: float, rng: np.random.Generator, units: Units = TANH) -> None:
        self.network = Network(sizes, rng, units)
        self.log_deviation = np.full(sizes[-1], math.log(deviation), np.float32)

    @property
    def parameters(self) -> list[Floats]:
        return [*self.network.parameters, self.log_deviation]

    def mean(self, states: Floats) -> Floats:
        return np.tanh(self.network.forward(states)[-1])

    def sample(self, states: Floats, rng: np.random.Generator) -> Floats:
        mean = self.mean(states)
        noise: Floats = rng.standard_normal(mean.shape, np.float32)
        noise *= np.exp(self.log_deviation)
        return mean + noise

    def bound_deviation(self, most: float) -> None:
        self.log_deviation.clip(_LEAST_LOG_DEVIATION, math.log(most), out=self.log_deviation)

    def gradient(self, states: Floats, actions: Floats, weights: Floats, entropy_bonus: float) -> list[Floats]:
        """The paper's equation 3: the sum of ∇ log π(a | s) × weight. The bonus adds to it ∇ entropy."""
        layers = self.network.forward(states)
        mean, deviation = np.tanh(layers[-1]), np.exp(self.log_deviation)
        noise = (actions - mean) / deviation
        by_output = weights[:, None] * noise / deviation * (1 - mean * mean)
        by_log_deviation: Floats = np.dot(weights, noise * noise - 1) + entropy_bonus
        return [*self.network.backward(layers, by_output), by_log_deviation]
