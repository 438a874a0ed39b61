"""Running calls on a Dask cluster, and yielding their results as they finish."""

import pickle
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any, TypeVar

from onboard.support.cli import say
from onboard.support.errors import InputError
from trainer.sweep.store import code_digest

CONNECT_SECONDS = 10

T = TypeVar("T")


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
        # Dask waits for ever on a task that a worker cannot import, so the task itself is bytes and a lambda.
        sealed = [dask.protocol.pickle.dumps(partial(_with_same_code, code_digest(), call)) for call in calls]
        try:
            futures = client.map(lambda call: pickle.loads(call)(), sealed, key="run", pure=False, batch_size=1000)
            for future in dask.as_completed(futures, loop=client.loop):
                yield future.result()
        except InputError:
            raise
        except Exception as error:  # A job's own errors come back as results, so this one is the cluster's.
            remedy = "Check that the scheduler is up and that its workers have this omnipass. Finished runs are kept."
            cause = f"the cluster lost a run ({type(error).__name__}: {' '.join(str(error).split())[:200]})"
            raise InputError(scheduler, cause, remedy) from None


def _with_same_code(digest: str, call: Callable[[], T]) -> T:
    if digest != code_digest():
        raise InputError("a Dask worker", "has another version of omnipass", "Install this one there, and restart it.")
    return call()
