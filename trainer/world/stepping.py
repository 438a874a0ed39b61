"""One step of the environment in one compiled call, and what drills and matches share around it."""

from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trainer.compiler.jit import compiled, named, specialised
from trainer.compiler.pointers import address_of, call
from trainer.compiler.records import Records
from trainer.world.batch import Batch, MatchBatch
from trainer.world.engine import Phases
from trainer.world.layout import Memory
from trainer.world.outcomes import NOT_YET, Ending

_RUNNING, _TIMEOUT = int(Ending.RUNNING), int(Ending.TIMEOUT)
_LOOK, _START = Phases(look=True), Phases(kick_off=True, look=True)
_OF_BALL, _OF_ROBOT = ("x", "y", "vx", "vy"), ("present", "x", "y", "cos", "sin", "vx", "vy", "turn", "held")
_BALL_SIZE, _ROBOT_SIZE = len(_OF_BALL), len(_OF_ROBOT)


class Arrays(NamedTuple):
    """What one step reads and fills, for all worlds."""

    actions: NDArray[np.float32]
    """By robot, world and part."""
    over: NDArray[np.bool_]
    """The worlds whose episode has ended. They play on until the step is over, but nothing in them counts."""
    restarts: NDArray[np.bool_]
    """The worlds to restart after the step. It may be `over` itself."""
    outcomes: Records
    """By world."""
    events: NDArray[np.int32]
    """By kind, side and world. A side is a robot in a drill, and a team in a match."""
    rewards: NDArray[np.float32]
    observations: NDArray[np.float32]


@cache
def _step_for(game: ModuleType) -> Callable[..., int]:
    def step(
        engine: int,
        memory: Memory,
        rules: Any,
        players: Any,
        move: Phases,
        own: Any,
        arrays: Arrays,
        first: int,
        start: int,
        stop: int,
        hold: int,
    ) -> int:
        """Run the ticks from `start` to `stop` of the `hold` in a step. Return whether a kick-off found no room."""
        pitch = memory.pitch[0]
        for tick in range(start, stop):
            game.act(memory, own, arrays, first, tick == 0)
            ended = call(engine, (memory, rules, players, move, 1, 1))
            game.settle(memory, own, arrays, first, rules.outcomes[:ended])
            last = tick + 1 == hold
            for i in range(pitch.counters.lanes if last else 0):
                pitch.ending[i] = _TIMEOUT if arrays.restarts[first + i] else _RUNNING
            call(engine, (memory, rules, players, _START if last else _LOOK, 1, 1))
            if last:
                game.observe(memory, own, arrays.observations, first)
        return int(pitch.counters.jammed)

    return compiled(named(step, game.__name__.rpartition(".")[2]), game)


def state_names(robots: tuple[str, ...], is_match: bool) -> tuple[str, ...]:
    of_robots = (f"{robot}_{name}" for robot in robots for name in _OF_ROBOT)
    return (*(f"ball_{name}" for name in _OF_BALL), *of_robots, "clock_s", "half" if is_match else "passed")


@compiled
def _true_state(pitches: Records, robots: Records, is_match: bool, tick_s: float, out: NDArray[Any]) -> None:
    pitch, ball = pitches[0], pitches[0].ball
    for i in range(len(out)):
        row = out[i]
        row[0], row[1], row[2], row[3] = ball.x[i], ball.y[i], ball.vx[i], ball.vy[i]
        for number in range(len(robots)):
            robot, part = robots[number], row[_BALL_SIZE + number * _ROBOT_SIZE :][:_ROBOT_SIZE]
            part[0], part[1], part[2], part[3], part[4] = 1, robot.x[i], robot.y[i], robot.cos[i], robot.sin[i]
            part[5], part[6], part[7], part[8] = robot.vx[i], robot.vy[i], robot.turn[i], robot.held[i]
            if not robot.present[i]:
                part[:] = 0
        row[-2] = tick_s * (pitch.match.clock[i] if is_match else pitch.tick[i])
        row[-1] = pitch.match.half[i] if is_match else pitch.drill.pass_tick[i] != NOT_YET


class Stepper:
    """One batch's part of the arrays of all worlds. `first` is the world of its first lane.

    `game` is the module with the kernels `act`, `settle` and `observe`, and `own` is passed to each of them.
    """

    def __init__(self, batch: Batch, first: int, engine: Any, game: ModuleType, move: Phases, own: Any) -> None:
        self.batch, self.worlds, self._memory = batch, slice(first, first + batch.lanes), batch._memory
        self._engine, self._game, self._move, self._own = engine, game, move, own
        batch.tick(Phases())  # This makes room for the outcomes.

    def compile(self, arrays: Arrays) -> Callable[..., int]:
        """Return the step for any batch that was made like this one."""
        world = self._memory, self.batch._rules, self.batch._players, self._move
        address = address_of(self._engine, *world, 1, 1)
        step = specialised(_step_for(self._game), address, *world, self._own, arrays, 0, 0, 0, 0)
        return partial(step, address)

    def step(self, step: Callable[..., int], arrays: Arrays, hold: int) -> None:
        batch, ticks = self.batch, 1 if self.batch.drivers else hold
        for tick in range(0, hold, ticks):
            for drive in batch.drivers:
                drive()
            world = self._memory, batch._rules, batch._players, self._move
            if step(*world, self._own, arrays, self.worlds.start, tick, tick + ticks, hold):
                batch.tick(Phases())  # This raises the error.

    def kick_off(self) -> None:
        self._memory.pitch["ending"] = Ending.TIMEOUT
        self.batch.tick(Phases(kick_off=True))

    def place_robot(self, number: int, place: NDArray[Any]) -> None:
        """`place` is by coordinate and lane. A robot that is left out of an episode stays out."""
        lanes: Any = np.flatnonzero(self._memory.robots[number]["present"][: self.batch.lanes])
        x, y, *heading = place[:, lanes]
        self.batch.place_robot(number, x, y, heading[0] if heading else 0, lanes)

    def true_state(self, out: NDArray[np.float32]) -> None:
        is_match = isinstance(self.batch, MatchBatch)
        _true_state(self._memory.pitch, self._memory.robots, is_match, self.batch.scenario.tick, out[self.worlds])

    def remembered(self) -> list[Any]:
        """Arrays and lists. Copied into those of a batch that was made alike, they make it play on in the same way."""
        arrays = [part.reshape(-1).view(np.uint8) for part in self._memory]
        return [*arrays, *(part for driver in self.batch.drivers for part in getattr(driver, "notes", ()))]
