"""A batch of worlds, as Python sees it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES, Brain
from onboard.brain.state import CHOICES
from onboard.support.errors import InputError
from trainer.scenarios.schema import Scenario
from trainer.world import engine, layout
from trainer.world.constants import constants_of
from trainer.world.engine import CERTAIN, Chooser, Journal, Phases
from trainer.world.jit import specialised
from trainer.world.layout import LANES, NOBODY, TEAM, Ending, Records, allocate

ENDLESS = 1 << 62
WHOLE_TICK = Phases(kick_off=True, look=True, choose=True, steer=True, guard=True, move=True)


class Episodes(NamedTuple):
    """Views that hold until the batch plays again."""

    outcomes: Records
    steps: Records


def chooser_of(policy: Policy) -> Chooser:
    """Play a policy's table exactly as a robot would."""
    table = np.stack([np.frombuffer(policy.tables[role], np.uint8) for role in ROLES])
    return Chooser(table, np.zeros((TEAM, 0, len(policy.brain.actions) - 1), np.uint16), 0)


def even_odds(rows: int, actions: int) -> NDArray[np.uint16]:
    """A chooser's odds that give every action the same chance."""
    odds = np.empty((TEAM, rows, actions - 1), np.uint16)
    odds[:] = np.arange(1, actions) * CERTAIN // actions - 1
    return odds


class Batch:
    """Up to LANES worlds that tick together. `pitch` and `robots` are their live memory: see `layout`."""

    def __init__(
        self,
        scenario: Scenario,
        seed: int = 0,
        *,
        brain: Brain | None = None,
        alone: int = NOBODY,
        training: bool = False,
        record: bool = False,
    ) -> None:
        """`training` mixes in the scenario's practice episodes, and never draws those that scoring does."""
        self.scenario = scenario
        self._constants = constants_of(scenario, brain or scenario.brain, seed, alone, training)
        count, slots = TEAM + len(scenario.opponents), scenario.errors.delay_ticks[1] + 1
        self._memory = layout.Memory(
            allocate(layout.PITCH, 1),
            allocate(layout.ROBOT, count),
            allocate(layout.VIEW, count),
            allocate(layout.ORDER, TEAM, slots),
        )
        self.pitch, self.robots = self._memory.pitch[0], self._memory.robots
        self._counters = self.pitch["counters"]
        in_play = np.empty((TEAM, LANES, scenario.tick_limit * record), layout.STEP)
        self._journal = Journal(np.empty(0, layout.OUTCOME), np.empty(0, layout.STEP), in_play)
        self._no_chooser = Chooser(np.zeros((TEAM, 0), np.uint8), np.zeros((TEAM, 0, 0), np.uint16), 0)
        self._table_shape = TEAM, (brain or scenario.brain).state.size * CHOICES
        self._engine = specialised(
            engine.run, self._memory, self._constants, self._no_chooser, self._journal, WHOLE_TICK, 0, 0
        )
        self.schedule(0)

    def schedule(self, first: int, count: int = ENDLESS, lanes: int = LANES) -> None:
        """Drop what is in play. The next kick-off starts `count` episodes in turn, numbered from `first`."""
        self.lanes = self._counters["lanes"] = max(1, min(lanes, count, LANES))
        self._counters["next_episode"], self._counters["episode_limit"] = first, first + count
        self.pitch["ending"], self.pitch["active"] = Ending.TIMEOUT, 0

    def play(self, chooser: Chooser, episodes: int) -> Episodes:
        """Play until at least this many more have ended. Those still in play go on at the next call."""
        unstarted = int(self._counters["episode_limit"] - self._counters["next_episode"])
        episodes = min(episodes, unstarted + int(self.pitch["active"].sum()))
        return self._run(chooser, WHOLE_TICK, ENDLESS, episodes)

    def tick(self, phases: Phases = WHOLE_TICK, chooser: Chooser | None = None) -> Records:
        """Run one tick, or some phases of it, and return the outcomes of the episodes that it ended."""
        return self._run(chooser if chooser and phases.choose else self._no_chooser, phases, 1, 1).outcomes

    def _check(self, chooser: Chooser) -> None:
        """Compiled code checks no bounds."""
        (table, odds, exploring), (team, rows) = chooser, self._table_shape
        odds_shape = team, rows if exploring else odds.shape[1], len(self._constants.moves) - 1
        fits = table.shape == (team, rows) and odds.shape == odds_shape and table.dtype == "u1" and odds.dtype == "u2"
        if not (fits and table.flags.c_contiguous and odds.flags.c_contiguous):
            raise ValueError(
                "choosing needs a chooser for this batch's brain: make the batch with `brain=policy.brain`"
            )

    def _run(self, chooser: Chooser, phases: Phases, ticks: int, episodes: int) -> Episodes:
        if phases.choose:
            self._check(chooser)
        room, in_play = episodes + LANES, self._journal.in_play
        if len(self._journal.outcomes) < room:
            steps = np.empty(room * TEAM * in_play.shape[2], layout.STEP)
            self._journal = Journal(np.empty(room, layout.OUTCOME), steps, in_play)
        count = self._engine(self._memory, self._constants, chooser, self._journal, phases, ticks, int(episodes))
        if self._counters["jammed"]:
            cause = "robots and ball cannot start without overlapping each other or a wall, or fouling"
            raise InputError(self.scenario.name, cause, "Widen or move the boxes under `start`.")
        return Episodes(self._journal.outcomes[:count], self._journal.steps)
