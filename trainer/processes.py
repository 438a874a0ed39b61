"""Processes, for work that threads cannot share out because it runs in Python."""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

import joblib

from onboard.support.errors import InputError

T = TypeVar("T")


def on_local_cores(
    calls: Sequence[Callable[[], T]], processes: int | None, *, ordered: bool = False
) -> Generator[T, None, None]:
    """Yield each result as it comes, or in the order of `calls`."""
    count = max(min(processes or joblib.cpu_count(), len(calls)), 1)
    parallel = joblib.Parallel(count, return_as="generator" if ordered else "generator_unordered", batch_size=1)
    try:
        yield from parallel(joblib.delayed(call)() for call in calls)
    except joblib.externals.loky.process_executor.TerminatedWorkerError:
        remedy = "Start it again, with fewer at once if memory ran out."
        raise InputError("the command", "lost one of its processes", remedy) from None
