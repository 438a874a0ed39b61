"""Strategies as players: a built-in script compiled from its own source, or a team's Python as it is."""

import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, cast

import numpy as np

from onboard.brain.belief.state import Belief
from onboard.brain.setup import Setup
from onboard.players import view
from onboard.players.strategy import RunningStrategy, StrategyClass
from onboard.players.view import Drive, Robot, View
from trainer.compiler.jit import Record, compiled, inlined, kernel, named, share, specialised
from trainer.compiler.records import LANES, WIDE, Records, assign, dtype_of, lane, unpack
from trainer.world.layout import Memory
from trainer.world.outcomes import TEAM
from trainer.world.players import brain as brain  # It shares the belief's functions with the compiler.

share(view)


@inlined
def _plays(pitch: Record, robot: Record, i: int) -> bool:
    return bool(robot.present[i] != 0 and pitch.active[i] != 0)


def _notes_of(value: Any) -> tuple[Any, Any]:
    """Return the type and the value of a record that holds a script's attributes."""
    if isinstance(value, dict | tuple):
        items = value if isinstance(value, dict) else cast(Any, value)._asdict()
        parts = {name: _notes_of(item) for name, item in items.items()}
        return np.dtype([(name, kind) for name, (kind, _) in parts.items()]), tuple(v for _, v in parts.values())
    return np.asarray(value).dtype, value


@kernel
def _view(robots: Records, number: int, i: int, wide: Records) -> tuple[View, int]:
    """Show all three tracks, and count those that are robots. In 64 bits, a script computes as Python does."""
    assign(wide[0], lane(robots[number].belief, i))
    opponents, count = view.opponents_of(wide[0])
    return view.view_of(wide[0], lane(robots[number].senses, i), opponents), count


@inlined
def _with_opponents(whole: View, opponents: Any) -> View:
    dt, playing_s, pose, ball, goal, own_goal, opening, mate, _, held, line, mate_held = whole
    return View(dt, playing_s, pose, ball, goal, own_goal, opening, mate, opponents, held, line, mate_held)


def _wide_belief() -> Records:
    return np.zeros(1, dtype_of(Belief, WIDE))


@cache
def _compiled_script(step: Callable[[Any, View], Drive]) -> Callable[..., None]:
    package = step.__module__.rpartition(".")[0]
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{package}."):
            share(module, kernel)
    kernel(step)

    def play(memory: Memory, first: int, blanks: Records, notes: Records, restarts: Records, scratch: Any) -> None:
        pitch, (wide, others) = memory.pitch[0], scratch
        for role in range(TEAM):
            robot, setup = memory.robots[first + role], unpack(Setup, memory.seats[first + role].setup)
            for i in range(pitch.counters.lanes):
                if _plays(pitch, robot, i):
                    if restarts[role, i] != robot.restarts[i]:
                        restarts[role, i], notes[role, i] = robot.restarts[i], blanks[role]
                    whole, count = _view(memory.robots, first + role, i, wide)
                    for place in range(count):
                        assign(others[place], whole.opponents[place])
                    drive = step(notes[role, i], _with_opponents(whole, others[:count]))
                    assign(lane(robot.motion, i), view.motion_of(drive, lane(robot.belief, i), setup))

    return compiled(named(play, step.__qualname__), sys.modules[step.__module__])


def script_driver(memory: Memory, first: int, scripts: list[Any]) -> Callable[[], None]:
    """`scripts` are a new instance for each robot of the team that starts at robot `first`."""
    kinds, values = zip(*(_notes_of(vars(script)) for script in scripts), strict=True)
    blanks, scratch = np.array(list(values), kinds[0]), (_wide_belief(), np.zeros(3, dtype_of(Robot, WIDE)))
    arguments = memory, first, blanks, np.zeros((TEAM, LANES), kinds[0]), np.full((TEAM, LANES), -1), scratch
    play = specialised(_compiled_script(type(scripts[0]).step), *arguments)
    driver: Any = partial(play, *arguments)
    driver.notes = arguments[3:5]  # What it remembers between ticks, which a copy of an environment needs.
    return cast(Callable[[], None], driver)


@compiled
def _look(robots: Records, number: int, i: int, wide: Records) -> tuple[View, int]:
    return _view(robots, number, i, wide)


@compiled
def _obey(memory: Memory, first: int, drives: Any) -> None:
    for role in range(TEAM):
        robot, setup = memory.robots[first + role], unpack(Setup, memory.seats[first + role].setup)
        for i in range(memory.pitch[0].counters.lanes):
            forward, left, turn, kick, dribble, auto_kick = drives[role, i]
            drive = Drive(forward, left, turn, kick, dribble, auto_kick)
            assign(lane(robot.motion, i), view.motion_of(drive, lane(robot.belief, i), setup))


class PythonDriver:
    """The belief and the guard stay compiled, and only the strategy's own `step` runs in Python."""

    def __init__(self, memory: Memory, first: int, strategy: StrategyClass, setups: Sequence[Setup]) -> None:
        self._memory, self._first = memory, first
        self._strategies = [[RunningStrategy(strategy, setup) for _ in range(LANES)] for setup in setups]
        self._restarts, self._drives = [[-1] * LANES for _ in setups], np.zeros((TEAM, LANES, len(Drive._fields)))
        self._wide, self._obey = _wide_belief(), specialised(_obey, memory, 0, self._drives)
        self._look = specialised(_look, memory.robots, 0, 0, self._wide)
        self.notes = self._strategies, self._restarts

    def __call__(self) -> None:
        robots, active, look = self._memory.robots, self._memory.pitch[0]["active"], self._look
        for role, (strategies, seen) in enumerate(zip(self._strategies, self._restarts, strict=True)):
            number, drives = self._first + role, self._drives[role]
            restarts = robots[number]["restarts"].tolist()
            for i in np.flatnonzero(robots[number]["present"] & active).tolist():
                if seen[i] != restarts[i]:
                    seen[i] = restarts[i]
                    strategies[i].reset()
                whole, count = look(robots, number, i, self._wide)
                drives[i] = strategies[i].step(_with_opponents(whole, whole.opponents[:count]))
        self._obey(self._memory, self._first, self._drives)
