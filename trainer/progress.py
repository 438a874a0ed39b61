"""Progress on standard error: a bar on a terminal, and a plain line now and then in a pipe."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from onboard.support.cli import say

_SECONDS_BETWEEN_LINES = 3.0


def say_if_possible(text: str) -> None:
    """Print a message during long work. The work must continue even if the message cannot be written."""
    with suppress(OSError):  # Ctrl-C also ends a `tee` that we write to, and a log's disk can fill up.
        say(text)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[int, str], None]]:
    """Yield a function to call with how much is done, and a note."""
    console = Console(stderr=True)
    text, note = (TextColumn(f"{{task.{name}}}", markup=False) for name in ("description", "fields[note]"))
    columns = text, BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), note
    with Progress(*columns, console=console, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task, last_line = bar.add_task(title, total=total, note=""), time.monotonic()

        def update(done: int, note: str) -> None:
            nonlocal last_line
            bar.update(task, completed=done, note=note)
            if bar.disable and (done == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES):
                say_if_possible(f"{title}: {done / total:.0%}, {note}")
                last_line = time.monotonic()

        yield update


@contextmanager
def graceful_stop() -> Iterator[Event]:
    """Turn Ctrl-C, SIGTERM or a closed terminal into a request to stop. A second Ctrl-C or SIGTERM acts at once."""
    asked = Event()
    previous = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in previous.items():
            signal.signal(number, handler)

    def ask(*_: object) -> None:
        asked.set()
        restore()

    for number in previous:
        signal.signal(number, ask)
    try:
        with _on_hang_up(asked):
            yield asked
    finally:
        restore()


@contextmanager
def _on_hang_up(asked: Event) -> Iterator[None]:
    if not hasattr(signal, "SIGHUP") or signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # Windows, or `nohup`
        yield
        return
    terminals = list(filter(os.isatty, (1, 2)))  # Standard output and standard error.

    def hang_up(*_: object) -> None:
        asked.set()
        for terminal in terminals:  # Writing to it would now fail.
            os.dup2(os.open(os.devnull, os.O_WRONLY), terminal)

    previous = signal.signal(signal.SIGHUP, hang_up)
    try:
        yield
    finally:
        signal.signal(signal.SIGHUP, previous)
