"""A drill's part in a step of the environment."""

import sys
from typing import Any, NamedTuple

from numpy.typing import NDArray

from trainer.compiler.jit import Record, inlined, kernel
from trainer.compiler.records import Records
from trainer.world.batch import DrillBatch
from trainer.world.engine import Phases, engine_for
from trainer.world.layout import Memory
from trainer.world.outcomes import TEAM
from trainer.world.players import drill as drill_players
from trainer.world.rewards import RewardValues, final_reward, reward_values, shaping
from trainer.world.rules import drill as drill_rules
from trainer.world.rules.drill import RUNNING, TIMEOUT
from trainer.world.stepping import Arrays, Stepper

MOTIONS = ("forward", "left", "turn", "kick", "auto_kick", "dribble")
EVENTS = ("first_touches", "passes", "goals", "collisions", "fouls", "saves", "own_goals", "unearned_goals")
"""After the first two, these are in the order of `Ending`."""


class _Own(NamedTuple):
    values: RewardValues
    continuous: bool


@kernel
def act(memory: Memory, own: _Own, arrays: Arrays, first: int, fresh: bool) -> None:
    """An action is an index into the scenario's, or MOTIONS in a Motion's units."""
    lanes = memory.pitch[0].counters.lanes
    for number in range(TEAM):
        robot, motion, actions = memory.robots[number], memory.robots[number].motion, arrays.actions[number][first:]
        for i in range(lanes if own.continuous else 0):
            row = actions[i]
            motion.forward[i], motion.left[i], motion.turn[i] = row[0], row[1], row[2]
            motion.kick[i], motion.auto_kick[i], motion.dribble[i] = row[3], row[4], row[5]
        for i in range(lanes if fresh and not own.continuous else 0):
            robot.table.action[i] = actions[i, 0]


@kernel
def _note(pitch: Record, robots: Records, values: RewardValues, arrays: Arrays, i: int, world: int) -> None:
    outcome, tick, ending = arrays.outcomes[world], pitch.tick[i], pitch.ending[i]
    outcome.episode, outcome.ending, outcome.ticks = pitch.episode[i], ending, tick
    outcome.pass_tick, outcome.alone = pitch.drill.pass_tick[i], pitch.drill.alone[i]
    arrays.over[world] = ending != RUNNING
    for role in range(TEAM):
        outcome.first_touch[role] = robots[role].drill.first_touch[i]
        if robots[role].present[i]:
            arrays.rewards[role, world] += shaping(values, outcome, role, tick - 1, tick) + final_reward(
                values, outcome, role
            )
            arrays.events[0, role, world] += outcome.first_touch[role] == tick
            arrays.events[1, role, world] += outcome.pass_tick == tick
            if RUNNING < ending < TIMEOUT:
                arrays.events[1 + ending, role, world] = 1


@kernel
def settle(memory: Memory, own: _Own, arrays: Arrays, first: int, ended: Records) -> None:
    pitch, passer, shooter = memory.pitch[0], memory.robots[0].drill, memory.robots[1].drill
    for i in range(pitch.counters.lanes):
        tick = pitch.tick[i]
        played = (passer.first_touch[i] == tick) | (shooter.first_touch[i] == tick) | (pitch.drill.pass_tick[i] == tick)
        if (played | (pitch.ending[i] != RUNNING)) and not arrays.over[first + i]:
            _note(pitch, memory.robots, own.values, arrays, i, first + i)


@inlined
def observe(memory: Memory, own: _Own, observations: NDArray[Any], first: int) -> None:
    """A drill's `Window` does this after the step."""


class DrillStepper(Stepper):
    def __init__(self, batch: DrillBatch, first: int, continuous: bool) -> None:
        move, own = (
            Phases(steer=not continuous, guard=True, move=True),
            _Own(reward_values(batch.scenario.rewards), continuous),
        )
        super().__init__(batch, first, engine_for(drill_rules, drill_players), sys.modules[__name__], move, own)
