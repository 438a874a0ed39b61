"""`onboard bench`."""

from pathlib import Path

import click

from onboard.commands import _options
from onboard.support.cli import PATH, json_option, print_json, say


@click.command()
@click.argument("images", type=PATH, nargs=-1, required=True, metavar="IMAGE...")
@_options.profile
@_options.policy
@click.option("--ticks", type=click.IntRange(1, 1_000_000), default=300, show_default=True, help="How many to time.")
@click.option("--speed", type=click.IntRange(1, 1000), default=1, help="Run this many times faster than the camera.")
@json_option
def command(
    images: tuple[Path, ...], profile_path: Path, policy: Path | None, ticks: int, speed: float, as_json: bool
) -> None:
    """Measure how long the robot's work on one frame (a tick) takes on this machine. No motor turns.

    An IMAGE may be a folder. The photos arrive as fast as the camera's frames would, and the commands go to an
    emulated board. The time includes writing the log.

    \b
    Example:
      onboard bench --profile robot.toml photos
    """
    from onboard.diagnostics.bench import busy_policy, load_pictures, time_ticks
    from onboard.match.deadline import STEP_SECONDS
    from onboard.players.teams import as_team, open_team
    from onboard.profile import load_profile
    from onboard.vision.eye import Eye

    profile = load_profile(profile_path)
    eye = Eye(profile, profile_path)
    pictures = load_pictures(images, profile)
    team = open_team(policy) if policy else as_team(busy_policy())
    say(f"Timing {ticks} ticks on {len(pictures)} pictures, for about {ticks / profile.camera.fps / speed:.0f} s.")
    timings = time_ticks(team, profile, eye, pictures, ticks, speed)
    if as_json:
        print_json(timings.fields())
    else:
        click.echo(timings.table())
    share = (timings.percentile("tick", 99) or 0) * profile.camera.fps / 1000
    advice = "Lower `camera.resolution` and calibrate again." if share > 1 else "Next: onboard run --help"
    if not (team.policy or team.built_in) and (timings.percentile("control", 99) or 0) > (most := 1000 * STEP_SECONDS):
        advice = f"Make `step` quicker: the robot stops whenever it takes over {most:.0f} ms."
    say(f"99% of ticks take at most {share:.0%} of a frame's time, at {profile.camera.fps:g} frames a second. {advice}")
