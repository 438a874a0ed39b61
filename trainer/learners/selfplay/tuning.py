"""Tuning the steering's numbers while the choices are learned: REINFORCE on the numbers themselves.

Each batch plays one round with every number changed a little at random, and the next with the opposite changes. The
difference between the two rounds' rewards, times the changes, is the gradient.
"""

import math

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match.skills import MOST_CHANGE, USUAL_SKILLS, Skills
from trainer.world.outcomes import TEAM

Doubles = NDArray[np.float64]
_SPREAD = 0.2
"""Of the changes, in logarithms."""
_SENSITIVE = {"corner": 0.5, "bank": 0.25, "keeper_depth": 0.7}
"""These change by only a share of the usual spread."""
_SCALES = np.array([_SENSITIVE.get(name, 1.0) for name in Skills._fields])
_MEMORY = 0.95
_DECAY = 0.06
"""A pull toward the defaults, without which a number that hardly matters would wander."""


def skills_at(logs: Doubles) -> Doubles:
    """From logarithms of the change to the numbers, by robot and skill."""
    return np.asarray(np.exp(logs * _SCALES).clip(1 / MOST_CHANGE, MOST_CHANGE) * USUAL_SKILLS)


class Tuner:
    def __init__(self, alike: bool) -> None:
        """Robots that are `alike` share their numbers."""
        self.logs, self.square = np.zeros((TEAM, len(USUAL_SKILLS))), np.zeros(1)
        self._kinds = 1 if alike else TEAM

    def draw(self, random: np.random.Generator, batches: int) -> Doubles:
        """One set of changes for each batch."""
        signs = random.choice((-_SPREAD, _SPREAD), (batches, self._kinds, len(USUAL_SKILLS)))
        return np.broadcast_to(signs, (batches, *self.logs.shape))

    def step(self, changes: Doubles, gains: Doubles, alpha: float) -> None:
        """`gains` say how much better each batch did with its changes than with their opposites."""
        square = float(np.sum(gains**2))
        self.square[0] = max(_MEMORY * self.square[0] + (1 - _MEMORY) * square, square / 4, 1e-9)
        gradient = np.tensordot(gains, changes / _SPREAD, 1) / math.sqrt(self.square[0])
        self.logs += alpha * (gradient - _DECAY * self.logs)
        np.clip(self.logs, -math.log(MOST_CHANGE), math.log(MOST_CHANGE), out=self.logs)

    def exported(self) -> tuple[dict[str, float], dict[str, float]]:
        first, second = (
            {name: float(f"{number:.3g}") for name, number in zip(Skills._fields, own, strict=True)}
            for own in skills_at(self.logs)
        )
        return first, second
