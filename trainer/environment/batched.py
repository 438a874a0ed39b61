"""Any number of worlds that step together, with NumPy arrays in and out."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.settings import ROLES
from trainer.compiler.records import LANES
from trainer.drives import DRIVES
from trainer.environment.base import Autoreset, BaseWorlds, Step, opened
from trainer.environment.matches import MatchWorlds
from trainer.evaluation import role_number
from trainer.scenarios import AnyScenario, MatchScenario, Scenario, as_drill
from trainer.world.batch import DrillBatch, table_equipment
from trainer.world.observing import OBSERVATIONS, Window
from trainer.world.outcomes import OUTCOME, TEAM, Ending
from trainer.world.stepping import state_names
from trainer.world.stepping_drills import EVENTS, MOTIONS, DrillStepper

__all__ = ["Step", "Worlds"]
_LEAST_MOTION = np.array([-np.inf if name in ("forward", "left", "turn") else 0 for name in MOTIONS], np.float32)


class Worlds(BaseWorlds):
    """Robot 0 is the passer and robot 1 the shooter. A robot that is off the field sees and earns nothing."""

    scenario: Scenario
    robots, _on_field, observation_names = ROLES, ROLES, OBSERVATIONS
    event_names, _outcome, _REBUILT = EVENTS, OUTCOME, (*BaseWorlds._REBUILT, "windows")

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
        **of_matches: Any,
    ) -> None:
        """`hold` is the ticks in a step. `training` mixes in the scenario's practice episodes.

        A world that ends shows its next episode at once. With "next_step" it shows the end, and sits out one step.
        """
        for name in of_matches:
            raise TypeError(f"a drill has no option `{name}`. Only a match has `against` and `multi_discrete`")
        if alone not in (None, *ROLES):
            raise ValueError(f"`alone` must be None or one of {ROLES}, not {alone!r}")
        self.scenario, self._alone = as_drill(opened(scenario)), role_number(alone)
        super().__init__(worlds, continuous, hold, training, autoreset)
        scales = np.array([_motion_scales(self.scenario.for_robot(number)) for number in range(TEAM)], np.float32)
        self._guard, self._columns = guard, np.flatnonzero(scales.any(axis=0))
        self._scales = scales[:, None, self._columns]
        parts, actions = (MOTIONS[column] for column in self._columns), (a.name for a in self.scenario.actions)
        self.action_names = tuple(parts if continuous else actions)
        keepers = (f"keeper_{number}" for number in range(len(self.scenario.opponents)))
        self.state_names = state_names((*ROLES, *keepers), is_match=False)
        self.reset(seed)

    def _new_batch(self, seed: int) -> DrillBatch:
        equipment = table_equipment(self.scenario, self.scenario.brain)
        equipment = equipment if self._guard else equipment._replace(guard=None)
        return DrillBatch(self.scenario, seed, equipment=equipment, alone=self._alone, training=self._training)

    def _new_steppers(self, firsts: range) -> list[DrillStepper]:
        self.windows = list(map(Window, self.batches, firsts))
        return [DrillStepper(batch, first, self.continuous) for batch, first in zip(self.batches, firsts, strict=True)]

    def _bounds(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        most = {"range": self.scenario.camera.calibrated_range, "width": np.pi}
        low = np.array([-name.endswith(("cos", "sin")) for name in OBSERVATIONS], np.float32)
        return low, np.array([most.get(name.rpartition("_")[2], 1) for name in OBSERVATIONS], np.float32)

    def step(self, actions: ArrayLike) -> Step:
        """Take an action's index by robot and world or, if continuous, -1 to 1 for each of `action_names`."""
        count = len(self.action_names)
        arrays, ended = self._play(
            self._motions(actions) if self.continuous else self._integers(actions, count)[..., None]
        )
        self._observe()
        truncated = arrays.outcomes["ending"] == Ending.TIMEOUT.value
        return Step(self.observations, arrays.rewards, ended ^ truncated, truncated, arrays.outcomes[ended])

    def of_robots(self, *path: str) -> NDArray[Any]:
        return np.concatenate([window.of_robots(*path) for window in self.windows], axis=1)

    def _motions(self, actions: ArrayLike) -> NDArray[np.float32]:
        motions = np.zeros((TEAM, self.worlds, len(MOTIONS)), np.float32)
        motions[..., self._columns] = np.rint(self._numbers(actions) * self._scales)
        return np.maximum(motions, _LEAST_MOTION, out=motions)

    def _observe(self) -> None:
        self.states = np.empty((TEAM, self.worlds), np.int32)
        """The same sightings as the state that a policy's table is indexed by."""
        for window in self.windows:
            window.observe(self.observations, self.states)


def _motion_scales(scenario: Scenario) -> list[float]:
    """What 1 means for each of MOTIONS, in a Motion's units. It is zero for a part that this robot does not have."""
    robot, actions, kick = scenario.robot, scenario.actions, scenario.kicker.speed
    best = {
        "forward": robot.speed,
        "left": robot.speed * DRIVES[robot.drive].sideways,
        "turn": robot.turn_rate,
        "kick": kick * any(action.kick for action in actions),
        "auto_kick": kick * any(action.auto_kick for action in actions),
        "dribble": scenario.dribbler.catch_speed > 0,
    }
    return [1000.0 * best[name] for name in MOTIONS]
