"""`onboard measure`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from onboard.commands import _options
from onboard.support.cli import PATH, say
from onboard.support.shell import quoted

if TYPE_CHECKING:
    from onboard.match.loop import Match

_WARNING = """\
The robot will spin, drive up and down the field, and dribble and kick the ball, for {seconds:.0f} seconds.
It will go as fast as [limits] in the profile allows: {speed:g} m/s, and {turn:g} rad/s when it turns.
Put it on the centre spot, and the ball about half way to a side wall. Take all other robots off the field.
If the ball stops in a goal, in a penalty area or at a wall, roll it back in. Keep your hands away from the robot.
{start} Ctrl-C stops it."""


@click.command()
@_options.profile
@_options.camera
@_options.port
@_options.referee
@click.option("--logs", type=PATH, help="The folder for logs.  [default: logs, beside the profile]")
def command(profile_path: Path, **given: Any) -> None:
    """Drive a routine of about a minute, whose log tells `trainer identify` how this robot moves.

    It asks first. It has the guard, the limits and the refusals of `onboard run`, and reads [run] in the profile too.

    \b
    Example:
      onboard measure --profile robot.toml --referee none
    """
    from onboard.match.launch.options import launch_of, require_all
    from onboard.match.launch.session import run_match
    from onboard.players import measuring
    from onboard.profile import load_profile

    profile = load_profile(profile_path)
    routine = {"policy": measuring.__file__, "role": "0", "attack": "yellow", "swap_ends": "none", "alone": True}
    launch = launch_of(profile.run, profile_path, given | routine)
    require_all(launch)
    start = "It starts when the referee or the button says play." if launch.has_referee else "It starts at once."
    speed, turn = profile.limits.speed_m_s, profile.limits.turn_rad_s
    say(_WARNING.format(seconds=measuring.SECONDS, speed=speed, turn=turn, start=start))
    click.confirm("Is the field clear?", err=True, abort=True)
    finished = False

    def has_finished(match: "Match") -> bool:
        nonlocal finished
        finished |= match.pilot.controller.belief.playing_s >= measuring.SECONDS
        return finished

    log = run_match(profile, profile_path, launch, has_finished).log
    if log.path is None:
        raise click.ClickException("Motors off. No log could be written. Make room on the card, and measure again.")
    identify = f"trainer identify {quoted(Path(log.path.name))} --base junior-match --out measured.toml"
    if not finished:
        raise click.ClickException(f"Motors off. The routine did not reach its end. What it did is in {log.path}.")
    say(f"Motors off. Wrote {log.path}. Copy it to your workstation. Next, with your scenario as the base: {identify}")
