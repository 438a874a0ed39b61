"""Any number of worlds that step together, with NumPy arrays in and out."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.rules import state_rules
from onboard.brain.settings import ROLES
from onboard.brain.state import CHOICES
from trainer.environment import lanes
from trainer.environment.lanes import MOTIONS, OBSERVATIONS
from trainer.evaluation import role_number
from trainer.learners.views import paying_actions
from trainer.scenarios import Scenario, load_scenario
from trainer.world.batch import Batch
from trainer.world.drives import DRIVES
from trainer.world.engine import Phases
from trainer.world.layout import LANES, NOBODY, OUTCOME, TEAM, Ending, Records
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
        scenario: Scenario | str | Path = "midsize",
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
        self.scenario = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
        self.worlds, self.continuous, self.hold = worlds, continuous, hold
        self._alone, self._training, self._at_once = role_number(alone), training, autoreset == "same_step"
        scales = _motion_scales(self.scenario)
        self._scales = np.array(list(scales.values()), np.float32)
        self._columns = [MOTIONS.index(name) for name in scales]
        self.action_names = tuple(scales) if continuous else tuple(action.name for action in self.scenario.actions)
        self._pay, self._gone_ms = pay_of(self.scenario.rewards), state_rules(self.scenario.brain).gone_ms
        self._views = paying_actions(self.scenario) if self.scenario.rewards.views else None
        if self._views and continuous:
            raise ValueError("this scenario's `rewards.views` pay for named actions, so it cannot be continuous")
        self._first_move = Phases(steer=not continuous, guard=True, move=True)
        self._later_move = self._first_move._replace(look=True)
        self.reset(seed)

    def reset(self, seed: int | None = None) -> NDArray[np.float32]:
        """Start every world afresh, and return the observations. Without a seed, go on to unplayed episodes."""
        firsts = range(0, self.worlds, LANES)
        if seed is not None:
            self.batches = [Batch(self.scenario, seed, alone=self._alone, training=self._training) for _ in firsts]
            for number, (first, batch) in enumerate(zip(firsts, self.batches, strict=True)):
                batch.schedule(number * _EPISODES_A_BATCH, lanes=self.worlds - first)
            self._pitches = [np.frombuffer(batch.pitch, batch.pitch.dtype) for batch in self.batches]
        for batch in self.batches:
            batch.pitch["ending"] = Ending.TIMEOUT
            batch.tick(_START)
        self._waiting, self._view_paid = np.zeros(self.worlds, bool), np.zeros((TEAM, self.worlds), bool)
        return self._observe()

    def step(self, actions: ArrayLike) -> Step:
        """Take an action's index by robot and world or, if continuous, -1 to 1 for each of `action_names`."""
        orders = self._motions(np.asarray(actions)) if self.continuous else self._choices(np.asarray(actions))
        rewards, outcomes = np.zeros((TEAM, self.worlds), np.float32), np.zeros(self.worlds, OUTCOME)
        for first, batch, pitch in zip(range(0, self.worlds, LANES), self.batches, self._pitches, strict=True):
            if not self.continuous:
                batch.robots["action"][:TEAM, : batch.lanes] = orders[:, first : first + LANES]
            for tick in range(self.hold):
                if self.continuous:
                    lanes.command(batch.robots, first, batch.lanes, orders)
                batch.tick(self._later_move if tick else self._first_move)
                lanes.settle(pitch, batch.robots, first, self._pay, outcomes, rewards, self._waiting, self._at_once)
            batch.tick(_START)
        ended, truncated = outcomes["ending"] != Ending.RUNNING.value, outcomes["ending"] == Ending.TIMEOUT.value
        if self._views:
            rewards += self._view_rewards(orders, *self._views)
            self._view_paid[:, ended] = False
        if not self._at_once:
            self._waiting = ended
        return Step(self._observe(), rewards, ended ^ truncated, truncated, outcomes[ended])

    def _view_rewards(self, actions: NDArray[Any], paying: NDArray[Any], amounts: NDArray[Any]) -> NDArray[Any]:
        """Pay for the action chosen in the state last shown, once in an episode."""
        due = (np.take_along_axis(paying, self.states * CHOICES, axis=1) == actions) & ~self._view_paid & ~self._waiting
        if self._alone != NOBODY:
            due[1 - self._alone] = False
        self._view_paid |= due
        return np.asarray(due * amounts[:, None])

    def _observe(self) -> NDArray[np.float32]:
        self.observations = np.empty((TEAM, self.worlds, len(OBSERVATIONS)), np.float32)
        self.states = np.empty((TEAM, self.worlds), np.int32)
        """The same sightings as the state that a policy's table is indexed by."""
        farthest = self.scenario.camera.calibrated_range
        for first, batch in zip(range(0, self.worlds, LANES), self.batches, strict=True):
            lanes.observe(batch.robots, first, batch.lanes, farthest, self._gone_ms, self.observations, self.states)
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
