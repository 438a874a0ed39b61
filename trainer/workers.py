"""Threads for compiled work. Jobs never share what they write, so results do not depend on how many there are."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

JobT = TypeVar("JobT")
ResultT = TypeVar("ResultT")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or usable_cores()
        self._pool = ThreadPoolExecutor(self.threads)

    def map(self, work: Callable[[JobT], ResultT], jobs: Iterable[JobT]) -> list[ResultT]:
        return list(map(work, jobs) if self.threads == 1 else self._pool.map(work, jobs))
