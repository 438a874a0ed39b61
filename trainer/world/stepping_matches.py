"""A match's part in a step of the environment."""

import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trainer.compiler.jit import Record, compiled, i32, kernel
from trainer.compiler.records import Records
from trainer.world.batch import MatchBatch
from trainer.world.constants import steps_a_tick
from trainer.world.engine import Phases, engine_for
from trainer.world.layout import Memory
from trainer.world.outcomes import AWAY, HOME
from trainer.world.players import agents
from trainer.world.players import match as match_players
from trainer.world.rules import match as match_rules
from trainer.world.stepping import Arrays, Stepper

ROBOTS = ("home_0", "home_1", "away_0", "away_1")
EVENTS = (
    "goals",
    "own_goals",
    "sent_off",
    "passes",
    "kicks",
    "multiple_defence",
    "lack_of_progress",
    "pushing",
    "held_s",
)
"""The kernels count the last in steps of physics."""
_CACHE_LINE, _WORLDS_IN_CACHE = 64, 256


class _Own(NamedTuple):
    scratch: agents.Scratch
    continuous: bool
    to_fetch: NDArray[np.uint8]
    """The robots' memory, if so many batches take turns that it has left the processor's cache. Otherwise empty."""


@kernel
def _count(notes: Record, team: Record, side: int, arrays: Arrays, first: int, lanes: int, sign: int) -> None:
    """Add the match's totals so far to the events, or take them away."""
    of_team = team.goals, team.own_goals, team.sent_off, team.passes, team.kicks, team.multiple_defence
    totals, over = (*of_team, notes.lack_of_progress, notes.pushing, team.held_ticks), arrays.over[first:]
    for kind in range(len(totals)):
        events, total = arrays.events[kind, side][first:], totals[kind]
        for i in range(lanes):
            events[i] += i32(0) if over[i] else i32(sign * total[i])


@kernel
def _count_both(pitch: Record, arrays: Arrays, first: int, sign: int) -> None:
    _count(pitch.match, pitch.match.home, i32(HOME), arrays, first, pitch.counters.lanes, sign)
    _count(pitch.match, pitch.match.away, i32(AWAY), arrays, first, pitch.counters.lanes, sign)


@kernel
def _fetch(own: _Own) -> None:
    """Memory loads fastest when it is read in order, which a tick does not do."""
    total = 0
    for line in range(len(own.to_fetch) // _CACHE_LINE):
        total += own.to_fetch[line * _CACHE_LINE]
    own.scratch.values[1, 0] = total  # The compiler would drop a sum that nothing uses.


@kernel
def act(memory: Memory, own: _Own, arrays: Arrays, first: int, fresh: bool) -> None:
    if fresh:
        _fetch(own)
    for number in range(len(arrays.actions)):
        actions = arrays.actions[number][first : first + memory.pitch[0].counters.lanes]
        if fresh:
            agents.choose(memory.robots[number], actions, own.continuous)
        agents.steer(memory.robots[number], memory.seats[number], actions, own.continuous)
    _count_both(memory.pitch[0], arrays, first, i32(-1))


@kernel
def settle(memory: Memory, own: _Own, arrays: Arrays, first: int, ended: Records) -> None:
    pitch = memory.pitch[0]
    _count_both(pitch, arrays, first, i32(1))
    for outcome in ended:
        for i in range(pitch.counters.lanes):
            if pitch.episode[i] == outcome.episode:
                arrays.outcomes[first + i], arrays.over[first + i] = outcome, True


@kernel
def observe(memory: Memory, own: _Own, observations: NDArray[Any], first: int) -> None:
    for number in range(len(observations)):
        out = observations[number][first : first + memory.pitch[0].counters.lanes]
        agents.observe(memory.robots[number], memory.seats[number], own.scratch, out)


@compiled
def _observe(memory: Memory, own: _Own, observations: NDArray[Any], first: int) -> None:
    observe(memory, own, observations, first)


class MatchStepper(Stepper):
    def __init__(self, batch: MatchBatch, first: int, worlds: int, continuous: bool, scratch: agents.Scratch) -> None:
        """Batches that step in turn may share one scratch space, which then stays in the processor's cache."""
        move = Phases(choose=True, steer=True, guard=True, move=True)
        to_fetch = batch._memory.robots.view(np.uint8)[: None if worlds > _WORLDS_IN_CACHE else 0]
        engine, own = engine_for(match_rules, match_players), _Own(scratch, continuous, to_fetch)
        super().__init__(batch, first, engine, sys.modules[__name__], move, own)
        self.physics_step_s = batch.scenario.tick / steps_a_tick(batch.scenario)

    def observe(self, observations: NDArray[Any]) -> None:
        _observe(self._memory, self._own, observations, self.worlds.start)


new_scratch = agents.new_scratch
