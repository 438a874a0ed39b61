"""`onboard bringup`."""

from pathlib import Path

import click

from onboard.commands import _options
from onboard.support.cli import PATH, say
from onboard.support.shell import quoted


@click.command()
@click.option("--profile", "profile_path", type=PATH, help="The robot's profile. Only its port and limits are used.")
@_options.port
def command(profile_path: Path | None, port: str | None) -> None:
    """Test the motors, the kicker and the dribbler. It moves slowly, and asks before each step.

    It needs no camera, calibration or policy. Put the robot on the floor, so that you can see where it goes.
    Ctrl-C stops the motors.

    \b
    Example:
      onboard bringup --port auto
    """
    from firmware_protocol.messages import Fault
    from onboard.diagnostics.bringup import perform, steps
    from onboard.match.launch.boards import await_board, open_board
    from onboard.match.launch.options import merge_options, require
    from onboard.match.launch.signals import on_signals
    from onboard.profile import Profile, load_profile

    profile = load_profile(profile_path) if profile_path else Profile()
    options = merge_options(profile.run, profile_path, {"port": port})
    require(options, "port")
    results: dict[str, bool] = {}
    port = str(options.port)
    with (
        on_signals(click.get_current_context().abort),
        open_board(port, options.baud, options.referee, profile.radio) as board,
    ):
        await_board(board, port)
        say(
            "The board answers. Put the robot on the floor, with half a metre of free space around it. "
            "Keep your fingers away."
        )
        for step in steps(profile.limits):
            if step.command.kick and await_board(board, port).faults & Fault.KICKER:
                say("\nkick: not tried, because the board reports a kicker fault. Check the kicker and its wires.")
                results[step.name] = False
            elif click.confirm(f"\n{step.name}: the robot will {step.expected}. Go?", err=True):
                perform(step, board, port)
                results[step.name] = click.confirm("Did it do that?", err=True)
                if not results[step.name]:
                    say(step.remedy)
    if wrong := [name for name, right in results.items() if not right]:
        raise click.ClickException(f"Fix {', '.join(wrong)}, and run this again.")
    serve = f"calibrate serve --profile {quoted(profile_path or 'robot.toml')}"
    say(f"\nThese work: {', '.join(results)}. Next: {serve}" if results else "\nNothing was tried.")
