"""A team's own `step` under a time limit. It runs on another thread, so the tick can always stop the motors."""

import ctypes
import sys
import threading
import time
import traceback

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


class TimedStrategy(RunningStrategy):
    def __init__(self, strategy: StrategyClass, setup: Setup, seconds: float) -> None:
        super().__init__(strategy, setup)
        self._seconds = seconds
        self._late: tuple[threading.Thread, float, SlowStepError] | None = None

    def step(self, view: View) -> Drive:
        self._await_late_step()
        answers: list[Drive | StrategyError] = []
        thread = threading.Thread(target=self._answer, args=(view, answers), name="strategy", daemon=True)
        thread.start()
        thread.join(self._seconds)
        if not answers:
            self._late = thread, time.monotonic(), (slow := self._slow(thread))
            raise slow
        if isinstance(answer := answers[0], StrategyError):
            raise answer
        return answer

    def _answer(self, view: View, answers: list[Drive | StrategyError]) -> None:
        try:
            answers.append(super().step(view))
        except StrategyError as error:
            answers.append(error)

    def _await_late_step(self) -> None:
        """Two steps never run at once. An endless loop is interrupted, and a call that blocks is waited for."""
        if self._late is None:
            return
        thread, since, error = self._late
        if not thread.is_alive():
            self._late = None
            self.reset()
            return
        if time.monotonic() - since > _INTERRUPT_AFTER:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
        raise error.with_traceback(None)

    def _slow(self, thread: threading.Thread) -> SlowStepError:
        cause = f"`step` took over {self._seconds * 1000:.0f} ms"
        running = sys._current_frames().get(thread.ident or 0)
        own = [frame for frame in traceback.extract_stack(running) if frame.filename == self.file] if running else []
        if not own:
            return SlowStepError(self.file, cause, _REMEDY)
        return SlowStepError(f"{self.file}, line {own[-1].lineno}", f"{cause}, and was in `{own[-1].line}`", _REMEDY)
