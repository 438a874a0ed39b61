"""`onboard measure`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from onboard.commands import _options
from onboard.support.cli import PATH, say
from onboard.support.errors import InputError
from onboard.support.shell import quoted

if TYPE_CHECKING:
    from onboard.match.loop import Match

_WARNING = """\
The robot will spin, drive up and down the field, and {with_ball} the ball. This takes {seconds:.0f} seconds.
It will go as fast as [limits] in the profile allows: {speed:g} m/s, and {turn:g} rad/s when it turns.
Put it on the centre spot, and the ball about half way to a side wall. Take all other robots off the field.
If the ball stops in a goal, in a penalty area or at a wall, roll it back in. Keep your hands away from the robot.
{start} To stop it, press Ctrl-C or pick it up."""
_BASES = {"entry": "entry-match", "midsize": "midsize"}


class _Progress:
    """Ends the run at the routine's end, or at the first stop. After a stop, someone may be holding the robot."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._began, self.complete = seconds, False, False

    def is_over(self, match: "Match") -> bool:
        self._began |= match.pilot.in_play
        self.complete |= match.pilot.controller.belief.playing_s >= self._seconds
        return self.complete or (self._began and not match.pilot.in_play)


@click.command()
@_options.profile
@_options.camera
@_options.port
@_options.referee
@click.option("--logs", type=PATH, help="The folder for logs.  [default: logs, beside the profile]")
def command(profile_path: Path, **given: Any) -> None:
    """Drive a routine of about a minute, whose log tells `trainer identify` how this robot moves.

    It asks before it moves. It has the guard, the limits and the safety checks of `onboard run`, and it also reads
    [run] in the profile.

    \b
    Example:
      onboard measure --profile robot.toml --referee none
    """
    from onboard.match.equipment import build_of
    from onboard.match.launch.options import launch_of, require_all
    from onboard.match.launch.readiness import readiness
    from onboard.match.launch.session import run_match
    from onboard.players import measuring
    from onboard.profile import load_profile

    profile = load_profile(profile_path)
    routine = {"policy": measuring.__file__, "role": "0", "attack": "yellow", "swap_ends": "none", "alone": True}
    launch = launch_of(profile.run, profile_path, given | routine)
    require_all(launch)
    if (problems := readiness(profile, profile_path, launch).blocking) and not launch.emulated:
        raise InputError(profile_path, f"is not ready for measuring. {problems[0].found}", problems[0].remedy)
    setup = build_of(profile).setup
    with_ball = ", ".join(["dribble"] * bool(setup.catch_speed) + ["kick"] * bool(setup.kick_speed))
    with_ball = f"{with_ball} and push" if with_ball else "push"
    start = "It starts when the referee or the button says play." if launch.has_referee else "It starts at once."
    limits = {"speed": setup.speed, "turn": setup.turn_rate}
    say(_WARNING.format(with_ball=with_ball, seconds=measuring.SECONDS, start=start, **limits))
    click.confirm("Is the field clear?", err=True, abort=True)

    progress = _Progress(measuring.SECONDS)
    log = run_match(profile, profile_path, launch, progress.is_over).log
    if log.path is None:
        cause = "No log could be written. Free some space on the SD card, and measure again."
        raise click.ClickException(f"Motors off. {cause}")
    if not progress.complete:
        cause = "The measurement stopped before it was complete."
        raise click.ClickException(f"Motors off. {cause} The log of the finished part is {log.path}.")
    base = _BASES.get(profile.field, "junior-match") if isinstance(profile.field, str) else "junior-match"
    say(
        f"Motors off. Wrote {log.path}. Copy it to your workstation.\n"
        "There, run this command, with your own scenario after --base:\n"
        f"  trainer identify {quoted(Path(log.path.name))} --base {base} --out measured.toml"
    )
