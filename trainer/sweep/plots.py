"""Curves of a sweep: the median over seeds, in a band from the lowest seed to the highest."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from onboard.support.files import replacing
from trainer.sweep.runs import Run, by_variant, spread

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito's
DASHES = ("-", "--", ":", "-.")
MOST_VARIANTS = len(COLOURS) * len(DASHES)


class Band(NamedTuple):
    x: NDArray[np.float64]
    lowest: NDArray[np.float64]
    median: NDArray[np.float64]
    highest: NDArray[np.float64]


def band(runs: Sequence[Run], x: str, y: str) -> Band:
    """Summarise the seeds as far along `x` as all of them reached, so that one seed never stands in for several."""
    places = np.array(min((run.result.curves[x] for run in runs), key=lambda places: places[-1:]))
    values = np.array([np.interp(places, run.result.curves[x], run.result.curves[y]) for run in runs])
    return Band(places, values.min(axis=0), np.median(values, axis=0), values.max(axis=0))


def plot_bands(path: Path, runs: Sequence[Run], x: str, panels: Mapping[str, str], title: str = "") -> None:
    """Draw a panel for each column in `panels`, which maps it to its axis label, with a band for each variant."""
    groups = by_variant(runs)
    across = min(len(panels), 2)
    down = math.ceil(len(panels) / across)
    with _figure(path, title, max(7, 5 * across), 3 * down + 0.8 + 0.22 * len(groups)) as figure:
        for place, (y, label) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(down, across, place, xlabel=x.replace("_", " "), ylabel=label)
            for n, seeds in enumerate(groups.values()):
                _draw(axes, band(seeds, x, y), n)
        labels = [f"{label} (n = {len(seeds)})" for label, seeds in groups.items()]
        key = "Line: median of n seeds. Band: lowest to highest."
        figure.legend(axes.get_lines(), labels, loc="outside lower center", frameon=False, title=key)


def plot_figures(path: Path, runs: Sequence[Run], panels: Mapping[str, str], title: str = "") -> None:
    """Draw a panel for each single figure in `panels`, with a row for each variant."""
    groups = by_variant(runs)
    width = 1 + 3 * len(panels) + 0.08 * min(max(map(len, groups)), 200)
    with _figure(path, title, width, 1.5 + 0.3 * len(groups)) as figure:
        row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        for axes, (name, label) in zip(row, panels.items(), strict=True):
            for n, seeds in enumerate(groups.values()):
                lowest, median, highest = spread(seeds, name)
                axes.hlines(n, lowest, highest, color=COLOURS[0], alpha=0.18, linewidth=9)
                axes.plot([run.result.figures[name] for run in seeds], [n] * len(seeds), ".", color=COLOURS[0])
                axes.plot(median, n, "|", color=COLOURS[1], markersize=14, markeredgewidth=2)
            axes.set(xlabel=label, yticks=range(len(groups)), yticklabels=list(groups), ylim=(len(groups) - 0.5, -0.5))
            axes.locator_params(axis="x", nbins=5)
            axes.grid(alpha=0.25)
        figure.supxlabel("Dots: seeds. Bar: their median.", fontsize="medium")


@contextmanager
def _figure(path: Path, title: str, width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure((width, height), layout="constrained")
        figure.suptitle(title)
        yield figure
        with replacing(path) as scratch:
            figure.savefig(scratch, dpi=100, bbox_inches="tight")  # which grows to hold a long legend


def _draw(axes: Axes, curve: Band, n: int) -> None:
    colour, dashes = COLOURS[n % len(COLOURS)], DASHES[n // len(COLOURS) % len(DASHES)]
    axes.plot(curve.x, curve.median, color=colour, linestyle=dashes, marker="o" if len(curve.x) < 15 else "")
    if len(curve.x) == 1:
        axes.vlines(curve.x, curve.lowest, curve.highest, color=colour, alpha=0.4)
    axes.fill_between(curve.x, curve.lowest, curve.highest, color=colour, alpha=0.18, linewidth=0)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(alpha=0.25)
