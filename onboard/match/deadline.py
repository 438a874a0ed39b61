"""A team's own `step` under a time limit. It runs on another thread, so the tick can always stop the motors."""

import ctypes
import sys
import threading
import time
import traceback
import weakref
from queue import Empty, SimpleQueue

from onboard.brain.setup import Setup
from onboard.players.strategy import RunningStrategy, StrategyClass, StrategyError
from onboard.players.view import Drive, View

STEP_SECONDS = 0.05
"""With a frame's time added, this is still inside the 100 ms after which a board stops by itself."""
PATIENT_SECONDS = 5.0
"""For a replay or a rehearsal, whose results must not depend on how busy the computer is."""
_INTERRUPT_AFTER = 1.0
_REMEDY = "`step` runs for every frame, so it must not wait or loop. Do slow work once, at the top of the file."


class SlowStepError(StrategyError):
    """A step has not returned in time."""


class _Worker:
    """A thread that answers views until it is sent None."""

    def __init__(self, strategy: RunningStrategy) -> None:
        self.views: SimpleQueue[View | None] = SimpleQueue()
        self.answers: SimpleQueue[Drive | StrategyError] = SimpleQueue()
        self.strategy = strategy
        self.thread = threading.Thread(target=self._answer, name="strategy", daemon=True)
        self.thread.start()

    def _answer(self) -> None:
        while view := self.views.get():
            try:
                self.answers.put(self.strategy.step(view))
            except StrategyError as error:
                self.answers.put(error)


class TimedStrategy(RunningStrategy):
    def __init__(self, strategy: StrategyClass, setup: Setup, seconds: float) -> None:
        super().__init__(strategy, setup)
        self._seconds = seconds
        self._late: tuple[float, SlowStepError] | None = None
        self._start_worker()

    def reset(self) -> None:
        self._worker.strategy.reset()

    def step(self, view: View) -> Drive:
        if self._late:
            self._replace_worker(*self._late)
        self._worker.views.put(view)
        try:
            answer = self._worker.answers.get(timeout=self._seconds)
        except Empty:
            self._late = time.monotonic(), (answer := self._slow())
            self._dismiss_worker()
        if isinstance(answer, StrategyError):
            raise answer
        return answer

    def _start_worker(self) -> None:
        self._worker = _Worker(RunningStrategy(self._class, self._setup))
        self._dismiss_worker = weakref.finalize(self, self._worker.views.put, None)

    def _replace_worker(self, since: float, error: SlowStepError) -> None:
        """Two steps never run at once. An endless loop is interrupted, and a call that blocks is waited for."""
        if not (thread := self._worker.thread).is_alive():
            self._late = None
            self._start_worker()
            return
        if time.monotonic() - since > _INTERRUPT_AFTER:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
        raise error.with_traceback(None)

    def _slow(self) -> SlowStepError:
        cause = f"`step` took over {self._seconds * 1000:.0f} ms"
        running = sys._current_frames().get(self._worker.thread.ident or 0)
        own = [frame for frame in traceback.extract_stack(running) if frame.filename == self.file] if running else []
        if not own:
            return SlowStepError(self.file, cause, _REMEDY)
        return SlowStepError(f"{self.file}, line {own[-1].lineno}", f"{cause}, and was in `{own[-1].line}`", _REMEDY)
