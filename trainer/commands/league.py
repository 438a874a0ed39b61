"""`trainer league`."""

from math import comb

import click

from onboard.support.cli import json_option, print_json
from onboard.support.errors import InputError
from trainer.commands import _options as options
from trainer.commands._stopping import kill_as_ctrl_c

_MOST_TEAMS = 64


@click.command(epilog="Example: trainer league policy.msgpack ours.py striker-keeper chasers wall")
@click.argument("names", metavar="TEAM...", nargs=-1, required=True)
@options.match_scenario_option
@click.option(
    "--matches", type=options.MATCHES, default=20, show_default=True, metavar="N", help="How many each pair plays."
)
@options.seed_option
@options.threads_option
@options.set_option
@json_option
@kill_as_ctrl_c()
def command(
    names: tuple[str, ...],
    scenario_name: str | None,
    matches: int,
    seed: int,
    threads: int | None,
    assignments: tuple[str, ...],
    as_json: bool,
) -> None:
    """Rank teams by letting each one play all the others.

    A team is a policy file, FILE.py or the name of a built-in script. A win gives 3 points, and a draw gives 1.
    """
    from trainer.league import play_league
    from trainer.reports import league_report
    from trainer.workers import Workers

    if not 2 <= len(names) <= _MOST_TEAMS:
        cause = f"needs from 2 to {_MOST_TEAMS} teams, and was given {len(names)}"
        raise InputError("A league", cause, "For example: trainer league policy.msgpack striker-keeper chasers")
    teams, scenario = options.open_match(names, scenario_name, assignments)
    names = tuple(team.name for team in teams)
    for name in names:
        if names.count(name) > 1:
            raise InputError(name, "is in the league twice", "Name each team once.")
    with options.match_progress(matches * comb(len(teams), 2)) as on_progress:
        standings = play_league(teams, scenario, matches, seed, Workers(threads), on_progress)
    for rank, name, points, total, against in standings if as_json else ():
        others = {other: series.fields() for other, series in against.items()}
        print_json({"rank": rank, "team": name, "points": points, **total.fields(), "against": others})
    if not as_json:
        click.echo("\n".join(league_report(standings)))
