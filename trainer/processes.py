"""Processes, for work that threads cannot share out because it runs in Python."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import as_completed
from multiprocessing.process import BaseProcess
from typing import TypeVar, cast

from joblib.externals import loky

from onboard.support.errors import InputError

T = TypeVar("T")

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_SECONDS_BETWEEN_LOOKS = 0.2


def on_local_cores(
    calls: Sequence[Callable[[], T]], processes: int | None, *, ordered: bool = False
) -> Generator[T, None, None]:
    """Yield each result as it comes, or in the order of `calls`."""
    count = min(processes or loky.cpu_count(), len(calls))
    if count <= 1:
        yield from (call() for call in calls)
        return
    threads = {name: os.environ.get(name, str(max(loky.cpu_count() // count, 1))) for name in _THREAD_LIMITS}
    # The processes are new each time, as old ones would still hold modules that have since been edited.
    pool = loky.ProcessPoolExecutor(count, initializer=_end_with, initargs=(os.getpid(),), env=threads)
    try:
        futures = [pool.submit(call) for call in calls]
        for future in futures if ordered else as_completed(futures):
            yield future.result()
        pool.shutdown()
    except loky.process_executor.TerminatedWorkerError:
        remedy = "Start it again, with fewer at once if memory ran out."
        raise InputError("the command", "lost one of its processes", remedy) from None
    finally:
        pool.shutdown(kill_workers=True)


def _end_with(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it has gone: after `kill -9` it cannot end its workers."""

    def watch() -> None:
        if sys.platform == "win32":  # There, an orphan keeps its parent's number.
            cast(BaseProcess, multiprocessing.parent_process()).join()
        else:
            while os.getppid() == parent:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
