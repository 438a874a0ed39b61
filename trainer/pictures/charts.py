"""The learning curve and the stress plot."""

from itertools import groupby
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from onboard.support.files import replacing
from trainer.fitting import AnyFit
from trainer.match_fitting import MatchFit
from trainer.scores import MISSES, Score
from trainer.variations import Trial


def save_figure(path: Path, figure: Figure) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=110)


def draw_curve(path: Path, fit: AnyFit) -> None:
    episodes, *results = np.array(fit.curve).T
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="episodes", xlim=(0, episodes[-1] * 1.02))
    axes.set_title(f"{fit.scenario.name}, {fit.method}, seed {fit.seed}", parse_math=False)
    if isinstance(fit, MatchFit):
        axes.plot(episodes, results[0])
        axes.set(ylabel="rating against its earlier snapshots")
    else:
        exploring, table = results
        axes.plot(episodes, table, label="the policy, as a robot plays it")
        axes.plot(episodes, exploring, "--", label="while exploring")
        kept = len(table) - 1 - table[::-1].argmax()
        axes.plot(episodes[kept], table[kept], "o", color="black", label="the policy that was kept")
        axes.set(ylabel="goals in practice episodes", ylim=(0, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower right")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(alpha=0.3)
    save_figure(path, figure)


def draw_stress(path: Path, results: list[tuple[Trial, Score]]) -> None:
    factors = [(factor, list(rows)) for factor, rows in groupby(results, lambda row: row[0].factor)]
    seen = [name for name in MISSES if any(score.miss_rates()[name] for _, score in results)]
    lines = -(-len(factors) // 3)
    figure = Figure(figsize=(11, 2.7 * lines), layout="constrained")
    for number, (factor, rows) in enumerate(factors):
        axes = figure.add_subplot(lines, 3, number + 1, ylabel="" if number % 3 else "episodes")
        shares = np.array([[score.goal_rate, *(score.miss_rates()[name] for name in seen)] for _, score in rows])
        colours = ["#cfe8cf", *(f"C{MISSES.index(name) + 3}" for name in seen)]
        levels = [trial.level for trial, _ in rows]
        axes.stackplot(levels, shares.T, labels=["goal", *seen], colors=colours)
        axes.plot(levels, shares[:, 0], "o-", color="black", markersize=3)
        axes.set(xlabel=factor, ylim=(0, 1), xlim=(levels[0], levels[-1]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center", reverse=True)
    save_figure(path, figure)
