"""Telling the team what changed. A terminal or a journal can block, so the telling has a thread of its own."""

import os
import queue
import sys
import threading
from collections import Counter
from contextlib import suppress

from firmware_protocol.messages import Fault
from firmware_protocol.trouble import Trouble
from onboard.match.controls.ends import QUESTION
from onboard.match.ticks import Stop, Tick
from onboard.radio.freshness import SILENCE
from onboard.radio.link import Radio

_MOST_WAITING = 100
_CLOSE_SECONDS = 1.0
_LASTING_TICKS = 30


def describe(tick: Tick) -> str:
    stop, attack = tick.situation.stop, tick.situation.attack
    if stop is None:
        return f"Playing, attacking {attack}."
    detail = f"{stop.cause}. {stop.remedy}" if isinstance(stop, Trouble) else tick.detail.strip()
    if stop == Stop.REFEREE:
        detail = f"waiting for play. The robot will attack {attack}."
    elif stop == Stop.END_UNKNOWN:
        detail = QUESTION
    return f"Stopped ({stop}): {detail}" if detail else f"Stopped ({stop})."


def fault_names(faults: int) -> str:
    names = {int(fault): str(fault.name).lower().replace("_", " ") for fault in Fault}
    return ", ".join(names.get(1 << bit, f"fault bit {bit}") for bit in range(8) if faults >> bit & 1)


class Narrator:
    def __init__(self) -> None:
        self.stops: Counter[str] = Counter()
        """How many times each reason began."""
        self.stood: Counter[str] = Counter()
        """How many ticks each lasted."""
        self.played = 0
        self._last: Tick | None = None
        self._faults = 0
        self._radio_news, self._radio_ticks, self._radio_said = "", 0, ""
        self._lines: queue.Queue[str | None] = queue.Queue(_MOST_WAITING)
        self._thread = threading.Thread(target=self._tell, name="narrator", daemon=True)
        self._thread.start()

    def follow(self, tick: Tick) -> None:
        now, before = tick.situation, self._last and self._last.situation
        self._last = tick
        self.played += now.stop is None
        if now.stop:
            self.stood[now.stop] += 1
        if now.stop and (before is None or now.stop != before.stop):
            self.stops[str(now.stop)] += 1
        if before is None or (now.stop, now.attack) != (before.stop, before.attack):
            self.say(describe(tick))
        if new_faults := now.status.faults & ~self._faults:
            self.say(f"The board reports: {fault_names(new_faults)}.")
        self._faults = now.status.faults

    def follow_radio(self, radio: Radio, now: float) -> None:
        """Say only what lasts, as a radio comes and goes."""
        news = "the robot hears its teammate." if now - radio.heard_at <= SILENCE else "the teammate is silent."
        if problem := radio.problem:
            news = f"{problem.cause}. {problem.remedy}"
        self._radio_news, self._radio_ticks = news, self._radio_ticks + 1 if news == self._radio_news else 0
        if self._radio_ticks == _LASTING_TICKS and news != self._radio_said:
            self._radio_said = news
            self.say(f"Radio: {news}")

    def say(self, line: str | None) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(line)

    def close(self) -> None:
        self.say(None)
        self._thread.join(_CLOSE_SECONDS)

    def _tell(self) -> None:
        while (line := self._lines.get()) is not None:
            with suppress(OSError):  # Straight to the descriptor: a blocked write must not hold the stream's lock.
                os.write(sys.stderr.fileno(), f"{line}\n".encode(errors="replace"))
