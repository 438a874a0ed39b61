"""Any number of worlds that step together, with NumPy arrays in and out."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.settings import ROLES
from trainer.compiler.records import LANES
from trainer.environment.base import START, Autoreset, BaseWorlds, Step, opened
from trainer.environment.matches import MatchWorlds
from trainer.evaluation import role_number
from trainer.scenarios import AnyScenario, MatchScenario, Scenario, as_drill
from trainer.world.batch import DrillBatch, Phases, table_equipment
from trainer.world.observing import OBSERVATIONS, Window
from trainer.world.outcomes import OUTCOME, TEAM, Ending
from trainer.world.rewards import pay_of

__all__ = ["Step", "Worlds"]


class Worlds(BaseWorlds):
    """Robot 0 is the passer and robot 1 the shooter. A robot that is off the field sees and earns nothing."""

    scenario: Scenario
    robots, _on_field, observation_names = ROLES, ROLES, OBSERVATIONS

    def __new__(cls, scenario: AnyScenario | str | Path = "midsize", *arguments: Any, **options: Any) -> Any:
        """A match gets a `MatchWorlds`, which is used in the same way."""
        if isinstance(scenario := opened(scenario), MatchScenario):
            return MatchWorlds(scenario, *arguments, **options)
        return super().__new__(cls)

    def __init__(
        self,
        scenario: AnyScenario | str | Path = "midsize",
        worlds: int = LANES,
        seed: int = 0,
        *,
        continuous: bool = False,
        hold: int = 1,
        alone: str | None = None,
        training: bool = False,
        guard: bool = True,
        autoreset: Autoreset = "same_step",
    ) -> None:
        """`hold` is the ticks in a step. `training` mixes in the scenario's practice episodes.

        A world that ends shows its next episode at once. With "next_step" it shows the end, and sits out one step.
        """
        if alone not in (None, *ROLES):
            raise ValueError(f"`alone` must be None or one of {ROLES}, not {alone!r}")
        self.scenario, self._alone = as_drill(opened(scenario)), role_number(alone)
        actions = self.scenario.actions
        kicks = {name for name in ("kick", "auto_kick") if any(getattr(action, name) for action in actions)}
        super().__init__(worlds, tuple(a.name for a in actions), kicks, continuous, hold, training, autoreset)
        self._guard, self._pay = guard, pay_of(self.scenario.rewards)
        self._first_move = Phases(steer=not continuous, guard=True, move=True)
        self._later_move = self._first_move._replace(look=True)
        self.reset(seed)

    def _new_batch(self, seed: int) -> DrillBatch:
        equipment = table_equipment(self.scenario, self.scenario.brain)
        equipment = equipment if self._guard else equipment._replace(guard=None)
        return DrillBatch(self.scenario, seed, equipment=equipment, alone=self._alone, training=self._training)

    def _new_window(self, batch: DrillBatch, first: int) -> Window:
        return Window(batch, first)

    def _bounds(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        most = {"range": self.scenario.camera.calibrated_range, "width": np.pi}
        low = np.array([-name.endswith(("cos", "sin")) for name in OBSERVATIONS], np.float32)
        return low, np.array([most.get(name.rpartition("_")[2], 1) for name in OBSERVATIONS], np.float32)

    def step(self, actions: ArrayLike) -> Step:
        """Take an action's index by robot and world or, if continuous, -1 to 1 for each of `action_names`."""
        orders = self._orders(actions)
        rewards, outcomes = np.zeros((TEAM, self.worlds), np.float32), np.zeros(self.worlds, OUTCOME)
        for window, batch in zip(self.windows, self.batches, strict=True):
            if not self.continuous:
                window.act(orders)
            for tick in range(self.hold):
                if self.continuous:
                    window.command(orders)
                batch.tick(self._later_move if tick else self._first_move)
                window.settle(self._pay, outcomes, rewards, self._waiting, self._at_once)
            batch.tick(START)
        ended, truncated = outcomes["ending"] != Ending.RUNNING.value, outcomes["ending"] == Ending.TIMEOUT.value
        if not self._at_once:
            self._waiting = ended
        return Step(self._observe(), rewards, ended ^ truncated, truncated, outcomes[ended])

    def of_robots(self, *path: str) -> NDArray[Any]:
        return np.concatenate([window.of_robots(*path) for window in self.windows], axis=1)

    def _observe(self) -> NDArray[np.float32]:
        self.observations = np.empty((TEAM, self.worlds, len(OBSERVATIONS)), np.float32)
        self.states = np.empty((TEAM, self.worlds), np.int32)
        """The same sightings as the state that a policy's table is indexed by."""
        for window in self.windows:
            window.observe(self.observations, self.states)
        return self.observations
