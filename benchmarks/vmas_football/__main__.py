"""Measure the VMAS robots, train in our world on those numbers, and play against VMAS's own team."""

from pathlib import Path

import click

from benchmarks.foreign import identified
from benchmarks.vmas_football import BASE
from benchmarks.vmas_football.match import play
from benchmarks.vmas_football.measuring import measure
from onboard.brain.policy import save_policy
from onboard.players.teams import as_team, open_team
from onboard.support.errors import InputError
from trainer.fitting import fit
from trainer.identification import report
from trainer.scenarios import as_match, changed, load_scenario, parse_changes

_TARGET = 2


@click.command(help=__doc__)
@click.option("--goals", type=click.IntRange(1), default=300, show_default=True, help="Of both teams together.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--team", "given", metavar="FILE|SCRIPT", help="Play this one, and train none.")
@click.option("--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Change a setting of base.toml.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the new policy.")
def main(goals: int, seed: int, given: str | None, assignments: tuple[str, ...], out: Path | None) -> None:
    base = measured = as_match(load_scenario(BASE, parse_changes(assignments)))
    team = open_team(given) if given else None
    if not (team and team.policy):
        findings = identified(measure(base, seed), base).findings
        click.echo(report.table(findings, base))
        measured = changed(base, report.changes_of(findings, base))
    if team is None:
        team = as_team(policy := fit(measured, seed=seed))
        if out:
            save_policy(out, policy)
    tally = play(team, base, measured, goals, seed)
    click.echo(f"Against VMAS's team: {tally}")
    if tally.goals_for < _TARGET * tally.goals_against:
        raise click.ClickException(f"under the target of {_TARGET} goals to 1")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        raise SystemExit(f"Error: {error}") from None
