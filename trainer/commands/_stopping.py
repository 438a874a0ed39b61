"""Ending long work tidily."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def kill_as_ctrl_c() -> Iterator[None]:
    """Let `kill` or a batch queue unwind the work, which would otherwise leave its processes and scratch files."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
