"""What the learner needs from a simulator: many worlds at once, each with the same players."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Outcomes = NDArray[np.void]

# One finished episode. `touches` counts the players who touched the ball; each reward counts once for the team.
OUTCOME = np.dtype(
    [("touches", "i4"), ("goal", "i4"), ("goal_reward", "f4"), ("shaping_reward", "f4"), ("seconds", "f4")]
)


class Shape(NamedTuple):
    players: int
    worlds: int
    observations: int
    actions: int
    privileged: int = 0  # further columns after the observations, which only the value network is shown


class Step(NamedTuple):
    rewards: Floats  # [player, world]
    ended: NDArray[np.bool_]  # [world]
    outcomes: Outcomes  # a record for each episode that finished
    idle: NDArray[np.bool_] | None = None  # [world] or [player, world]: those that sat this step out, and teach nothing


class Worlds(Protocol):
    """The learner copies what it keeps, so a simulator may hand out the same arrays at every step."""

    @property
    def shape(self) -> Shape: ...

    @property
    def step_seconds(self) -> float:
        """How long an action is held."""

    def observe(self) -> Floats:
        """Return what the players see now, as [player, world, observation], in any units."""

    def step(self, actions: Floats) -> Step:
        """Hold [player, world, action], each in -1 to 1. A world that ends starts its next episode at once."""
