"""A drill's network as a player."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.belief.state import Belief
from onboard.brain.match.models import Floats, network_layers
from onboard.brain.network.inputs import inputs_of
from onboard.brain.network.outputs import Outputs, is_due, motion_of
from onboard.brain.network.settings import NetworkBrain
from onboard.brain.setup import Setup
from onboard.brain.signals import NO_ACTION, NO_STATE, Decision, Senses


class Network:
    """It computes in 64 bits, so that a robot and the trainer round to the same millimetre on any machine."""

    def __init__(self, brain: NetworkBrain, weights: Floats) -> None:
        ends = np.cumsum([rows * columns for rows, columns in brain.shapes])
        parts = np.split(weights.astype(np.float64), ends[:-1])
        self._layers: list[Any] = [part.reshape(shape) for part, shape in zip(parts, brain.shapes, strict=True)]

    def __call__(self, inputs: NDArray[Any]) -> NDArray[Any]:
        """From INPUTS to OUTPUTS, along the last axis."""
        return np.tanh(network_layers(self._layers, inputs)[-1])


class NetworkPlayer:
    def __init__(self, brain: NetworkBrain, weights: Floats, setup: Setup) -> None:
        self._network, self._setup = Network(brain, weights), setup
        self._period_ms, self._auto_kick = round(brain.decision_s * 1000), brain.auto_kick
        self.reset()

    def reset(self) -> None:
        self._waited_ms = self._period_ms

    def decide(self, belief: Belief, senses: Senses, elapsed_ms: int) -> Decision:
        self._waited_ms += elapsed_ms
        if is_due(self._waited_ms, elapsed_ms, self._period_ms):
            inputs = np.array(inputs_of(belief, self._setup), np.float32)
            self._outputs, self._waited_ms = Outputs(*self._network(inputs).tolist()), 0
        return Decision(NO_STATE, NO_ACTION, motion_of(self._outputs, belief, self._setup, self._auto_kick))
