"""What the environments of drills and of matches share."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trainer.compiler.records import Records
from trainer.drives import DRIVES
from trainer.scenarios import AnyScenario, load_scenario
from trainer.world.batch import Phases
from trainer.world.observing import MOTIONS

MAX_WORLDS = 1 << 18
EPISODES_A_BATCH = 1 << 40
START = Phases(kick_off=True, look=True)
Autoreset = Literal["same_step", "next_step"]


class Step(NamedTuple):
    """New arrays, which later steps leave alone."""

    observations: NDArray[np.float32]
    """By robot, world and OBSERVATIONS."""
    rewards: NDArray[np.float32]
    """By robot and world."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    """By world, like `terminated`: time ran out."""
    outcomes: Records
    """The referee's notes on each episode that ended, in the order of worlds. `Score.of` counts a drill's."""


def opened(scenario: AnyScenario | str | Path) -> AnyScenario:
    return load_scenario(scenario) if isinstance(scenario, str | Path) else scenario


class BaseWorlds:
    """Checks the options and the actions."""

    scenario: AnyScenario
    robots: tuple[str, ...]
    """The names of those that the learner plays."""
    observation_names: tuple[str, ...]

    def __init__(
        self,
        worlds: int,
        discrete_names: tuple[str, ...],
        kicks: set[str],
        continuous: bool,
        hold: int,
        training: bool,
        autoreset: Autoreset,
    ) -> None:
        if not 1 <= worlds <= MAX_WORLDS or hold < 1:
            raise ValueError(f"`worlds` must be 1 to {MAX_WORLDS:,} and `hold` at least 1, not {worlds} and {hold}")
        if autoreset not in ("same_step", "next_step"):
            raise ValueError(f"`autoreset` must be 'same_step' or 'next_step', not {autoreset!r}")
        self.worlds, self.continuous, self.hold = worlds, continuous, hold
        self._training, self._at_once = training, autoreset == "same_step"
        scales = _motion_scales(self.scenario, kicks)
        self._scales = np.array(list(scales.values()), np.float32)
        self._columns = [MOTIONS.index(name) for name in scales]
        self.action_names = tuple(scales) if continuous else discrete_names

    def _orders(self, actions: ArrayLike) -> NDArray[Any]:
        return self._motions(np.asarray(actions)) if self.continuous else self._choices(np.asarray(actions))

    def _choices(self, actions: NDArray[Any]) -> NDArray[Any]:
        shape, count = (len(self.robots), self.worlds), len(self.action_names)
        if actions.shape != shape or actions.dtype.kind not in "iu" or actions.min() < 0 or actions.max() >= count:
            raise ValueError(f"actions must be integers from 0 to {count - 1} in the shape {shape}, not {actions!r}")
        return actions

    def _motions(self, actions: NDArray[Any]) -> NDArray[np.int32]:
        shape = (len(self.robots), self.worlds, len(self.action_names))
        if actions.shape != shape or not np.isfinite(actions).all():
            raise ValueError(f"actions must be finite numbers in the shape {shape}, not {actions!r}")
        motions = np.zeros((len(self.robots), self.worlds, len(MOTIONS)), np.int32)
        motions[..., self._columns] = np.rint(actions.clip(-1, 1) * self._scales)
        tools = motions[..., MOTIONS.index("kick") :]
        np.maximum(tools, 0, out=tools)
        return motions


def _motion_scales(scenario: AnyScenario, kicks: set[str]) -> dict[str, float]:
    """The parts of a motion that this robot has, and what 1 means for each in a Motion's units."""
    robot, kick = scenario.robot, scenario.kicker.speed
    best = {
        "forward": robot.speed,
        "left": robot.speed * DRIVES[robot.drive].sideways,
        "turn": robot.turn_rate,
        "kick": kick * ("kick" in kicks),
        "auto_kick": kick * ("auto_kick" in kicks),
        "dribble": scenario.dribbler.catch_speed > 0,
    }
    return {name: 1000.0 * value for name, value in best.items() if value}
