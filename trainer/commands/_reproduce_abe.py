"""`trainer reproduce abe`."""

from pathlib import Path

import click

from onboard.support.cli import say
from trainer.commands._sweeping import print_rates, run_sweep, seeds_of, sweep_options

_ENGINES = {"omnipass": "our world", "mujoco": "dm_control's soccer"}
_QUICK: dict[str, dict[str, list[float]]] = {"omnipass": {"episodes": [3000]}, "mujoco": {"minutes": [0.25]}}
_RATES = {"mean_goal_rate": "goals", "final_goal_rate": "in the last tenth", "both_touched_rate": "both touched"}


@click.command("abe", epilog="Example: trainer reproduce abe --quick --set learner.policy_rate=0.0002,0.001")
@click.option(
    "--engine", type=click.Choice(list(_ENGINES), case_sensitive=False), default="omnipass", show_default=True
)
@click.option("--episodes", type=int, metavar="N", help="In each run.  [default: the paper's 10,000]")
@click.option("--minutes", type=float, metavar="X", help="Stop each run after this much processor time.")
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUES",
    help="Change a setting, or compare several values. docs/abe.md lists them.",
)
@sweep_options("reproduce-abe")
def command(
    engine: str,
    episodes: int | None,
    minutes: float | None,
    assignments: tuple[str, ...],
    seeds: int | None,
    quick: bool,
    out: Path,
    processes: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Gaussian REINFORCE with a reward for each first touch, against none.

    On mujoco, which needs the extra of that name, 10,000 episodes take hours a run: give --minutes.
    Finished runs are kept, so the same command goes on after an interruption.
    """
    from trainer.papers.abe.experiment import PANELS, arms, defaults, run_arm
    from trainer.sweep.grid import parse_choices
    from trainer.sweep.plots import plot_bands

    limits = {name: [limit] for name, limit in (("episodes", episodes), ("minutes", minutes)) if limit is not None}
    plan = arms(defaults(engine), {**(_QUICK[engine] if quick else {}), **parse_choices(assignments), **limits})
    numbers = seeds_of(seeds, quick)
    say(f"{len(plan)} arms × {len(numbers)} seeds in {_ENGINES[engine]}.")
    runs = run_sweep(run_arm, plan, numbers, out, processes, scheduler)
    plot_bands(out / "abe.png", runs, "episode", PANELS, f"Reward shaping in {_ENGINES[engine]}")
    print_rates(runs, _RATES, as_json)
    say("Scores from different engines are not comparable, with each other or with those of `trainer fit`.")
    say(f"Wrote results.csv, curves.csv, settings.json and abe.png in {out}.")
    say("Next: compare them with docs/abe.md, or change a setting with --set.")
