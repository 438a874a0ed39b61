"""Curves of a sweep: the median over seeds, in a band from the lowest seed to the highest."""

import functools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from onboard.support.files import replacing
from trainer.sweep.runs import Run

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito's
DASHES = ("-", "--", ":", "-.")


class Band(NamedTuple):
    x: NDArray[np.float64]
    lowest: NDArray[np.float64]
    median: NDArray[np.float64]
    highest: NDArray[np.float64]


def band(runs: Sequence[Run], x: str, y: str) -> Band:
    """Summarise the seeds at each `x` that all of them reached, so that one seed never stands in for several."""
    shared = functools.reduce(np.intersect1d, [np.array(run.result.curves[x]) for run in runs])
    curves = [dict(zip(run.result.curves[x], run.result.curves[y], strict=True)) for run in runs]
    values = np.array([[curve[place] for place in shared] for curve in curves])
    return Band(shared, values.min(axis=0), np.median(values, axis=0), values.max(axis=0))


def plot_bands(path: Path, runs: Sequence[Run], x: str, panels: Mapping[str, str], title: str = "") -> None:
    """Draw a panel for each column in `panels`, which maps it to its axis label, with a band for each variant."""
    by_variant: dict[str, list[Run]] = {}
    for run in runs:
        by_variant.setdefault(run.variant.label, []).append(run)
    across = min(len(panels), 2)
    down = math.ceil(len(panels) / across)
    with matplotlib.rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure((max(7, 5 * across), 3 * down + 0.8 + 0.22 * len(by_variant)), layout="constrained")
        for place, (y, label) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(down, across, place, xlabel=x.replace("_", " "), ylabel=label)
            for n, seeds in enumerate(by_variant.values()):
                _draw(axes, band(seeds, x, y), n)
        labels = [f"{label} (n = {len(seeds)})" for label, seeds in by_variant.items()]
        key = "Line: median of n seeds. Band: lowest to highest."
        figure.legend(axes.get_lines(), labels, loc="outside lower center", frameon=False, title=key)
        figure.suptitle(title)
        with replacing(path) as scratch:
            figure.savefig(scratch, dpi=100)


def _draw(axes: Axes, curve: Band, n: int) -> None:
    colour, dashes = COLOURS[n % len(COLOURS)], DASHES[n // len(COLOURS) % len(DASHES)]
    axes.plot(curve.x, curve.median, color=colour, linestyle=dashes, marker="o" if len(curve.x) < 15 else "")
    if len(curve.x) == 1:
        axes.vlines(curve.x, curve.lowest, curve.highest, color=colour, alpha=0.4)
    axes.fill_between(curve.x, curve.lowest, curve.highest, color=colour, alpha=0.18, linewidth=0)
    axes.grid(alpha=0.25)
