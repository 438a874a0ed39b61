"""What learning reads from the worlds besides their observations."""

import numpy as np

from trainer.environment.batched import Worlds
from trainer.learners.gaussian.worlds import Floats
from trainer.world.observing import PRIVILEGED
from trainer.world.outcomes import TEAM

__all__ = ["PRIVILEGED", "Effects", "with_privileged"]


def with_privileged(worlds: Worlds) -> Floats:
    """Return the observations, followed by the true state for the value network.

    No camera shows whether a pass has been made or how much time is left, and both decide what a state is worth.
    """
    seen = worlds.observations
    both = np.empty((TEAM, worlds.worlds, seen.shape[-1] + PRIVILEGED), np.float32)
    both[..., :-PRIVILEGED] = seen
    for window in worlds.windows:
        window.tell_truth(both)
    return both


class Effects:
    """How each of the table's actions would drive a robot now. One that faces a thing depends on the view."""

    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds

    def __call__(self) -> Floats:
        """Return forward, left and turn as fractions of the best, by robot, world and action."""
        drives = np.empty((TEAM, self._worlds.worlds, len(self._worlds.scenario.actions), 3), np.float32)
        for window in self._worlds.windows:
            window.try_each_action(drives)
        return drives
