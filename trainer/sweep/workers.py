"""Where runs happen: on this machine's cores, or on a Dask cluster. Both yield results as they finish."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

import joblib

from onboard.support.cli import say
from onboard.support.errors import InputError
from trainer.sweep.store import code_digest

CONNECT_SECONDS = 10

T = TypeVar("T")


def on_local_cores(calls: Sequence[Callable[[], T]], processes: int | None) -> Generator[T, None, None]:
    count = min(processes or joblib.cpu_count(), len(calls))
    parallel = joblib.Parallel(count, return_as="generator_unordered", batch_size=1)
    try:
        yield from parallel(joblib.delayed(call)() for call in calls)
    except joblib.externals.loky.process_executor.TerminatedWorkerError:
        remedy = "Finished runs are kept: start it again, with fewer processes if memory ran out."
        raise InputError("the sweep", "lost one of its processes", remedy) from None


def on_cluster(calls: Sequence[Callable[[], T]], scheduler: str) -> Generator[T, None, None]:
    import distributed

    dask: Any = distributed
    remedy = "Give the address that `dask scheduler` printed, such as tcp://HOST:8786."
    if not scheduler.strip():
        raise InputError("--scheduler", "is empty", remedy)
    try:
        client = dask.Client(scheduler.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(scheduler, f"no Dask scheduler answers ({error})", remedy) from None
    with client:
        if not client.nthreads():
            say(f"Waiting for a worker to join {scheduler}.")
        futures = [client.submit(_with_same_code, code_digest(), call, pure=False) for call in calls]
        try:
            for future in dask.as_completed(futures, loop=client.loop):
                yield future.result()
        except (dask.KilledWorker, dask.CancelledError, OSError) as error:
            remedy = "Finished runs are kept: check the scheduler and its workers, then start it again."
            raise InputError(scheduler, f"the cluster lost a run ({error})", remedy) from None


def _with_same_code(digest: str, call: Callable[[], T]) -> T:
    if digest != code_digest():
        raise InputError("a Dask worker", "has another version of omnipass", "Install this one there, and restart it.")
    return call()
