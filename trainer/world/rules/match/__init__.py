"""A whole match, as the engine calls it."""

from typing import Any

from trainer.compiler.jit import Record, f32, inlined, kernel
from trainer.compiler.maths import ONE, ZERO, uniform
from trainer.compiler.records import unpack
from trainer.world.constants import Constants
from trainer.world.layout import Memory
from trainer.world.outcomes import TEAM, Call
from trainer.world.rules.common import RUNNING, begin_episode
from trainer.world.rules.match import calls, watching
from trainer.world.rules.match.laws import Laws, Rules, rules_of
from trainer.world.rules.match.placing import line_up
from trainer.world.sensors.radio import SILENT

__all__ = ["Rules", "rules_of"]
_KICK_OFF = int(Call.KICK_OFF)


@inlined
def _clear(team: Record, i: int) -> None:
    team.goals[i] = team.own_goals[i] = team.sent_off[i] = team.passes[i] = team.kicks[i] = 0
    team.held_ticks[i] = team.multiple_defence[i] = 0


@kernel
def start(memory: Memory, constants: Constants, rules: Rules, i: int) -> None:
    pitch, laws, mix = memory.pitch[0], unpack(Laws, rules.laws[0]), constants.mix
    notes, key = pitch.match, begin_episode(memory, constants, i)
    notes.clock[i] = notes.half[i] = notes.lack_of_progress[i] = notes.pushing[i] = notes.due[i] = 0
    notes.calls[i] = _KICK_OFF
    _clear(notes.home, i)
    _clear(notes.away, i)
    for number in range(len(memory.robots)):
        robot, team, role = memory.robots[number], number // TEAM, number % TEAM
        chance = uniform(key, 10 + team, ZERO, ONE)
        left_out = chance < mix.alone and role == (chance + chance < mix.alone)
        size = laws.away_robots if team else laws.home_robots
        robot.match.in_team[i] = role < size and not (left_out and size == TEAM)
        silent = uniform(key, 12 + team, ZERO, ONE) < laws.silent or not robot.match.in_team[i]
        robot.outage[i] = SILENT if silent else 0
        robot.sight_scale[i] = f32(uniform(key, 14 + team, ZERO, ONE) >= laws.blind)
    line_up(memory, constants.arena, laws, i, pitch.episode[i] % 2, uniform(key, 1, ZERO, ONE) < mix.anywhere)


@inlined
def before_step(memory: Memory, constants: Constants, rules: Rules) -> None:
    """Every robot in a match moves itself."""


@inlined
def after_step(memory: Memory, constants: Constants, rules: Rules) -> None:
    pitch, robots, laws = memory.pitch[0], memory.robots, unpack(Laws, rules.laws[0])
    for number in range(len(robots)):
        watching.watch_robot(pitch, robots[number], number, memory.seats[number].body.radius, constants.arena, laws)
    for number in range(TEAM):
        watching.watch_pushing(pitch, robots[number], number)
    watching.watch_ball(pitch, laws)


@kernel
def after_tick(memory: Memory, constants: Constants, rules: Rules) -> None:
    pitch, laws, arena = memory.pitch[0], unpack(Laws, rules.laws[0]), constants.arena
    notes, lanes = pitch.match, pitch.counters.lanes
    for i in range(lanes):
        notes.clock[i], notes.calls[i] = notes.clock[i] + 1, 0
    if pitch.counters.frame % laws.period:
        return
    for number in range(len(memory.robots)):
        off_ticks = memory.robots[number].match.off_ticks
        for i in range(lanes):
            if off_ticks[i] > laws.period:
                off_ticks[i] -= laws.period
            elif off_ticks[i]:
                calls.call_return(memory, arena, laws, i, number)
    for i in range(lanes):
        if notes.due[i]:
            calls.call_play(memory, arena, laws, i)
            notes.due[i] = 0
        if notes.clock[i] >= laws.half_ticks and pitch.ending[i] == RUNNING:
            calls.call_time(memory, arena, laws, i)


@inlined
def _file_team(outcome: Record, side: int, team: Record, i: int, steps: int) -> None:
    outcome.goals[side], outcome.own_goals[side], outcome.sent_off[side] = (
        team.goals[i],
        team.own_goals[i],
        team.sent_off[i],
    )
    outcome.passes[side], outcome.kicks[side] = team.passes[i], team.kicks[i]
    outcome.held_ticks[side], outcome.multiple_defence[side] = team.held_ticks[i] // steps, team.multiple_defence[i]


@kernel
def file(memory: Memory, rules: Rules, players: Any, i: int, count: int) -> None:
    pitch, outcome, steps = memory.pitch[0], rules.outcomes[count], memory.constants[0].physics.steps
    outcome.episode, outcome.ticks = pitch.episode[i], pitch.tick[i]
    outcome.lack_of_progress, outcome.pushing = pitch.match.lack_of_progress[i], pitch.match.pushing[i]
    _file_team(outcome, 0, pitch.match.home, i, steps)
    _file_team(outcome, 1, pitch.match.away, i, steps)
