"""What the commands that run a sweep share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from onboard.support.cli import PATH, json_option, print_json, say

if TYPE_CHECKING:
    from trainer.sweep.grid import Variant
    from trainer.sweep.runs import Job, Run

SEEDS, QUICK_SEEDS = 5, 2
_INTERRUPTED = 130


def sweep_options(folder: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add `seeds`, `quick`, `out`, `processes`, `scheduler` and `as_json`."""
    options = [
        click.option(
            "--seeds",
            type=click.IntRange(1, 10_000),
            metavar="N",
            help=f"Run seeds 0 to N-1.  [default: {SEEDS}, or {QUICK_SEEDS} with --quick]",
        ),
        click.option("--quick", is_flag=True, help="A rough result in about a minute."),
        click.option("--out", type=PATH, default=folder, show_default=True, help="The folder to write."),
        click.option("--processes", type=click.IntRange(1, 1024), metavar="N", help="[default: one for each core]"),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, as tcp://HOST:8786."),
        json_option,
    ]

    def add(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return add


def seeds_of(count: int | None, quick: bool) -> range:
    return range(count or (QUICK_SEEDS if quick else SEEDS))


def run_sweep(
    job: "Job", variants: "Sequence[Variant]", seeds: range, out: Path, processes: int | None, scheduler: str | None
) -> "list[Run]":
    """Sweep with a progress bar, and write curves.csv, results.csv and settings.json."""
    from trainer.progress import progress
    from trainer.sweep.runs import sweep
    from trainer.sweep.tables import write_curves, write_figures, write_settings

    try:
        with progress("Sweeping", len(variants) * len(seeds)) as update:

            def report(done: int, total: int) -> None:
                update(done, f"{done:,} of {total:,} runs")

            runs = sweep(job, variants, seeds, out, processes=processes, scheduler=scheduler, progress=report)
    except KeyboardInterrupt:
        say(f"Stopped. Finished runs are kept in {out}: give the same command to go on.")
        raise SystemExit(_INTERRUPTED) from None
    write_curves(out / "curves.csv", runs)
    write_figures(out / "results.csv", runs)
    write_settings(out / "settings.json", runs)
    return runs


def print_rates(runs: "Sequence[Run]", rates: Mapping[str, str], as_json: bool) -> None:
    """Print a line for each variant. `rates` maps a figure to the words for it."""
    from trainer.sweep.runs import by_variant, spread

    if not as_json:
        click.echo("The median over seeds, with the lowest and highest:")
    for label, seeds in by_variant(runs).items():
        spreads = {name: spread(seeds, name) for name in rates}
        if as_json:
            figures = {
                name + suffix: value
                for name, values in spreads.items()
                for suffix, value in zip(("_lowest", "", "_highest"), values, strict=True)
            }
            print_json({"settings": dict(seeds[0].variant.changes), "seeds": len(seeds), **figures})
        else:
            parts = (f"{mid:.1%} {rates[name]} ({low:.1%} to {high:.1%})" for name, (low, mid, high) in spreads.items())
            click.echo(f"{label}: {', '.join(parts)}")
