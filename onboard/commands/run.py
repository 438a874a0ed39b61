"""`onboard run`."""

from pathlib import Path
from typing import Any

import click

from onboard.commands import _options
from onboard.support.cli import json_option, print_json, say
from onboard.support.shell import quoted


@click.command()
@_options.profile
@_options.of_run
@json_option
def command(profile_path: Path, as_json: bool, **given: Any) -> None:
    """Play on the robot, with a policy, a built-in script or your own strategy. Ctrl-C stops it.

    You can also put the options under [run] in the profile, except --wheels-up. A video or folder plays once.

    \b
    Example:
      onboard run --policy team.msgpack --profile robot.toml --role passer --attack yellow \\
                  --camera photos --port emulator --referee none
    """
    from onboard.match.launch.options import launch_of
    from onboard.match.launch.session import run_match
    from onboard.match.ticks import Stop
    from onboard.profile import load_profile

    profile = load_profile(profile_path)
    timings, played, stops, stood, log = run_match(profile, profile_path, launch_of(profile.run, profile_path, given))
    if as_json:
        written = {"log": log.path and str(log.path), "ticks_not_logged": log.lost_ticks}
        print_json({**timings.fields(), "frames_played": played, "stops": stops, **written})
    else:
        click.echo(timings.table())
    reasons = "".join(f", {name} {count}×" for name, count in stops.items())
    say(f"Motors off. Played {played} of {timings.frames} frames{reasons}.")
    if log.lost_ticks:
        say(f"{log.lost_ticks} ticks did not reach the log, because the SD card is slow, full or read-only.")
    if log.path:
        say(f"Wrote the log {log.path.name}. Next: onboard replay {quoted(log.path)}")
    if Stop.STRATEGY_ERROR in stops or stood[Stop.STRATEGY_SLOW] > played:
        raise click.ClickException(
            "The strategy stopped the robot. The line that failed is shown above, and is in the log."
        )
    if Stop.ERROR in stops:
        raise click.ClickException("An error stopped the robot during this run. It is shown above, and is in the log.")
