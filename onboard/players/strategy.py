"""A team's own Python as a player: loading it, running it, and pointing at its line when it fails."""

import importlib.util
import inspect
import math
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from onboard.brain.belief.state import Belief
from onboard.brain.setup import Setup
from onboard.brain.signals import NO_ACTION, NO_STATE, Decision, Senses
from onboard.players.agent import with_belief
from onboard.players.view import Drive, View, motion_of, opponents_of, view_of
from onboard.support.errors import InputError
from onboard.support.files import read_bytes

MAX_STRATEGY_BYTES = 1_000_000
_FIX_IT = "Fix the strategy, and run it again."
_folders: list[str] = []
_siblings: set[str] = set()


class Strategy(Protocol):
    def step(self, view: View) -> Drive: ...


StrategyClass = Callable[[Setup], Strategy]


class StrategyError(InputError):
    """A strategy raised an exception, or gave an answer that cannot be driven."""


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Two teams may each have a `helpers.py`, so forget the last strategy's files, and prefer this folder."""
    for name in [name for name in sys.modules if name.partition(".")[0] in _siblings]:
        del sys.modules[name]
    _siblings.clear()
    if str(folder) not in sys.path or str(folder) in _folders:
        sys.path[:] = [entry for entry in sys.path if entry not in _folders]
        _folders[:] = dict.fromkeys([str(folder), *_folders])
        sys.path += _folders
    known = set(sys.modules)
    try:
        yield
    finally:
        new = (name for name in sys.modules.keys() - known if "." not in name)
        _siblings.update(name for name in new if (folder / f"{name}.py").is_file() or (folder / name).is_dir())


def load_strategy(path: Path, name: str = "Strategy") -> StrategyClass:
    """Run the file, which may import the files beside it, and return its class."""
    source, module_name = read_bytes(path, MAX_STRATEGY_BYTES), f"strategy_{abs(hash(path.resolve()))}"
    spec = importlib.util.spec_from_loader(module_name, None)
    assert spec
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    module.__file__ = str(path)
    try:
        with _importing_from(path.resolve().parent):
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:  # The team's code may raise anything.
        raise failure(error, str(path)) from None
    found = getattr(module, name, None)
    if not callable(getattr(found, "step", None)):
        remedy = "Write `class Strategy` with a method `step(self, view)`, or give FILE.py:CLASS."
        raise InputError(path, f"has no class `{name}` with a `step` method", remedy)
    strategy: StrategyClass = found  # type: ignore[assignment]
    return strategy


def _is_beside(name: str, file: str) -> bool:
    return name == file or (Path(name).is_file() and Path(name).resolve().parent == Path(file).resolve().parent)


def failure(error: BaseException, file: str) -> StrategyError:
    """Name the last line in the strategy's file, or in one beside it, that was running."""
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.lineno:
        place, cause = f"{error.filename}, line {error.lineno}", f"{error.msg}, in `{(error.text or '').strip()}`"
        return StrategyError(place, cause, _FIX_IT)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_beside(frame.filename, file)]
    if not own:
        return StrategyError(file, cause, _FIX_IT)
    return StrategyError(f"{own[-1].filename}, line {own[-1].lineno}", f"{cause}, in `{own[-1].line}`", _FIX_IT)


class RunningStrategy:
    """One robot's instance of a strategy, whose every failure becomes a StrategyError."""

    def __init__(self, strategy: StrategyClass, setup: Setup) -> None:
        self._class, self._setup = strategy, setup
        self._code = getattr(inspect.unwrap(getattr(strategy, "step", strategy)), "__code__", None)
        # A strategy may inherit its `step`, and still fail in a method of its own.
        self.file: str = getattr(sys.modules.get(strategy.__module__), "__file__", None) or repr(strategy)
        self._instance: Strategy | None = None

    def reset(self) -> None:
        self._instance = None

    def step(self, view: View) -> Drive:
        try:
            if self._instance is None:
                self._instance = self._class(self._setup)
            return self._checked(self._instance.step(view))
        except StrategyError:
            raise
        except (Exception, SystemExit) as error:  # The team's code may raise anything.
            raise failure(error, self.file) from None

    def _checked(self, answer: Any) -> Drive:
        if not isinstance(answer, Drive):
            raise self._refusal(f"`step` returned {answer!r:.60}, not a Drive", "Return Drive() to stand still.")
        try:
            forward, left, turn, kick, dribble, auto_kick = answer
            drive = Drive(float(forward), float(left), float(turn), float(kick), bool(dribble), float(auto_kick))
            if all(map(math.isfinite, drive)):
                return drive
        except (TypeError, ValueError):
            pass
        raise self._refusal(f"`step` returned {answer!r:.200}", "Every part of a Drive must be a finite number.")

    def _refusal(self, cause: str, remedy: str) -> StrategyError:
        place = f"{self._code.co_filename}, line {self._code.co_firstlineno}" if self._code else self.file
        return StrategyError(place, cause, remedy)


class StrategyPlayer:
    def __init__(self, strategy: StrategyClass, setup: Setup) -> None:
        self.strategy, self._setup = RunningStrategy(strategy, setup), setup

    def reset(self) -> None:
        self.strategy.reset()

    def decide(self, belief: Belief, senses: Senses, elapsed_ms: int) -> Decision:
        opponents, count = opponents_of(belief)
        drive = self.strategy.step(with_belief(view_of(belief, senses, opponents[:count]), belief))
        return Decision(NO_STATE, NO_ACTION, motion_of(drive, belief, self._setup))
