"""`trainer reproduce ikenoue`."""

import math

import click

from onboard.support.cli import say
from onboard.support.errors import InputError
from trainer.commands._options import set_option
from trainer.commands._sweeping import Sweeping, sweep_options

_THETAS = (0.001, 0.003, 0.01, 0.03, 0.1, 1.0)
_QUICK_TRIALS = 600_000
_RATES = {
    "final_rewarded_rate": "rewarded at the end",
    "mean_rewarded_rate": "over the run",
    "final_goal_rate": "goals at the end",
}


@click.command(epilog="Example: trainer reproduce ikenoue --quick --set learners.async-q.window=20")
@click.option(
    "--trials",
    type=click.IntRange(1),
    metavar="N",
    help="How many trials each run plays.  [default: the paper's 1,600,000]",
)
@click.option(
    "--theta",
    "thetas",
    type=click.FloatRange(0),
    multiple=True,
    metavar="X",
    help="A threshold to try as well as the paper's. You can give it several times.  [default: five, from 0.001 to 1]",
)
@set_option
@sweep_options("reproduce-ikenoue", quick_seeds=1)
def command(trials: int | None, thetas: tuple[float, ...], assignments: tuple[str, ...], sweeping: Sweeping) -> None:
    """Compare asynchronous policy renewal with turn-taking and with no scheduling.

    Each schedule starts from optimistic and from pessimistic values. Renewal also runs with several thresholds, and
    with the automatic test. Finished runs are kept, so after an interruption the same command continues.
    """
    from trainer.learners.async_q import settings_of
    from trainer.papers.ikenoue.arms import arms, run_arm
    from trainer.papers.ikenoue.figures import draw_figures
    from trainer.scenarios import changed, load_drill, parse_changes

    if not all(map(math.isfinite, thetas)):
        raise InputError("--theta", "is not a finite number", "Give one such as 0.01.")
    scenario = load_drill("ikenoue", {"learners.async-q.episodes": _QUICK_TRIALS} if sweeping.quick else {})
    scenario = changed(scenario, parse_changes(assignments) | ({"learners.async-q.episodes": trials} if trials else {}))
    settings = settings_of(scenario)
    if settings.schedule != "renewal":
        raise InputError("--set", "cannot change `schedule`, because all three schedules are compared", "Leave it out.")
    plan = arms(scenario, thetas or (() if sweeping.quick else _THETAS), exploring=not sweeping.quick)
    say(f"{len(plan)} arms × {len(sweeping.seeds)} seeds × {settings.episodes:,} trials.")
    runs = sweeping.run(run_arm, plan)
    pictures = draw_figures(sweeping.out, runs, settings.theta)
    sweeping.print_rates(runs, _RATES)
    say(f"Wrote results.csv, curves.csv, settings.json, {', '.join(pictures)} in {sweeping.out}.")
    say("Next: compare them with docs/research/ikenoue.md, or change a setting with --set.")
