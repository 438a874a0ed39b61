"""`trainer play`."""

import time
from pathlib import Path

import click

from onboard.support.cli import PATH, json_option, print_json, say
from onboard.support.files import refuse_to_overwrite
from onboard.support.shell import quoted
from trainer.commands import _options as options
from trainer.commands._stopping import kill_as_ctrl_c


@click.command(epilog="Example: trainer play policy.msgpack striker-keeper --matches 200 --replay match.html")
@click.argument("home")
@click.argument("away")
@options.match_scenario_option
@click.option(
    "--matches",
    type=options.MATCHES,
    metavar="N",
    help="How many to play.  [default: 20, or 1 for a video or a replay]",
)
@options.seed_option
@options.threads_option
@options.set_option
@click.option("--video", type=PATH, help="Film the first match: NAME.mp4, or NAME.gif for a short clip.")
@click.option(
    "--start", type=click.IntRange(0), default=0, metavar="SECONDS", help="Start the video at this time of the match."
)
@click.option(
    "--length",
    type=click.IntRange(1),
    metavar="SECONDS",
    help="The length of the video.  [default: the whole match, or 15 for a .gif]",
)
@click.option("--replay", type=PATH, help="Write a web page, NAME.html, where you can step through the first match.")
@json_option
@kill_as_ctrl_c()
def command(
    home: str,
    away: str,
    scenario_name: str | None,
    matches: int | None,
    seed: int,
    threads: int | None,
    assignments: tuple[str, ...],
    video: Path | None,
    start: int,
    length: int | None,
    replay: Path | None,
    as_json: bool,
) -> None:
    """Play whole matches between two teams.

    HOME and AWAY are the teams. Each is a policy file, FILE.py or the name of a built-in script.
    """
    from onboard.viewer.page import check_page_path
    from trainer.matches import play_series
    from trainer.reports import series_report
    from trainer.viewing.film import clip_of
    from trainer.viewing.showing import show_match
    from trainer.workers import Workers
    from trainer.world.outcomes import AWAY
    from trainer.world.teams import match_for

    teams, scenario = options.open_match((home, away), scenario_name, assignments)
    if (start or length) and not video:
        raise click.UsageError("--start and --length choose a part of the video, so they need --video.")
    clip = clip_of(video, start, length, scenario) if video else None
    if replay:
        check_page_path(replay)
    written = [path for path in (video, replay) if path]
    refuse_to_overwrite(written, [Path(home), Path(away)])
    matches = matches or (1 if written else 20)
    with options.match_progress(matches) as on_progress:
        match_for(teams, scenario, seed)  # Loads or compiles the world, which `seconds` leaves out.
        began = time.perf_counter()
        series = play_series(teams, scenario, matches, seed, Workers(threads), on_progress)
        seconds = time.perf_counter() - began
    if as_json:
        low, high = series.margin_interval or (None, None)
        interval = {"goal_difference_low": low, "goal_difference_high": high}
        print_json({**series.fields(), **interval, "away": series.means(AWAY), "seconds": seconds})
    else:
        click.echo("\n".join(series_report(series, [team.name for team in teams], scenario.tick)))
    if written:
        show_match(teams, scenario, seed, clip, replay)
        say(f"Wrote {' and '.join(map(click.format_filename, written))}.")
    else:
        same = options.repeated(scenario_name, seed, assignments)
        say(f"Next, to watch the first match: trainer play {quoted(home)} {quoted(away)}{same} --replay match.html")
