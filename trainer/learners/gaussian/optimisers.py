"""RMSProp and Adam. Both maximise their objective, and change the parameters in place."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from trainer.learners.gaussian.worlds import Floats

EPSILON = 1e-8


class RMSProp:
    """The mean square is corrected for starting at zero, or the first steps would be many times the rate."""

    def __init__(self, parameters: list[Floats], decay: float) -> None:
        self._parameters = parameters
        self._squares = _RunningMeans(parameters, decay)
        self.memory: list[NDArray[Any]] = [*parameters, *self._squares.memory]

    def step(self, gradients: list[Floats], rate: float) -> None:
        squares = self._squares.include([gradient * gradient for gradient in gradients])
        for parameter, direction, square in zip(self._parameters, self._directions(gradients), squares, strict=True):
            parameter += rate * direction / (np.sqrt(square) + EPSILON)

    def _directions(self, gradients: list[Floats]) -> list[Floats]:
        return gradients


class Adam(RMSProp):
    """RMSProp along the running mean of the gradient."""

    def __init__(self, parameters: list[Floats]) -> None:
        super().__init__(parameters, decay=0.999)
        self._means = _RunningMeans(parameters, decay=0.9)
        self.memory += self._means.memory

    def _directions(self, gradients: list[Floats]) -> list[Floats]:
        return self._means.include(gradients)


class _RunningMeans:
    def __init__(self, like: list[Floats], decay: float) -> None:
        self._means = [np.zeros_like(array) for array in like]
        self._decay = decay
        self._count = np.zeros((), np.int64)
        self.memory: list[NDArray[Any]] = [*self._means, self._count]

    def include(self, arrays: list[Floats]) -> list[Floats]:
        self._count += 1
        share = (1 - self._decay) / (1 - self._decay ** int(self._count))
        for mean, array in zip(self._means, arrays, strict=True):
            mean += share * (array - mean)
        return self._means
