"""`trainer rehearse`."""

from pathlib import Path

import click
from click.core import ParameterSource

from onboard.support.cli import PATH, json_option, print_json, say
from trainer.commands import _options as options
from trainer.commands._stopping import kill_as_ctrl_c

_EXAMPLES = """\b
Examples:
  trainer rehearse policy.msgpack --episodes 5 --video rehearsal.mp4
  trainer rehearse mine.py --against striker-keeper --set match.half_s=60
"""
_SIMULATED_MATCHES = 20
"""The least that the rehearsed ones are compared with."""


@click.command(epilog=_EXAMPLES)
@click.argument("name", metavar="TEAM", type=PATH)
@click.option("--against", metavar="TEAM", help="Play whole matches against this team, and not a drill.")
@click.option("--matches", type=click.IntRange(1, 1000), default=2, show_default=True, metavar="N")
@options.scenario_option
@options.alone_option
@options.episodes_option(20, most=10_000)
@options.seed_option
@options.threads_option
@options.set_option
@click.option("--video", type=PATH, help="Film the first match or ten episodes as .mp4 or .avi, or the start as .gif.")
@json_option
@kill_as_ctrl_c()
def command(
    name: Path,
    against: str | None,
    matches: int,
    scenario_name: str | None,
    alone: str | None,
    episodes: int,
    seed: int,
    threads: int | None,
    assignments: tuple[str, ...],
    video: Path | None,
    as_json: bool,
) -> None:
    """Play through the robot's own vision, loop, serial link and radio, with no hardware.

    A team is a policy file, FILE.py or the name of a built-in script.
    """
    from trainer.evaluation import evaluate
    from trainer.matches import play_series
    from trainer.progress import progress
    from trainer.rehearsal.film import check_film, film
    from trainer.rehearsal.plan import Plan
    from trainer.rehearsal.play import rehearse
    from trainer.rehearsal.report import DrillFindings, Findings, MatchFindings

    _refuse_strays(against is not None)
    if video:
        check_film(video)
    findings: Findings
    if against is not None:
        teams, match = options.open_match((str(name), against), scenario_name, assignments)
        say("Calibrating both cameras on rendered photos.")
        plan, count = Plan.calibrated(teams[0], match, seed, against=teams[1]), matches
        simulated = play_series(teams, match, max(matches, _SIMULATED_MATCHES), seed)
        findings = MatchFindings(simulated, [team.name for team in teams], match.tick)
        say("A whole match takes a few minutes to rehearse. For shorter ones, add --set match.half_s=60.")
    else:
        team, drill = options.open_drill(name, scenario_name, assignments)
        say("Calibrating both cameras on rendered photos.")
        plan, count = Plan.calibrated(team, drill, seed, alone), episodes
        findings = DrillFindings(evaluate(team, drill, episodes, seed, alone=alone))
    with progress("Rehearsing", count) as update:
        for result in film(video, plan, count) if video else ():
            update(*findings.add(result))
        for result in rehearse(plan, range(len(findings.results), count), threads):
            update(*findings.add(result))
    print_json(findings.fields()) if as_json else click.echo(findings)
    wrote = f"Wrote {video}. " if video else ""
    say(f"{wrote}Next: install on the robot (docs/guide/install.md), then run onboard bringup.")


def _refuse_strays(is_match: bool) -> None:
    remedies = {"episodes": "Use --matches.", "alone": "Use --set match.home_robots=1."}
    for option, remedy in (remedies if is_match else {"matches": "Add --against TEAM, or use --episodes."}).items():
        if click.get_current_context().get_parameter_source(option) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{option} is for {'a drill' if is_match else 'a match'}. {remedy}")
