"""Any number of worlds that step together, with NumPy arrays in and out."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.settings import ROLES
from trainer.compiler.records import LANES, Records
from trainer.drives import DRIVES
from trainer.evaluation import role_number
from trainer.scenarios import AnyScenario, Scenario, as_drill, load_scenario
from trainer.world.batch import DrillBatch, Phases
from trainer.world.observing import MOTIONS, OBSERVATIONS, Window
from trainer.world.outcomes import OUTCOME, TEAM, Ending
from trainer.world.rewards import pay_of

MAX_WORLDS = 1 << 18
_EPISODES_A_BATCH = 1 << 40
_START = Phases(kick_off=True, look=True)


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
    """The referee's notes on each episode that ended, in the order of worlds. `Score.of` counts them."""


class Worlds:
    """Robot 0 is the passer and robot 1 the shooter. A robot that is off the field sees and earns nothing."""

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
        autoreset: Literal["same_step", "next_step"] = "same_step",
    ) -> None:
        """`hold` is the ticks in a step. `training` mixes in the scenario's practice episodes.

        A world that ends shows its next episode at once. With "next_step" it shows the end, and sits out one step.
        """
        if not 1 <= worlds <= MAX_WORLDS or hold < 1:
            raise ValueError(f"`worlds` must be 1 to {MAX_WORLDS:,} and `hold` at least 1, not {worlds} and {hold}")
        if alone not in (None, *ROLES):
            raise ValueError(f"`alone` must be None or one of {ROLES}, not {alone!r}")
        if autoreset not in ("same_step", "next_step"):
            raise ValueError(f"`autoreset` must be 'same_step' or 'next_step', not {autoreset!r}")
        self.scenario = as_drill(load_scenario(scenario) if isinstance(scenario, str | Path) else scenario)
        self.worlds, self.continuous, self.hold = worlds, continuous, hold
        self._alone, self._training, self._at_once = role_number(alone), training, autoreset == "same_step"
        scales = _motion_scales(self.scenario)
        self._scales = np.array(list(scales.values()), np.float32)
        self._columns = [MOTIONS.index(name) for name in scales]
        self.action_names = tuple(scales) if continuous else tuple(action.name for action in self.scenario.actions)
        self._pay = pay_of(self.scenario.rewards)
        self._first_move = Phases(steer=not continuous, guard=True, move=True)
        self._later_move = self._first_move._replace(look=True)
        self.reset(seed)

    def reset(self, seed: int | None = None) -> NDArray[np.float32]:
        """Start every world afresh, and return the observations. Without a seed, go on to unplayed episodes."""
        firsts = range(0, self.worlds, LANES)
        if seed is not None:
            self.batches = [DrillBatch(self.scenario, seed, alone=self._alone, training=self._training) for _ in firsts]
            for number, (first, batch) in enumerate(zip(firsts, self.batches, strict=True)):
                batch.schedule(number * _EPISODES_A_BATCH, lanes=self.worlds - first)
            self.windows = list(map(Window, self.batches, firsts))
        for window in self.windows:
            window.end_all()
            window.batch.tick(_START)
        self._waiting = np.zeros(self.worlds, bool)
        return self._observe()

    def step(self, actions: ArrayLike) -> Step:
        """Take an action's index by robot and world or, if continuous, -1 to 1 for each of `action_names`."""
        orders = self._motions(np.asarray(actions)) if self.continuous else self._choices(np.asarray(actions))
        rewards, outcomes = np.zeros((TEAM, self.worlds), np.float32), np.zeros(self.worlds, OUTCOME)
        for window, batch in zip(self.windows, self.batches, strict=True):
            if not self.continuous:
                window.act(orders)
            for tick in range(self.hold):
                if self.continuous:
                    window.command(orders)
                batch.tick(self._later_move if tick else self._first_move)
                window.settle(self._pay, outcomes, rewards, self._waiting, self._at_once)
            batch.tick(_START)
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

    def _choices(self, actions: NDArray[Any]) -> NDArray[Any]:
        shape, count = (TEAM, self.worlds), len(self.action_names)
        if actions.shape != shape or actions.dtype.kind not in "iu" or actions.min() < 0 or actions.max() >= count:
            raise ValueError(f"actions must be integers from 0 to {count - 1} in the shape {shape}, not {actions!r}")
        return actions

    def _motions(self, actions: NDArray[Any]) -> NDArray[np.int32]:
        shape = (TEAM, self.worlds, len(self.action_names))
        if actions.shape != shape or not np.isfinite(actions).all():
            raise ValueError(f"actions must be finite numbers in the shape {shape}, not {actions!r}")
        motions = np.zeros((TEAM, self.worlds, len(MOTIONS)), np.int32)
        motions[..., self._columns] = np.rint(actions.clip(-1, 1) * self._scales)
        tools = motions[..., MOTIONS.index("kick") :]
        np.maximum(tools, 0, out=tools)
        return motions


def _motion_scales(scenario: Scenario) -> dict[str, float]:
    """The parts of a motion that this robot has, and what 1 means for each in a Motion's units."""
    robot, kick = scenario.robot, scenario.kicker.speed
    best = {
        "forward": robot.speed,
        "left": robot.speed * DRIVES[robot.drive].sideways,
        "turn": robot.turn_rate,
        "kick": kick * any(action.kick for action in scenario.actions),
        "auto_kick": kick * any(action.auto_kick for action in scenario.actions),
        "dribble": scenario.dribbler.catch_speed > 0,
    }
    return {name: 1000.0 * value for name, value in best.items() if value}
