"""From the network's actions to a robot's motion."""

import numpy as np

from onboard.support.errors import InputError
from trainer.drives import DRIVES
from trainer.environment.batched import Worlds
from trainer.learners.gaussian.worlds import Floats
from trainer.scenarios import Scenario

# Rows are actions; columns are forward, left and turn.
_WHEELS = np.array([[0.5, 0, -0.5], [0.5, 0, 0.5]], np.float32)
_DRIVE = ("forward", "left", "turn")


class Controls:
    """Forward, left and turn for a robot that can move sideways, and otherwise the left and the right wheel.

    The automatic kick is always armed, and any dribbler always runs.
    """

    def __init__(self, scenario: Scenario) -> None:
        actions = scenario.actions
        if not any(action.auto_kick for action in actions):
            cause = "has no action with `auto_kick`, and the paper's network only drives"
            raise InputError(scenario.name, cause, "Give one of `scenario.actions` an `auto_kick`.")
        self._mix = np.eye(3, dtype=np.float32) if DRIVES[scenario.robot.drive].sideways else _WHEELS
        self._tools = {
            "kick": 0.0,
            "auto_kick": max(action.auto_kick for action in actions),
            "dribble": float(any(action.dribble for action in actions)),
        }
        self.count = len(self._mix)

    def orders(self, actions: Floats, worlds: Worlds) -> Floats:
        """Return what `worlds.step` takes."""
        drive = actions @ self._mix
        orders = np.empty((*actions.shape[:-1], len(worlds.action_names)), np.float32)
        for column, name in enumerate(worlds.action_names):
            orders[..., column] = drive[..., _DRIVE.index(name)] if name in _DRIVE else self._tools[name]
        return orders
