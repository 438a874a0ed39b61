"""Run a job for every variant and seed, skipping the runs that an earlier sweep finished."""

import functools
import reprlib
import statistics
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from onboard.support.errors import InputError
from onboard.support.settings import Settings
from trainer.processes import on_local_cores
from trainer.sweep.cluster import on_cluster
from trainer.sweep.grid import Variant
from trainer.sweep.imports import Imports, ModuleFiles, imported
from trainer.sweep.store import Curves, Result, Store

MAX_RUNS = 100_000

Job = Callable[[Any, int], Mapping[str, ArrayLike]]
"""A function of settings and a seed. The settings must hold all that decides the result, not a file's name."""
_WHAT_TO_RETURN = (
    "A job must return a dictionary from names to numbers, or to lists of numbers that all have one length, "
    'such as {"score": 0.9, "episode": [100, 200], "reward": [0.1, 0.7]}.'
)


class Run(NamedTuple):
    variant: Variant
    seed: int
    result: Result


def sweep(
    job: Job,
    variants: Sequence[Variant],
    seeds: Sequence[int],
    folder: Path,
    *,
    processes: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Run]:
    """Call `job(variant.settings, seed)` for each variant and seed, and return the runs in that order.

    A job returns a dictionary. Each number in it goes to the result's `figures`, and each list of numbers to its
    `curves`. The lists must have one length. If a run fails, the others are finished and kept before it is raised.
    """
    check_size(len(variants) * len(seeds))
    store = Store(folder / "runs", job)
    plan = [(variant, seed) for variant in variants for seed in dict.fromkeys(seeds)]
    results = {n: kept for n, (variant, seed) in enumerate(plan) if (kept := store.load(variant.settings, seed))}
    progress(len(results), len(plan))

    attempt = functools.partial(_attempt, job, time.time())
    calls = [functools.partial(attempt, n, v.settings, seed) for n, (v, seed) in enumerate(plan) if n not in results]
    failures = []
    if calls:
        finished = on_local_cores(calls, processes) if scheduler is None else on_cluster(calls, scheduler)
        with closing(finished):
            for n, result, imports in finished:
                variant, seed = plan[n]
                if scheduler is not None:
                    _check_worker(imports, store.modules)
                if isinstance(result, Exception):
                    failures.append(_naming(f"{variant.label}, seed {seed}", result))
                else:
                    store.save(variant.settings, seed, result, imports)
                    results[n] = result
                    progress(len(results), len(plan))
    if failures:
        raise failures[0]
    return [Run(variant, seed, results[n]) for n, (variant, seed) in enumerate(plan)]


def check_size(runs: int) -> None:
    if not 0 < runs <= MAX_RUNS:
        raise InputError("the sweep", f"has {runs:,} runs", f"Choose settings and seeds that make 1 to {MAX_RUNS:,}.")


def by_variant(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """Group the seeds under their variant's label."""
    groups: dict[str, list[Run]] = {}
    for run in runs:
        groups.setdefault(run.variant.label, []).append(run)
    return groups


def spread(seeds: Sequence[Run], figure: str) -> tuple[float, float, float]:
    """The lowest, median and highest of one figure."""
    values = [run.result.figures[figure] for run in seeds]
    return min(values), statistics.median(values), max(values)


def _naming(run: str, error: Exception) -> Exception:
    if isinstance(error, InputError):  # which users see without its notes
        return InputError(f"{error.source} ({run})", error.cause, error.remedy)
    error.add_note(f"The run was {run}.")
    return error


def _check_worker(imports: Imports, here: ModuleFiles) -> None:
    """A cluster's workers outlive a sweep, and keep the modules that they imported for an earlier one."""
    for name in filter(here.has, here.changed(here.completed(imports))):
        raise InputError("a Dask worker", f"has another version of `{name}`", "Copy yours there, and restart it.")


def _sorted_out(returned: object) -> tuple[Curves, dict[str, float]]:
    def refusal(what: str) -> InputError:
        return InputError("the job", f"returned {what}", _WHAT_TO_RETURN)

    if not isinstance(returned, Mapping):
        raise refusal(reprlib.repr(returned))
    found = {}
    for name, given in returned.items():
        try:
            values = np.asarray(given)
        except ValueError:  # Rows of different lengths.
            values = np.asarray(None)
        if not isinstance(name, str) or values.dtype.kind not in "biuf" or values.squeeze().ndim > 1:
            raise refusal(f"{reprlib.repr(given)} under the name {reprlib.repr(name)}")
        found[name] = values.astype(float)
    curves = {name: values.ravel().tolist() for name, values in found.items() if values.ndim}
    if len(set(map(len, curves.values()))) > 1:
        raise refusal(", ".join(f"{len(column)} numbers as `{name}`" for name, column in curves.items()))
    return curves, {name: float(values) for name, values in found.items() if not values.ndim}


def _attempt(job: Job, began: float, n: int, settings: Settings, seed: int) -> tuple[int, Result | Exception, Imports]:
    start = time.thread_time()  # a Dask worker may run several jobs in one process
    try:
        curves, figures = _sorted_out(job(settings, seed))
    except Exception as error:
        error.add_note(traceback.format_exc())  # the traceback itself does not cross between processes
        return n, error, {}
    return n, Result(curves, time.thread_time() - start, figures), imported(began)
