"""The tick, put together: look, decide, guard, move, judge."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

from trainer.compiler.jit import Record, compiled, i32, kernel, named, u32
from trainer.compiler.maths import ZERO
from trainer.compiler.records import unpack
from trainer.world import draws
from trainer.world.constants import WHOLE_BELIEF, Constants
from trainer.world.layout import Memory
from trainer.world.physics import bodies
from trainer.world.physics.step import step
from trainer.world.players import brain
from trainer.world.rules.common import RUNNING
from trainer.world.sensors import board, camera, radio


class Phases(NamedTuple):
    """Which parts of a tick to run, in this order. Leaving some out lets Python, or a real robot, do them."""

    kick_off: bool = False
    look: bool = False
    choose: bool = False
    steer: bool = False
    guard: bool = False
    move: bool = False
    judge: bool = False
    """Judge what some other physics has done. `move` judges in any case."""


@kernel
def _any_ended(pitch: Record) -> bool:
    endings = u32(0)
    for i in range(pitch.counters.lanes):
        endings = u32(endings | u32(pitch.ending[i]))
    return endings != 0


@kernel
def _look(memory: Memory, constants: Constants) -> None:
    pitch, robots, seats = memory.pitch[0], memory.robots, memory.seats
    lanes, frame_ms = pitch.counters.lanes, 1000.0 / constants.camera.fps
    for i in range(lanes):  # Whole milliseconds, as a robot counts them, that add up to the true time.
        pitch.elapsed_ms[i] = i32((pitch.tick[i] + 1) * frame_ms + 0.5) - i32(pitch.tick[i] * frame_ms + 0.5)
    for number in range(constants.players):
        robot = robots[number]
        draws.next_draws(robot, lanes)
        camera.see(pitch, robots, memory.views, seats, number, constants)
        board.feel(robot, seats[number].body, constants.arena, lanes)
        if constants.radio.messages_a_tick > ZERO and seats[number].belief == WHOLE_BELIEF:
            radio.listen(robot, memory.messages, number ^ 1, lanes)
        brain.believe(pitch, robot, seats[number])
    for number in range(constants.players):
        if constants.radio.messages_a_tick > ZERO and seats[number].belief == WHOLE_BELIEF:
            radio.speak(robots[number], memory.messages, number, constants.radio, pitch.counters.frame, lanes)


@kernel
def _send(memory: Memory, constants: Constants) -> None:
    counters, slots = memory.pitch[0].counters, memory.orders.shape[1]
    slot = counters.frame % slots
    for number in range(constants.players):
        robot = memory.robots[number]
        brain.send(robot, memory.orders[number, slot], memory.seats[number], counters.lanes)
        for delay in range(constants.errors.least_delay, slots):
            bodies.receive(memory.orders[number, slot - delay], robot, delay, counters.lanes)


@cache
def engine_for(referee: ModuleType, player: ModuleType) -> Callable[..., int]:
    """Compile the one loop that steps a world, with a module of `rules` and a module of `players`."""

    def run(memory: Memory, rules: Any, players: Any, phases: Phases, ticks: int, episodes: int) -> int:
        """Run until `ticks` have passed or `episodes` have ended, and return how many ended."""
        pitch, robots, seats = memory.pitch[0], memory.robots, memory.seats
        constants, lanes, count = unpack(Constants, memory.constants[0]), pitch.counters.lanes, 0
        for _ in range(ticks):
            for i in range(lanes if phases.kick_off and _any_ended(pitch) else 0):
                if pitch.ending[i] != RUNNING:
                    referee.start(memory, constants, rules, i)
            if phases.look:
                _look(memory, constants)
            for number in range(constants.players):
                if phases.look:
                    player.look(pitch, robots[number], players)
                if phases.choose:
                    player.choose(pitch, robots[number], seats[number], number, players)
                if phases.steer:
                    player.steer(pitch, robots[number], seats[number], number, players)
                if phases.guard and seats[number].guarded:
                    brain.apply_guard(robots[number], seats[number], lanes)
            if phases.move or phases.judge:
                _send(memory, constants)
                pitch.counters.frame += 1
                for i in range(lanes):
                    pitch.tick[i] += 1
                for _ in range(constants.physics.steps):
                    if phases.move:
                        referee.before_step(memory, constants, rules)
                        step(pitch.ball, robots, seats, constants, lanes)
                    referee.after_step(memory, constants, rules)
                referee.after_tick(memory, constants, rules)
                for i in range(lanes if _any_ended(pitch) else 0):
                    if pitch.ending[i] != RUNNING and pitch.active[i]:
                        referee.file(memory, rules, players, i, count)
                        pitch.active[i] = 0
                        count += 1
            if count >= episodes:
                break
        return count

    return compiled(named(run, referee.__name__.rpartition(".")[2]), referee, player)
