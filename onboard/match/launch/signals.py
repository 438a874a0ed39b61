"""Every way of ending or pausing the program that it can hear, so that it stops the motors first."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A paused program cannot time a team's own Python driver out, so Ctrl-Z ends it too.
_ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGTSTP")


@contextmanager
def on_signals(action: Callable[[], object]) -> Iterator[None]:
    """Catch Ctrl-C, Ctrl-Z, a service's stop and, unless under nohup, a lost SSH connection."""
    wanted = [number for number in signal.Signals if number.name in _ENDINGS]
    caught = [number for number in wanted if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: action()) for number in caught}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
