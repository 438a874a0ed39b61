"""`trainer sweep`."""

import click

from onboard.support.cli import say
from trainer.commands._sweeping import Sweeping, sweep_options
from trainer.methods import LEARNERS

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
    scenario_name: str, methods: tuple[str, ...], assignments: tuple[str, ...], episodes: int | None, sweeping: Sweeping
) -> None:
    """Fit every combination of some settings on several seeds, and compare them.

    A setting is any of the scenario's, as robot.speed, or a learner's, as learners.async-q.theta.
    Finished runs are kept, so the same command goes on after an interruption.
    """
    from trainer.scenarios import load_drill
    from trainer.sweep.fits import check_fits, fit_once, plan_fits, shortened
    from trainer.sweep.grid import parse_choices
    from trainer.sweep.plots import MOST_VARIANTS, plot_bands, plot_figures
    from trainer.sweep.runs import by_variant, check_size, spread

    scenario = load_drill(scenario_name, {f"learners.{method}.episodes": episodes for method in methods if episodes})
    choices, out = parse_choices(assignments), sweeping.out
    plans = plan_fits(scenario, list(dict.fromkeys(methods)), choices)
    check_size(len(plans) * len(sweeping.seeds))
    say(f"{len(plans):,} combinations × {len(sweeping.seeds):,} seeds.")
    check_fits(plans)
    shorten = sweeping.quick and not episodes and not any(name.endswith(".episodes") for name in choices)
    if shorten:
        share = min(_QUICK_FITS / (len(plans) * len(sweeping.seeds)), 0.5)
        plans = [shortened(plan, share) for plan in plans]
        say(f"A quick sweep: each fit learns from {share:.1%} of its episodes.")
    runs = sweeping.run(fit_once, plans)

    groups = by_variant(runs)
    best = sorted(groups, key=lambda label: -spread(groups[label], "goal_rate")[1])[:MOST_VARIANTS]
    shown = [run for run in runs if run.variant.label in best]
    title = scenario.name + (f": the best {len(best)} of {len(groups):,}" if len(best) < len(groups) else "")
    curves = {
        "table_goal_rate": "the table's goal rate in practice",
        "exploring_goal_rate": "goal rate while exploring",
    }
    plot_bands(out / "curves.png", shown, "episode", curves, title)
    plot_figures(out / "results.png", shown, {"goal_rate": "goal rate", "pass_rate": "pass rate"}, title)
    sweeping.print_rates(runs, {"goal_rate": "goals", "pass_rate": "passes"})
    say(f"Wrote results and curves, as CSV and PNG, in {out}. Best: {best[0]}.")
    if shorten:
        say("Next: sweep the best few without --quick, as short fits can rank settings differently.")
    else:
        say("Next: give those settings to trainer fit, which makes the same policy from the same seed.")
