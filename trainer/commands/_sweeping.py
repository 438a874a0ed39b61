"""What the commands that run a sweep share."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from onboard.support.cli import PATH, json_option, print_json, say
from trainer.commands._stopping import kill_as_ctrl_c

if TYPE_CHECKING:
    from trainer.sweep.grid import Variant
    from trainer.sweep.runs import Job, Run

_SEEDS = 5
_INTERRUPTED = 130


class Sweeping(NamedTuple):
    """The options that `sweep_options` adds, and what they ask for."""

    seeds: range
    quick: bool
    out: Path
    processes: int | None
    scheduler: str | None
    as_json: bool

    def run(self, job: "Job", variants: "Sequence[Variant]") -> "list[Run]":
        """Sweep with a progress bar, and write curves.csv, results.csv and settings.json."""
        from trainer.sweep.tables import write_curves, write_figures, write_settings

        try:
            runs = self._sweep(job, variants)
        except KeyboardInterrupt:
            say(f"Stopped. Finished runs are kept in {self.out}. Give the same command to continue.")
            raise SystemExit(_INTERRUPTED) from None
        write_curves(self.out / "curves.csv", runs)
        write_figures(self.out / "results.csv", runs)
        write_settings(self.out / "settings.json", runs)
        return runs

    @kill_as_ctrl_c()
    def _sweep(self, job: "Job", variants: "Sequence[Variant]") -> "list[Run]":
        from trainer.progress import progress
        from trainer.sweep.runs import sweep

        seeds, kept = self.seeds, None
        with progress("Sweeping", len(variants) * len(seeds)) as update:

            def report(done: int, total: int) -> None:
                nonlocal kept
                kept = done if kept is None else kept
                update(done, f"{done:,} of {total:,} runs" + (f", {kept:,} of them kept from before" if kept else ""))

            return sweep(
                job, variants, seeds, self.out, processes=self.processes, scheduler=self.scheduler, progress=report
            )

    def print_rates(
        self, runs: "Sequence[Run]", rates: Mapping[str, str], means: Mapping[str, str] | None = None
    ) -> None:
        """Print a line for each variant. `rates` and `means` each map a figure to the words for it."""
        from trainer.sweep.runs import by_variant, spread

        forms = {name: (words, ".1%") for name, words in rates.items()}
        forms |= {name: (words, ".1f") for name, words in (means or {}).items()}
        if not self.as_json:
            click.echo("Each figure is the median over the seeds. The lowest and the highest are in brackets.")
        for label, seeds in by_variant(runs).items():
            spreads = {name: spread(seeds, name) for name in forms}
            if self.as_json:
                figures = {
                    name + suffix: value
                    for name, values in spreads.items()
                    for suffix, value in zip(("_lowest", "", "_highest"), values, strict=True)
                }
                print_json({"settings": dict(seeds[0].variant.changes), "seeds": len(seeds), **figures})
            else:
                parts = ("{3:{1}} {0} ({2:{1}} to {4:{1}})".format(*forms[name], *spreads[name]) for name in forms)
                click.echo(f"{label}: {', '.join(parts)}")


def sweep_options(folder: str, quick_seeds: int = 2) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add the shared options, which the command then takes as one argument, `sweeping`."""
    options = [
        click.option(
            "--seeds",
            type=click.IntRange(1, 10_000),
            metavar="N",
            help=f"Run seeds 0 to N-1.  [default: {_SEEDS}, or {quick_seeds} with --quick]",
        ),
        click.option("--quick", is_flag=True, help="Get a rough result in a minute or two."),
        click.option("--out", type=PATH, default=folder, show_default=True, help="The folder to write."),
        click.option("--processes", type=click.IntRange(1, 1024), metavar="N", help="[default: one for each core]"),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, as tcp://HOST:8786."),
        json_option,
    ]

    def add(function: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(function)
        def gathered(**given: Any) -> None:
            given["seeds"] = range(given["seeds"] or (quick_seeds if given["quick"] else _SEEDS))
            sweeping = Sweeping._make(map(given.pop, Sweeping._fields))
            function(sweeping=sweeping, **given)

        return functools.reduce(lambda command, option: option(command), reversed(options), gathered)

    return add
