"""`trainer rehearse`."""

import os
from pathlib import Path

import click

from onboard.support.cli import PATH, json_option, print_json, say
from onboard.support.errors import InputError
from trainer.commands import _options as options
from trainer.commands._stopping import kill_as_ctrl_c


@click.command(epilog="Example: trainer rehearse policy.msgpack --episodes 5 --video rehearsal.mp4")
@options.policy_argument
@options.scenario_option
@options.alone_option
@options.episodes_option(20, most=10_000)
@options.seed_option
@options.threads_option
@options.set_option
@click.option("--video", type=PATH, help="Film the first ten episodes as .mp4 or .avi, or the first one as .gif.")
@json_option
@kill_as_ctrl_c()
def command(
    policy_path: Path,
    scenario_name: str | None,
    alone: str | None,
    episodes: int,
    seed: int,
    threads: int | None,
    assignments: tuple[str, ...],
    video: Path | None,
    as_json: bool,
) -> None:
    """Play a policy through the robot's own vision, loop and serial link, with no hardware."""
    if not hasattr(os, "openpty"):
        raise InputError("trainer rehearse", "needs pseudo-terminals, which Windows lacks", "Run it under WSL.")

    from trainer.evaluation import evaluate
    from trainer.progress import progress
    from trainer.rehearsal.film import check_film, film
    from trainer.rehearsal.play import rehearse
    from trainer.rehearsal.report import Report
    from trainer.rehearsal.stage import Plan

    policy, scenario = options.open_policy(policy_path, scenario_name, assignments)
    if video:
        check_film(video)
    say("Calibrating both cameras on rendered photos.")
    report = Report(evaluate(policy, scenario, episodes, seed, alone=alone))
    plan = Plan.calibrated(policy, scenario, seed, alone)
    with progress("Rehearsing", episodes) as update:
        for take in film(video, plan, episodes) if video else ():
            update(*report.add(take))
        for take in rehearse(plan, range(report.score.episodes, episodes), threads):
            update(*report.add(take))
    print_json(report.fields()) if as_json else click.echo(report)
    wrote = f"Wrote {video}. " if video else ""
    say(f"{wrote}Next: install on the robot (docs/install.md), then run onboard bringup.")
