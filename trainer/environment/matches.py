"""Any number of matches that step together."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.match.features import FEATURES
from onboard.brain.match.steering import CHOICES
from onboard.players.teams import Team, open_team
from trainer.compiler.records import LANES, Records
from trainer.environment.base import START, Autoreset, BaseWorlds, Step, opened
from trainer.scenarios import AnyScenario, MatchScenario, as_match
from trainer.world.batch import MatchBatch, Phases
from trainer.world.observing_matches import EVENTS, ROBOTS, TRUE_STATE, MatchWindow
from trainer.world.outcomes import MATCH_OUTCOME, TEAM
from trainer.world.teams import match_for


class MatchWorlds(BaseWorlds):
    """Each robot sees and acts as a match policy does. A goal pays 1 to its team, and -1 to the other."""

    scenario: MatchScenario
    observation_names, state_names, _on_field = FEATURES, TRUE_STATE, ROBOTS

    def __init__(
        self,
        scenario: AnyScenario | str | Path = "junior-match",
        worlds: int = LANES,
        seed: int = 0,
        *,
        continuous: bool = False,
        hold: int = 1,
        alone: None = None,
        against: Team | str | Path | None = None,
        training: bool = False,
        guard: bool = True,
        autoreset: Autoreset = "same_step",
    ) -> None:
        """`against` is a script's name, a policy or a strategy file that plays the away team."""
        if alone is not None:
            raise ValueError("`alone` is for drills: in a match, set `match.home_robots` to 1")
        self.scenario = as_match(opened(scenario))
        names = tuple(f"{move}, face {face}, {handling}" for move, face, handling in product(*CHOICES))
        self._against, self._guard = against, self.scenario.limits if guard else None
        self.robots = ROBOTS[:TEAM] if against else ROBOTS
        super().__init__(worlds, names, {"kick"}, continuous, hold, training, autoreset)
        self._sides = np.array([1, 1, -1, -1], np.float32)[: len(self.robots), None]
        self.reset(seed)

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> NDArray[np.float32]:
        self.events = {name: np.zeros((2, self.worlds), np.int32) for name in EVENTS}
        """What the last step counted, by team and world."""
        return super().reset(seed, options)

    def _new_batch(self, seed: int) -> MatchBatch:
        away = open_team(self._against) if isinstance(self._against, str | Path) else self._against
        return match_for((None, away), self.scenario, seed, self._training, self._guard)

    def _new_window(self, batch: MatchBatch, first: int) -> MatchWindow:
        return MatchWindow(batch, first, len(self.robots))

    def _bounds(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        most = np.full(len(FEATURES), np.inf, np.float32)  # A lost robot's belief may lie anywhere.
        return -most, most

    def step(self, actions: ArrayLike) -> Step:
        orders, outcomes = self._orders(actions), np.zeros(self.worlds, MATCH_OUTCOME)
        events, over = np.zeros((len(EVENTS), 2, self.worlds), np.int32), self._waiting.copy()
        for window in self.windows:
            here, before = window.worlds, window.counts()
            for tick in range(self.hold):
                if len(filed := self._tick(window, orders, look=tick > 0)):
                    ending = np.isin(window.episodes(), filed["episode"])
                    outcomes[here][ending], over[here] = filed, over[here] | ending
            # A match that has ended plays on unheeded until the step is over.
            final = np.array([outcomes[name][here].T for name in EVENTS])
            events[..., here] = np.where(over[here], final, window.counts()) - before
            window.restart((over if self._at_once else self._waiting)[here])
            window.batch.tick(START)
        events[..., self._waiting], ended = 0, over & ~self._waiting
        self.events = dict(zip(EVENTS, events, strict=True))
        if not self._at_once:
            self._waiting = ended
        home, away = self.events["goals"].astype(np.float32)
        terminated = ended & (home + away > 0) & self._training  # Only a practice episode ends at a goal.
        return Step(self._observe(), self._sides * (home - away), terminated, ended & ~terminated, outcomes[ended])

    def true_state(self) -> NDArray[np.float32]:
        """By world and `state_names`. No robot could know all of this, so it is for a critic or a reward."""
        return np.concatenate([window.true_state() for window in self.windows])

    def _tick(self, window: MatchWindow, orders: NDArray[Any], look: bool) -> Records:
        window.batch.tick(Phases(look=look, choose=True, steer=True))
        for drive in window.batch.drivers:
            drive()
        window.command(orders) if self.continuous else window.act(orders)
        return window.batch.tick(Phases(guard=True, move=True))

    def _observe(self) -> NDArray[np.float32]:
        self.observations = np.empty((len(self.robots), self.worlds, len(FEATURES)), np.float32)
        for window in self.windows:
            window.observe(self.observations)
        return self.observations
