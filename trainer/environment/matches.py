"""Any number of matches that step together."""

from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.match.features import FEATURES
from onboard.brain.match.steering import CHOICES
from onboard.players.teams import open_team
from trainer.compiler.records import LANES
from trainer.environment.base import EPISODES_A_BATCH, START, Autoreset, BaseWorlds, Step, opened
from trainer.scenarios import AnyScenario, as_match
from trainer.world.batch import Phases
from trainer.world.observing_matches import MatchWindow
from trainer.world.outcomes import MATCH_OUTCOME, TEAM
from trainer.world.teams import match_for

_ROBOTS = ("home_0", "home_1", "away_0", "away_1")


class MatchWorlds(BaseWorlds):
    """Each robot sees and acts as a match policy does. A goal pays 1 to its team, and -1 to the other."""

    observation_names = FEATURES

    def __init__(
        self,
        scenario: AnyScenario | str | Path = "junior-match",
        worlds: int = LANES,
        seed: int = 0,
        *,
        continuous: bool = False,
        hold: int = 1,
        alone: None = None,
        against: str | Path | None = None,
        training: bool = False,
        autoreset: Autoreset = "same_step",
    ) -> None:
        """`against` is a script's name, a policy or a strategy file that plays the away team."""
        if alone is not None:
            raise ValueError("`alone` is for drills: in a match, set `match.home_robots` to 1")
        self.scenario = as_match(opened(scenario))
        names = tuple(f"{move}, face {face}, {handling}" for move, face, handling in product(*CHOICES))
        self._away = open_team(against) if against else None
        self.robots = _ROBOTS[:TEAM] if against else _ROBOTS
        super().__init__(worlds, names, {"kick"}, continuous, hold, training, autoreset)
        self._sides = np.array([1, 1, -1, -1], np.float32)[: len(self.robots), None]
        self.reset(seed)

    def reset(self, seed: int | None = None) -> NDArray[np.float32]:
        if seed is not None:
            firsts = range(0, self.worlds, LANES)
            self.batches = [match_for((None, self._away), self.scenario, seed, self._training) for _ in firsts]
            self._windows = []
            for number, (first, batch) in enumerate(zip(firsts, self.batches, strict=True)):
                batch.schedule(number * EPISODES_A_BATCH, lanes=self.worlds - first)
                self._windows.append(MatchWindow(batch, first, len(self.robots)))
        for window in self._windows:
            window.restart(True)
            window.batch.tick(START)
        self._waiting = np.zeros(self.worlds, bool)
        return self._observe()

    def step(self, actions: ArrayLike) -> Step:
        orders, outcomes = self._orders(actions), np.zeros(self.worlds, MATCH_OUTCOME)
        gained, over = np.zeros(self.worlds, np.float32), self._waiting.copy()
        for window in self._windows:
            batch, here = window.batch, window.worlds
            for tick in range(self.hold):
                batch.tick(Phases(look=tick > 0, choose=True, steer=True))
                for drive in batch.drivers:
                    drive()
                window.command(orders) if self.continuous else window.act(orders)
                before, filed = window.lead(), batch.tick(Phases(guard=True, move=True))
                gained[here] += (window.lead() - before) * ~over[here]
                if len(filed):
                    ending = np.isin(window.episodes(), filed["episode"])
                    outcomes[here][ending], over[here] = filed, over[here] | ending
            window.restart((over if self._at_once else self._waiting)[here])
            batch.tick(START)
        ended = over & ~self._waiting
        if not self._at_once:
            self._waiting = ended
        # Only a practice episode ends at a goal.
        terminated = ended & outcomes["goals"].any(axis=1) & self._training
        return Step(self._observe(), self._sides * gained, terminated, ended & ~terminated, outcomes[ended])

    def _observe(self) -> NDArray[np.float32]:
        self.observations = np.empty((len(self.robots), self.worlds, len(FEATURES)), np.float32)
        for window in self._windows:
            window.observe(self.observations)
        return self.observations
