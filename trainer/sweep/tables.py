"""A sweep's numbers, as files that a spreadsheet opens safely."""

import csv
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from onboard.support.files import replacing, write_bytes
from trainer.sweep.runs import Run
from trainer.sweep.store import Result

_FORMULA_STARTS = ("=", "+", "-", "@")

Row = Mapping[str, float]


def write_curves(path: Path, runs: Sequence[Run]) -> None:
    """Write a row for each point of each run: the settings that vary, the seed, then the job's columns."""

    def points(result: Result) -> Iterable[Row]:
        return (dict(zip(result.curves, point, strict=True)) for point in zip(*result.curves.values(), strict=True))

    _write_rows(path, runs, _names(run.result.curves for run in runs), points)


def write_figures(path: Path, runs: Sequence[Run]) -> None:
    """Write a row for each run: the settings that vary, the seed, the job's single figures, and its time."""
    columns = [*_names(run.result.figures for run in runs), "processor_seconds"]
    _write_rows(path, runs, columns, lambda result: [{**result.figures, "processor_seconds": result.processor_seconds}])


def write_settings(path: Path, runs: Sequence[Run]) -> None:
    """Record each variant's settings in full, as JSON."""
    settings = {run.variant.label: run.variant.settings for run in runs}
    write_bytes(path, msgspec.json.format(msgspec.json.encode(settings)) + b"\n")


def _write_rows(path: Path, runs: Sequence[Run], columns: list[str], rows: Callable[[Result], Iterable[Row]]) -> None:
    changes = _names(run.variant.changes for run in runs)
    # A setting and a column may share a name, as a limit of `episodes` and their count do.
    taken = {"seed", *(name for run in runs for name in (*run.result.curves, *run.result.figures))}
    header = [*(f"setting.{name}" if name in taken else name for name in changes), "seed", *columns]
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        for variant, seed, result in runs:
            start = [*map(variant.changes.get, changes), seed]
            writer.writerows(map(_cell, [*start, *map(row.get, columns)]) for row in rows(result))


def _names(tables: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for table in tables for name in table))


def _cell(value: object) -> object:
    if isinstance(value, float):
        if not math.isfinite(value):
            return ""
        return int(value) if value.is_integer() else value
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
