"""`trainer play`."""

import time

import click

from onboard.support.cli import json_option, print_json
from trainer.commands import _options as options
from trainer.commands._stopping import kill_as_ctrl_c


@click.command(epilog="Example: trainer play policy.msgpack striker-keeper --matches 200")
@click.argument("home")
@click.argument("away")
@options.match_scenario_option
@click.option("--matches", type=options.MATCHES, default=20, show_default=True, metavar="N")
@options.seed_option
@options.threads_option
@options.set_option
@json_option
@kill_as_ctrl_c()
def command(
    home: str,
    away: str,
    scenario_name: str | None,
    matches: int,
    seed: int,
    threads: int | None,
    assignments: tuple[str, ...],
    as_json: bool,
) -> None:
    """Play whole matches between two teams.

    A team is a policy file, FILE.py or the name of a built-in script.
    """
    from trainer.matches import play_series
    from trainer.reports import series_report
    from trainer.workers import Workers
    from trainer.world.outcomes import AWAY
    from trainer.world.teams import match_for

    teams, scenario = options.open_match((home, away), scenario_name, assignments)
    with options.match_progress(matches) as told:
        match_for(teams, scenario, seed)  # Loads or compiles the world, which `seconds` leaves out.
        start = time.perf_counter()
        series = play_series(teams, scenario, matches, seed, Workers(threads), told)
        seconds = time.perf_counter() - start
    if as_json:
        low, high = series.margin_interval or (None, None)
        interval = {"goal_difference_low": low, "goal_difference_high": high}
        print_json({**series.fields(), **interval, "away": series.means(AWAY), "seconds": seconds})
    else:
        click.echo("\n".join(series_report(series, [team.name for team in teams], scenario.tick)))
