"""`trainer reproduce abe`."""

import click

from onboard.support.cli import say
from trainer.commands._sweeping import Sweeping, sweep_options

_ENGINES = {"omnipass": "our world", "mujoco": "dm_control's soccer"}
# Our world keeps all its episodes, as the arms part only near the end.
_QUICK: dict[str, dict[str, list[float]]] = {"omnipass": {}, "mujoco": {"minutes": [0.25]}}
_RATES = {"mean_goal_rate": "goals", "final_goal_rate": "in the last tenth", "both_touched_rate": "both touched"}


@click.command("abe", epilog="Example: trainer reproduce abe --quick --set learner.policy_rate=0.0002,0.001")
@click.option(
    "--engine", type=click.Choice(list(_ENGINES), case_sensitive=False), default="omnipass", show_default=True
)
@click.option("--episodes", type=click.IntRange(1), metavar="N", help="In each run.  [default: the paper's 10,000]")
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="X",
    help="Stop each run after this much processor time.",
)
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUES",
    help="Change a setting, or compare several values. docs/research/abe.md lists them.",
)
@sweep_options("reproduce-abe")
def command(
    engine: str, episodes: int | None, minutes: float | None, assignments: tuple[str, ...], sweeping: Sweeping
) -> None:
    """Gaussian REINFORCE with a reward for each first touch, against none.

    On mujoco, which needs the extra of that name, 10,000 episodes take hours a run: give --minutes.
    Finished runs are kept, so the same command goes on after an interruption.
    """
    from trainer.papers.abe.experiment import PANELS, arms, defaults, run_arm
    from trainer.sweep.grid import parse_choices
    from trainer.sweep.plots import plot_bands

    limits = {name: [limit] for name, limit in (("episodes", episodes), ("minutes", minutes)) if limit is not None}
    quick, out = _QUICK[engine] if sweeping.quick else {}, sweeping.out
    plan = arms(defaults(engine), {**quick, **parse_choices(assignments), **limits})
    say(f"{len(plan)} arms × {len(sweeping.seeds)} seeds in {_ENGINES[engine]}.")
    runs = sweeping.run(run_arm, plan)
    plot_bands(out / "abe.png", runs, "episode", PANELS, f"Reward shaping in {_ENGINES[engine]}")
    sweeping.print_rates(runs, _RATES)
    say("Scores from different engines are not comparable, with each other or with those of `trainer fit`.")
    say(f"Wrote results.csv, curves.csv, settings.json and abe.png in {out}.")
    say("Next: compare them with docs/research/abe.md, or change a setting with --set.")
