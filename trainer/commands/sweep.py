"""`trainer sweep`."""

from pathlib import Path

import click

from onboard.support.cli import say
from trainer.commands._sweeping import print_rates, run_sweep, seeds_of, sweep_options
from trainer.learners import LEARNERS

_QUICK_FITS = 2
"""A quick sweep shares out the episodes of this many whole fits."""


@click.command(epilog="Example: trainer sweep --set robot.speed=0.6,1 --set learners.reinforce.alpha=0.05,0.15 --quick")
@click.argument("scenario_name", metavar="[SCENARIO]", default="midsize")
@click.option(
    "--method",
    "methods",
    type=click.Choice(list(LEARNERS), case_sensitive=False),
    multiple=True,
    default=["reinforce"],
    show_default=True,
    help="Repeat it to compare methods.",
)
@click.option("--set", "assignments", multiple=True, metavar="NAME=A,B,...", help="The values to try for a setting.")
@click.option("--episodes", type=click.IntRange(1), metavar="N", help="For each fit.  [default: the scenario's]")
@sweep_options("sweep")
def command(
    scenario_name: str,
    methods: tuple[str, ...],
    assignments: tuple[str, ...],
    episodes: int | None,
    seeds: int | None,
    quick: bool,
    out: Path,
    processes: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Fit every combination of some settings on several seeds, and compare them.

    A setting is any of the scenario's, as robot.speed, or a learner's, as learners.async-q.theta.
    Finished runs are kept, so the same command goes on after an interruption.
    """
    from trainer.scenarios import load_scenario
    from trainer.sweep.fits import fit_once, plan_fits, shortened
    from trainer.sweep.grid import parse_choices
    from trainer.sweep.plots import MOST_VARIANTS, plot_bands, plot_figures
    from trainer.sweep.runs import by_variant, spread

    scenario = load_scenario(scenario_name, {f"learners.{method}.episodes": episodes for method in methods if episodes})
    plans, numbers = (
        plan_fits(scenario, list(dict.fromkeys(methods)), parse_choices(assignments)),
        seeds_of(seeds, quick),
    )
    if quick and not episodes:
        share = min(_QUICK_FITS / (len(plans) * len(numbers)), 0.5)
        plans = [shortened(plan, share) for plan in plans]
        say(f"A quick sweep: each fit learns from {share:.1%} of its episodes.")
    runs = run_sweep(fit_once, plans, numbers, out, processes, scheduler)

    groups = by_variant(runs)
    best = sorted(groups, key=lambda label: -spread(groups[label], "goal_rate")[1])[:MOST_VARIANTS]
    shown = [run for run in runs if run.variant.label in best]
    title = scenario.name + (f": the best {len(best)} of {len(groups):,}" if len(best) < len(groups) else "")
    curves = {"table_goal_rate": "goal rate of the table", "exploring_goal_rate": "goal rate while exploring"}
    plot_bands(out / "curves.png", shown, "training_episodes", curves, title)
    plot_figures(out / "results.png", shown, {"goal_rate": "goal rate", "pass_rate": "pass rate"}, title)
    print_rates(runs, {"goal_rate": "goals", "pass_rate": "passes"}, as_json)
    say(f"Wrote results and curves, as CSV and PNG, in {out}. Best: {best[0]}.")
    say("Next: give those settings to trainer fit, which makes the same policy from the same seed.")
