"""Stopping long work without leaving anything behind."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def kill_as_ctrl_c() -> Iterator[None]:
    """Treat SIGTERM like Ctrl-C, so that `kill` or a batch queue leaves no processes or temporary files behind."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
