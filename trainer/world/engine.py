"""The tick, put together: look, decide, move, judge."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from onboard.brain.state import escape, gave_up, table_row
from trainer.world import referee
from trainer.world.constants import Constants
from trainer.world.jit import Record, compiled, inlined, kernel, u32
from trainer.world.kernels import ball, bodies, minds, sensing
from trainer.world.kernels.kickoff import kick_off
from trainer.world.kernels.maths import ZERO
from trainer.world.layout import PASSER, SHOOTER, TEAM, Memory, Records

CERTAIN = 1 << 16


class Chooser(NamedTuple):
    """How actions are chosen. Each array is by role, then by table row."""

    table: NDArray[Any]
    odds: NDArray[Any]
    """For exploring: the running sum of each action's chance, of which all but the last are kept, out of CERTAIN."""
    exploring: int
    """The chance of drawing from `odds` instead of reading `table`, out of CERTAIN."""


class Journal(NamedTuple):
    """Finished episodes and, unless `in_play` is empty, their decisions."""

    outcomes: Records
    steps: Records
    in_play: Records


@inlined
def _look(memory: Memory, constants: Constants, number: int) -> None:
    pitch, mind = memory.pitch[0], constants.mind
    sensing.sense(pitch, memory.robots, memory.views, number, mind.guarded != 0, constants.arena, constants.flaws)
    minds.track(memory.robots[number], mind.state.remember_ms, mind.guarded != 0, pitch.counters.lanes)
    minds.find_states(memory.robots[number], mind.state, pitch.counters.lanes)


@kernel
def _choose(pitch: Record, robot: Record, number: int, chooser: Chooser, in_play: Records) -> None:
    due = 0
    for i in range(pitch.counters.lanes):
        pitch.queue[due] = i
        due += robot.due[i] & robot.present[i] & pitch.active[i]
    table, odds, action_count = chooser.table, chooser.odds, chooser.odds.shape[2] + 1
    for place in range(due):
        i = u32(pitch.queue[place])
        stalls = robot.stalls[i]
        row = u32(table_row(robot.state[i], stalls))
        bits = sensing.draw(robot, i, sensing.EXPLORING_DRAW)
        if bits >> 16 < chooser.exploring and not gave_up(stalls):
            action = 0
            for other in range(action_count - 1):
                action += bits & 0xFFFF > odds[number, row, other]
        else:
            action = escape(table[number, row], stalls, action_count)
        robot.action[i], robot.due[i] = action, 0
        if robot.steps[i] < in_play.shape[2] and not gave_up(stalls):
            step = in_play[number, i, u32(robot.steps[i])]
            step.row, step.action, step.tick = row, action, pitch.tick[i]
            robot.steps[i] += 1


@inlined
def _move(memory: Memory, constants: Constants) -> None:
    pitch, robots, orders = memory.pitch[0], memory.robots, memory.orders
    arena, physics, lanes = constants.arena, constants.physics, pitch.counters.lanes
    slots = orders.shape[1]
    slot = pitch.counters.slot = (pitch.counters.slot + 1) % slots
    for number in range(TEAM):
        minds.send(robots[number], orders[number, slot], lanes)
        for delay in range(constants.flaws.least_delay, slots):
            bodies.receive(orders[number, slot - delay], robots[number], delay, lanes)
        bodies.drive(robots[number], physics, arena, lanes)
    for number in range(TEAM, len(robots)):
        bodies.shadow_ball(robots[number], pitch, constants.opponents, number - TEAM, lanes)
    ball.roll(pitch, physics, lanes)
    for number in range(TEAM if physics.catch_speed > ZERO else 0):
        ball.carry(pitch, robots[number], number, arena, lanes)
    for number in range(len(robots)):
        ball.sweep(pitch, robots[number], number, arena, lanes)
    ball.bounce(pitch, physics, arena, lanes)
    ball.meet_walls(pitch, physics, arena, lanes)
    for number in range(TEAM):
        ball.handle(pitch, robots[number], number, physics, arena, lanes)
    referee.judge_ball(pitch, robots[PASSER], robots[SHOOTER], arena, constants.laws, lanes)
    for number in range(TEAM):
        if arena.fouls:
            referee.judge_fouls(pitch, robots[number], arena, lanes)
        for other in range(number + 1, len(robots)):
            referee.judge_collisions(pitch, robots[number], robots[other], arena, lanes)


@kernel
def _file(pitch: Record, robots: Records, i: int, journal: Journal, count: int) -> None:
    outcome, last = journal.outcomes[count], journal.outcomes[max(count - 1, 0)]
    used = last.first_step[SHOOTER] + last.steps[SHOOTER] if count else 0
    outcome.episode, outcome.ending, outcome.ticks = pitch.episode[i], pitch.ending[i], pitch.tick[i]
    outcome.pass_tick, outcome.alone = pitch.pass_tick[i], pitch.alone[i]
    for number in range(TEAM):
        steps = robots[number].steps[i]
        outcome.first_touch[number] = robots[number].first_touch[i]
        outcome.first_step[number], outcome.steps[number] = used, steps
        for step in range(steps):
            journal.steps[used + step] = journal.in_play[number, i, step]
        used += steps


class Phases(NamedTuple):
    """Which parts of a tick to run, in this order. Leaving some out lets Python, or a real robot, do them."""

    kick_off: bool = False
    look: bool = False
    choose: bool = False
    steer: bool = False
    guard: bool = False
    move: bool = False


@compiled
def run(
    memory: Memory, constants: Constants, chooser: Chooser, journal: Journal, phases: Phases, ticks: int, episodes: int
) -> int:
    """Run until `ticks` have passed or `episodes` have ended, and return how many ended.

    This is the only entry, so that the world is compiled once.
    """
    pitch, robots, mind, c = memory.pitch[0], memory.robots, constants.mind, constants
    lanes, count = pitch.counters.lanes, 0
    for _ in range(ticks):
        for i in range(lanes if phases.kick_off and _any_ended(pitch) else 0):
            if pitch.ending[i] != referee.RUNNING:
                kick_off(pitch, robots, memory.orders, i, c.lineup, c.arena, c.flaws, c.starts, c.opponents)
        for number in range(TEAM):
            if phases.look:
                _look(memory, constants, number)
            if phases.choose:
                _choose(pitch, robots[number], number, chooser, journal.in_play)
            if phases.steer:
                minds.steer(robots[number], constants.moves, mind.face_gain, lanes)
            if phases.guard and mind.guarded:
                minds.apply_guard(robots[number], mind.guard, lanes)
        if phases.move:
            _move(memory, constants)
            for i in range(lanes if _any_ended(pitch) else 0):
                if pitch.ending[i] != referee.RUNNING and pitch.active[i]:
                    _file(pitch, robots, i, journal, count)
                    pitch.active[i] = 0
                    count += 1
        if count >= episodes:
            break
    return count


@kernel
def _any_ended(pitch: Record) -> bool:
    endings = u32(0)
    for i in range(pitch.counters.lanes):
        endings = u32(endings | u32(pitch.ending[i]))
    return endings != 0
