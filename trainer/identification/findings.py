"""A number with its 95% interval, or the reason why the logs cannot tell it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, error: float, samples: int, bias: float = 0.0) -> "Estimate":
        """`error` is a standard error that came from so many samples. `bias` is one that all of them share."""
        half = math.hypot(float(stdtrit(max(samples - 1, 1), 0.975)) * error, 1.96 * bias)
        return cls(float(value), float(value - half), float(value + half))

    @classmethod
    def mean_of(cls, samples: Sequence[float], least_scatter: float, bias: float = 0.0) -> "Estimate":
        """A few samples can agree by luck, so their scatter counts as at least `least_scatter`."""
        scatter = max(float(np.std(samples, ddof=1)), least_scatter)
        return cls.around(float(np.mean(samples)), scatter / math.sqrt(len(samples)), len(samples), bias)

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    def shifted(self, by: float) -> "Estimate":
        return Estimate(*(number + by for number in self))

    def within(self, least: float, most: float = math.inf) -> "Estimate":
        return Estimate(*(min(max(number, least), most) for number in self))


class Finding(NamedTuple):
    name: str
    """A scenario's setting, with its dot, or else plain words."""
    unit: str
    estimate: Estimate | None
    note: str = ""
    """Without an estimate, this says why."""


def if_sharp(
    name: str, unit: str, estimate: Estimate, widest: float, otherwise: str, most: float = math.inf
) -> Finding:
    """An interval of more than `widest` to each side says less than the base scenario's guess does."""
    if estimate.half_width <= widest:
        return Finding(name, unit, estimate.within(0.0, most))
    return Finding(name, unit, None, otherwise)
