"""A drill's tables as players."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.drill import memory, rules, state, steering
from onboard.brain.drill.rules import Cells, Move, StateRules
from onboard.brain.settings import Brain
from trainer.compiler.jit import Record, i32, inlined, kernel, share, u32
from trainer.compiler.records import LANES, Records, assign, lane, local
from trainer.world import draws
from trainer.world.choosers import Chooser
from trainer.world.outcomes import STEP, TEAM

for _module in (memory, state, steering):
    share(_module)


class Tables(NamedTuple):
    rules: StateRules
    face_gain: int
    moves: NDArray[np.int32]
    """A row for each action, laid out as a robot's `move`."""
    second_moves: NDArray[np.int32]
    """The same for robot 1."""
    chooser: Chooser
    in_play: Records
    """The decisions of the episodes that are in play, by role and lane. It is empty unless they are recorded."""


def tables_of(brain: Brain, chooser: Chooser, recorded_ticks: int) -> Tables:
    first, second = (_packed_moves(brain.for_robot(number)) for number in range(TEAM))
    in_play = np.empty((TEAM, LANES, recorded_ticks), STEP)
    return Tables(_narrowed(rules.state_rules(brain)), i32(rules.face_gain(brain)), first, second, chooser, in_play)


def _packed_moves(brain: Brain) -> NDArray[np.int32]:
    moves = map(rules.move_of, brain.actions)
    rows = [(*move[:8], move.dribble | move.faces_path << 1 | move.line_up << 2, move.clearance) for move in moves]
    return np.array(rows, "<i2").view("<i4")


def _narrowed(values: Any) -> Any:
    return tuple.__new__(type(values), [_narrowed(item) if isinstance(item, tuple) else i32(item) for item in values])


@kernel
def _find_cells(thing: Record, cells: Cells, lanes: int) -> None:
    """One thing's edges fit in the registers. A thing that is no part of the state has no stride."""
    for i in range(lanes if cells.stride else 0):
        thing.cell[i] = state.find_cell(cells, lane(thing, i))


@kernel
def look(pitch: Record, robot: Record, tables: Tables) -> None:
    rules = tables.rules
    for i in range(pitch.counters.lanes):
        own = local(lane(robot.table, i))
        memory.remember(own, local(lane(robot.senses, i)), pitch.elapsed_ms[i], rules.remember_ms)
        assign(lane(robot.table, i), own)
    _find_cells(robot.table.ball, rules.ball, pitch.counters.lanes)
    _find_cells(robot.table.goal, rules.goal, pitch.counters.lanes)
    _find_cells(robot.table.mate, rules.mate, pitch.counters.lanes)
    _find_cells(robot.table.opening, rules.opening, pitch.counters.lanes)
    for i in range(pitch.counters.lanes):
        own = local(lane(robot.table, i))
        state.enter_state(own, i32(state.find_state(rules, own)), rules, pitch.elapsed_ms[i])
        assign(lane(robot.table, i), own)


@kernel
def choose(pitch: Record, robot: Record, seat: Record, number: int, tables: Tables) -> None:
    mind, chooser, in_play, due = robot.table, tables.chooser, tables.in_play, 0
    for i in range(pitch.counters.lanes if chooser.table.shape[1] else 0):
        pitch.queue[due] = i
        due += mind.due[i] & robot.present[i] & pitch.active[i]
    table, odds, action_count = chooser.table, chooser.cumulative, chooser.cumulative.shape[2] + 1
    moves = tables.second_moves if number else tables.moves
    for place in range(due):
        i = u32(pitch.queue[place])
        stalls = mind.stalls[i]
        row = u32(state.table_row(mind.state[i], stalls))
        bits = draws.draw(robot, i, draws.EXPLORING)
        if bits >> 16 < chooser.exploring and not state.gave_up(stalls):
            action = 0
            for other in range(action_count - 1):
                action += bits & 0xFFFF > odds[number, row, other]
        else:
            action = state.escape(table[number, row], stalls, action_count)
        mind.action[i], mind.due[i] = action, 0
        _load_move(robot, i, moves, u32(action))
        if robot.steps[i] < in_play.shape[2] and not state.gave_up(stalls):
            step = in_play[number, i, u32(robot.steps[i])]
            step.row, step.action, step.tick = row, action, pitch.tick[i]
            robot.steps[i] += 1


@inlined
def _halves(pair: int) -> tuple[int, int]:
    return i32(i32(pair << 16) >> 16), i32(pair >> 16)


@inlined
def _load_move(robot: Record, i: int, moves: NDArray[Any], action: int) -> None:
    m = robot.move
    m.a[i], m.b[i], m.c[i], m.d[i], m.e[i] = (
        moves[action, 0],
        moves[action, 1],
        moves[action, 2],
        moves[action, 3],
        moves[action, 4],
    )


@kernel
def _steer(robot: Record, face_gain: int, lanes: int) -> None:
    """Curved paths take more arithmetic, so they have a loop of their own."""
    curves = i32(0)
    for i in range(lanes):
        curves |= i32(robot.move.e[i] >> 1)
    for i in range(0 if curves else lanes):
        m = local(lane(robot.move, i))
        move = Move(*_halves(m.a), *_halves(m.b), *_halves(m.c), *_halves(m.d), m.e, 0, 0, 0)
        assign(lane(robot.motion, i), steering.steer(move, local(lane(robot.table, i)), face_gain))
    for i in range(lanes if curves else 0):
        m = local(lane(robot.move, i))
        flags, clearance = _halves(m.e)
        move = Move(
            *_halves(m.a), *_halves(m.b), *_halves(m.c), *_halves(m.d), flags & 1, flags & 2, flags >> 2, clearance
        )
        assign(lane(robot.motion, i), steering.steer(move, local(lane(robot.table, i)), face_gain))


@kernel
def steer_by(robot: Record, moves: NDArray[Any], face_gain: int, lanes: int) -> None:
    """Steer by actions that were set from outside."""
    for i in range(lanes):
        _load_move(robot, i, moves, u32(robot.table.action[i]))
    _steer(robot, face_gain, lanes)


@inlined
def steer(pitch: Record, robot: Record, seat: Record, number: int, tables: Tables) -> None:
    if tables.chooser.table.shape[1]:
        _steer(robot, tables.face_gain, pitch.counters.lanes)
    else:
        steer_by(robot, tables.second_moves if number else tables.moves, tables.face_gain, pitch.counters.lanes)
