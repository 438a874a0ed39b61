"""A sweep's numbers, as files that a spreadsheet opens safely."""

import csv
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from onboard.support.files import replacing, write_bytes
from trainer.sweep.runs import Run

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_curves(path: Path, runs: Sequence[Run]) -> None:
    """Write a row for each point of each run: the settings that vary, the seed, then the job's columns."""
    changes = list(dict.fromkeys(name for run in runs for name in run.variant.changes))
    columns = list(dict.fromkeys(name for run in runs for name in run.result.curves))
    rows = (
        [
            *map(run.variant.changes.get, changes),
            run.seed,
            *map(dict(zip(run.result.curves, point, strict=True)).get, columns),
        ]
        for run in runs
        for point in zip(*run.result.curves.values(), strict=True)
    )
    write_csv(path, _header(changes, columns), rows)


def write_figures(path: Path, runs: Sequence[Run]) -> None:
    """Write a row for each run: the settings that vary, the seed, the job's single figures, and its time."""
    changes = list(dict.fromkeys(name for run in runs for name in run.variant.changes))
    names = list(dict.fromkeys(name for run in runs for name in run.result.figures))
    rows = (
        [*map(variant.changes.get, changes), seed, *map(result.figures.get, names), result.processor_seconds]
        for variant, seed, result in runs
    )
    write_csv(path, _header(changes, [*names, "processor_seconds"]), rows)


def _header(changes: Sequence[str], columns: Sequence[str]) -> list[str]:
    # A setting and a column may share a name, as a limit of `episodes` and their count do.
    return [*(f"setting.{name}" if name in (*columns, "seed") else name for name in changes), "seed", *columns]


def write_settings(path: Path, runs: Sequence[Run]) -> None:
    """Record each variant's settings in full, as JSON."""
    settings = {run.variant.label: run.variant.settings for run in runs}
    write_bytes(path, msgspec.json.format(msgspec.json.encode(settings)) + b"\n")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, float):
        if not math.isfinite(value):
            return ""
        return int(value) if value.is_integer() else value
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
