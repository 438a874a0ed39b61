"""Progress on standard error: a bar on a terminal, and a plain line now and then in a pipe."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from onboard.support.cli import say

_SECONDS_BETWEEN_LINES = 3.0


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
                say(f"{title}: {done / total:.0%}, {note}")
                last_line = time.monotonic()

        yield update


@contextmanager
def polite_interrupt() -> Iterator[Event]:
    """Turn the first Ctrl-C or SIGTERM into a request to stop at the next good place. A second acts at once."""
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
        yield asked
    finally:
        restore()
