"""`trainer sweep`."""

from typing import NamedTuple

import click

from onboard.support.cli import say
from trainer.commands._sweeping import Sweeping, sweep_options
from trainer.methods import METHODS, SELF_PLAY


class _Game(NamedTuple):
    """What a sweep shows of drills, or of matches. Each table maps a name in the CSV files to the words for it."""

    ranked_by: str
    curves: dict[str, str]
    panels: dict[str, str]
    rates: dict[str, str]
    means: dict[str, str]
    quick_fits: int
    """A quick sweep shares out the episodes of this many whole fits."""


_DRILL = _Game(
    "goal_rate",
    {"table_goal_rate": "the policy's goal rate in practice", "exploring_goal_rate": "goal rate while exploring"},
    {"goal_rate": "goal rate", "pass_rate": "pass rate"},
    {"goal_rate": "goals", "pass_rate": "passes"},
    {},
    quick_fits=2,
)
_MATCH = _Game(
    "goal_difference",  # Most teams win every match against the script, so wins cannot rank them.
    {"rating": "rating against its own earlier snapshots"},
    {"goal_difference": "goal difference a match", "win_rate": "win rate", "sent_off": "times sent off a match"},
    {"win_rate": "wins"},
    {"goal_difference": "goal difference", "sent_off": "sent off"},
    quick_fits=1,
)
_EXAMPLES = """\b
Examples:
  trainer sweep --set robot.speed=0.6,1 --set learners.reinforce.alpha=0.05,0.15 --quick
  trainer sweep junior-match --set learners.self-play.model=table,network --quick
"""


@click.command(epilog=_EXAMPLES)
@click.argument("scenario_name", metavar="[SCENARIO]", default="midsize")
@click.option(
    "--method",
    "methods",
    type=click.Choice(METHODS, case_sensitive=False),
    multiple=True,
    help=f"Repeat it to compare methods.  [default: reinforce for a drill, {SELF_PLAY} for a match]",
)
@click.option("--set", "assignments", multiple=True, metavar="NAME=A,B,...", help="The values to try for a setting.")
@click.option("--episodes", type=click.IntRange(1), metavar="N", help="For each fit.  [default: the scenario's]")
@sweep_options("sweep")
def command(
    scenario_name: str, methods: tuple[str, ...], assignments: tuple[str, ...], episodes: int | None, sweeping: Sweeping
) -> None:
    """Train with every combination of some settings on several seeds, and compare the results.

    SCENARIO is a drill or a match. You can vary any of its settings, such as robot.speed, or a learner's, such as
    learners.self-play.alpha. Finished runs are kept, so the same command continues after an interruption.

    To sweep your own Python function, give it to trainer.sweep.runs.sweep as the job. A job takes settings and a seed.
    It must return a dictionary from names to numbers, or to lists of numbers that all have one length.
    """
    from trainer.match_fitting import YARDSTICK
    from trainer.scenarios import changed, load_scenario
    from trainer.sweep.fits import check_fits, fit_once, methods_for, plan_fits, shortened
    from trainer.sweep.grid import parse_choices
    from trainer.sweep.plots import MOST_VARIANTS, plot_bands, plot_figures
    from trainer.sweep.runs import by_variant, check_size, spread

    scenario = load_scenario(scenario_name)
    swept = methods_for(scenario, methods)
    scenario = changed(scenario, {f"learners.{method}.episodes": episodes for method in swept if episodes})
    choices, out, game = parse_choices(assignments), sweeping.out, _MATCH if SELF_PLAY in swept else _DRILL
    plans = plan_fits(scenario, swept, choices)
    check_size(len(plans) * len(sweeping.seeds))
    say(f"{len(plans):,} combinations × {len(sweeping.seeds):,} seeds.")
    check_fits(plans)
    shorten = sweeping.quick and not episodes and not any(name.endswith(".episodes") for name in choices)
    if shorten:
        share = min(game.quick_fits / (len(plans) * len(sweeping.seeds)), 0.5)
        plans = [shortened(plan, share) for plan in plans]
        say(f"This is a quick sweep, so each run learns from only {share:.1%} of its episodes.")
    runs = sweeping.run(fit_once, plans)

    groups = by_variant(runs)
    best = sorted(groups, key=lambda label: -spread(groups[label], game.ranked_by)[1])[:MOST_VARIANTS]
    shown = [run for run in runs if run.variant.label in best]
    title = scenario.name + (f": the best {len(best)} of {len(groups):,}" if len(best) < len(groups) else "")
    plot_bands(out / "curves.png", shown, "episode", game.curves, title)
    plot_figures(out / "results.png", shown, game.panels, title)
    if game is _MATCH:
        say(f"Each team was scored against the script {YARDSTICK}, which it never met in training.")
    sweeping.print_rates(runs, game.rates, game.means)
    say(f"Wrote the results and the curves to {out}, as CSV and PNG files. The best was: {best[0]}.")
    if shorten:
        say("Next: sweep the best few without --quick. Short runs can put the settings in a different order.")
    else:
        say("Next: give those settings to trainer fit. With the same seed, it makes the same policy.")
