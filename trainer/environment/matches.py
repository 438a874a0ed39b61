"""Any number of matches that step together."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.match.features import FEATURES
from onboard.brain.match.player import action_words
from onboard.brain.policy import AnyPolicy
from onboard.players.agent import ACTIONS, OPTION_COUNTS, PARTS
from onboard.players.teams import Team, as_team, open_team
from trainer.compiler.records import LANES
from trainer.environment.base import Autoreset, BaseWorlds, Step, opened
from trainer.scenarios import AnyScenario, MatchScenario, as_match
from trainer.world.batch import MatchBatch
from trainer.world.outcomes import MATCH_OUTCOME, TEAM
from trainer.world.stepping import Arrays, state_names
from trainer.world.stepping_matches import EVENTS, ROBOTS, MatchStepper, new_scratch
from trainer.world.teams import match_for

if TYPE_CHECKING:
    from gymnasium import spaces

_OPTIONS = np.array(list(np.ndindex(OPTION_COUNTS)), np.float32)
"""The three choices that each action stands for."""
_ACTION_NAMES = tuple(map(action_words, range(ACTIONS)))


class MatchWorlds(BaseWorlds):
    """Each robot sees and acts as a match policy does. A goal pays 1 to its team, and -1 to the other."""

    scenario: MatchScenario
    observation_names, state_names, _on_field = FEATURES, state_names(ROBOTS, is_match=True), ROBOTS
    event_names, _outcome = EVENTS, MATCH_OUTCOME

    def __init__(
        self,
        scenario: AnyScenario | str | Path = "junior-match",
        worlds: int = LANES,
        seed: int = 0,
        *,
        continuous: bool = False,
        multi_discrete: bool = False,
        hold: int = 1,
        alone: None = None,
        against: Team | AnyPolicy | str | Path | None = None,
        training: bool = False,
        guard: bool = True,
        autoreset: Autoreset = "same_step",
    ) -> None:
        """`against` is a script's name, a policy or a strategy file that plays the away team."""
        if alone is not None:
            raise ValueError("`alone` is for drills: in a match, set `match.home_robots` to 1")
        if continuous and multi_discrete:
            raise ValueError("actions can be `continuous` or `multi_discrete`, but not both")
        self.scenario, self.multi_discrete, self._guard = as_match(opened(scenario)), multi_discrete, guard
        if against:
            self._away = open_team(against) if isinstance(against, str | Path) else as_team(against)
        self.robots = ROBOTS[:TEAM] if self._away else ROBOTS
        self.action_names = PARTS if continuous else ("move", "face", "handling") if multi_discrete else _ACTION_NAMES
        super().__init__(worlds, continuous, hold, training, autoreset)
        self._sides = np.array([1, 1, -1, -1], np.float32)[: len(self.robots), None]
        self.reset(seed)

    @property
    def single_action_space(self) -> "spaces.Space[Any]":
        from gymnasium import spaces

        return spaces.MultiDiscrete(list(OPTION_COUNTS)) if self.multi_discrete else super().single_action_space

    def step(self, actions: ArrayLike) -> Step:
        """Take an action by robot and world."""
        arrays, ended = self._play(self._orders(actions))
        home, away = self.events["goals"]
        np.multiply(self._sides, home - away, out=arrays.rewards)
        terminated = ended & (home + away > 0) & self._training  # Only a practice episode ends at a goal.
        return Step(self.observations, arrays.rewards, terminated, ended ^ terminated, arrays.outcomes[ended])

    def _orders(self, actions: ArrayLike) -> NDArray[Any]:
        if self.continuous:
            return self._numbers(actions)
        if self.multi_discrete:
            return self._integers(actions, OPTION_COUNTS)
        return _OPTIONS.take(self._integers(actions, ACTIONS).astype(np.intp, copy=False), axis=0)

    def _new_batch(self, seed: int) -> MatchBatch:
        guard = self.scenario.limits if self._guard else None
        return match_for((None, self._away), self.scenario, seed, self._training, guard)

    def _new_steppers(self, firsts: range) -> list[MatchStepper]:
        scratch, batches = new_scratch(), zip(self.batches, firsts, strict=True)
        return [MatchStepper(batch, first, self.worlds, self.continuous, scratch) for batch, first in batches]

    def _bounds(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        most = np.full(len(FEATURES), np.inf, np.float32)  # A lost robot's belief may lie anywhere.
        return -most, most

    def _keep(self, arrays: Arrays) -> None:
        super()._keep(arrays)
        self.events["held_s"] = self.events["held_s"] * self._steppers[0].physics_step_s

    def _observe(self) -> None:
        for stepper in self._steppers:
            stepper.observe(self.observations)
