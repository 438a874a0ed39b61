"""`onboard replay`."""

from pathlib import Path

import click

from onboard.support.cli import PATH, json_option, print_json, say
from onboard.support.errors import InputError
from onboard.support.shell import quoted

_TICKS_PER_PROGRESS_LINE = 1800


@click.command()
@click.argument("log", type=PATH)
@click.option(
    "--policy",
    "policy_path",
    type=PATH,
    metavar="TEAM",
    help="Show what this policy, script or FILE.py would have done.",
)
@click.option("--video", type=PATH, help="Save a video of what the robot saw and did: NAME.mp4 or NAME.avi.")
@click.option("--replay", "page", type=PATH, help="Save a web page that shows what the robot believed: NAME.html.")
@click.option("--mend", type=PATH, help="Save a repaired copy of a log that was cut off, such as by a power cut.")
@json_option
def command(
    log: Path, policy_path: Path | None, video: Path | None, page: Path | None, mend: Path | None, as_json: bool
) -> None:
    """Show what happened in a log, and check that the robot's code gives the same commands again.

    LOG is a file or a folder. In a folder, the newest log is used. The exit status is 1 if a command differs.
    A log holds no code. If your own strategy played, give its file with --policy FILE.py.

    \b
    Example:
      onboard replay logs --video match.mp4
    """
    from onboard.logs.folder import newest_log
    from onboard.logs.mend import check_new_log, mend_log
    from onboard.logs.reader import LogReader
    from onboard.logs.replay import Comparison, replay
    from onboard.logs.version import this_version
    from onboard.logs.video import filmed
    from onboard.players.teams import open_team
    from onboard.support.files import refuse_to_overwrite
    from onboard.viewer.logs import with_page
    from onboard.viewer.page import check_page_path

    reader = LogReader(newest_log(log) if log.is_dir() else log)
    refuse_to_overwrite([path for path in (video, page) if path], [reader.path])
    if page:
        check_page_path(page)
    if mend:
        check_new_log(mend)
    team, recorded_by = open_team(policy_path) if policy_path else reader.team(), reader.header.version
    ticks = replay(reader.entries(), pilot := reader.pilot(team), compare=team is not None)
    ticks = with_page(ticks, pilot, reader.path.name, page) if page else ticks
    comparison = Comparison()
    for tick in filmed(ticks, reader, video) if video else ticks:
        comparison.add(tick)
        if video and comparison.ticks % _TICKS_PER_PROGRESS_LINE == 0:
            say(f"The video has {comparison.seconds / 60:.0f} min of the log so far.")
    if not comparison.ticks:
        raise InputError(reader.path, "holds no tick that can be read", "Give an earlier log.")
    if mend:
        mend_log(reader, mend)

    if as_json:
        state: dict[str, object] = {"finished": reader.finished, "damaged_chunks": reader.damaged_chunks}
        state |= {"recorded_by": recorded_by, "replayed_by": this_version()}
        print_json({"file": str(reader.path), **comparison.fields(), **state})
    else:
        click.echo(f"{click.format_filename(reader.path)}: {comparison.report()}")
    if recorded_by != this_version():
        versions = f"Another version of omnipass recorded this log: {recorded_by}, and this is {this_version()}."
        say(f"{versions} The two may give different commands.")
    if team is None and not (video or page or mend):
        cause = f"was played by the strategy {reader.header.strategy or reader.header.script}, and a log holds no code"
        raise InputError(reader.path, cause, "To compare its commands, name that file again with --policy FILE.py.")
    if log.is_dir() and not comparison.played:
        say(
            "The robot never played in this log, which is the newest. "
            "If it has restarted since the match, give an earlier log."
        )
    if reader.damaged_chunks:
        say(f"Skipped {reader.damaged_chunks} damaged parts of the log, each about a second long.")
    if not reader.finished:
        say(
            "The log was cut off, so its last second may be missing. "
            "To open it in other programs, save a repaired copy with --mend FILE."
        )
    if written := [path for path in (video, page, mend) if path]:
        then = "watch it beside docs/guide/troubleshooting.md" if video or page else "open it in Foxglove"
        say(f"Wrote {' and '.join(map(str, written))}. Next: {then}.")
    else:
        say(f"Next, to watch it: onboard replay {quoted(reader.path)} --video match.mp4")
    if comparison.differences:
        raise SystemExit(1)
