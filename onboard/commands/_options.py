"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from onboard.support.cli import PATH

profile = click.option("--profile", "profile_path", type=PATH, required=True, help="The robot's profile.")
policy = click.option(
    "--policy",
    type=PATH,
    metavar="TEAM",
    help="Who plays: a policy file from `trainer fit`, a built-in script, or your own strategy as FILE.py[:CLASS].",
)
camera = click.option(
    "--camera",
    metavar="pi|INDEX|VIDEO|FOLDER",
    help="The Pi camera, a USB camera's number, a video or a folder of photos.",
)
port = click.option(
    "--port", metavar="auto|DEVICE|emulator|FILE.py:CLASS", help="The board's serial port, or your own Python driver."
)
alone = click.option(
    "--alone", is_flag=True, default=None, help="No teammate is on the field, so its marker needs no colour."
)
referee = click.option(
    "--referee",
    metavar="pin:GPIO|usb|DEVICE|button|none",
    help=(
        "What starts and stops the robot: the referee module's pin or serial port, or the board's button. "
        "With none, the robot plays at once."
    ),
)
_OF_RUN = (
    policy,
    click.option(
        "--role",
        type=click.Choice(["0", "1", "passer", "shooter"], case_sensitive=False),
        help="Which robot this is. In a drill, 0 is the passer and 1 the shooter.",
    ),
    click.option(
        "--attack", type=click.Choice(["yellow", "blue"], case_sensitive=False), help="The goal to score in now."
    ),
    camera,
    port,
    referee,
    alone,
    click.option(
        "--swap-ends",
        metavar="button|pin:GPIO|none",
        help="How you tell the robot that the teams have changed ends.  [default: button]",
    ),
    click.option("--logs", type=PATH, help="The folder for logs.  [default: logs, beside the profile]"),
    click.option(
        "--wheels-up",
        is_flag=True,
        help=(
            "The robot is on a stand, with its wheels off the floor. "
            "It may then drive from a recording, and does not need to see a field."
        ),
    ),
)


def of_run(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add every option that says how the robot plays."""
    for option in reversed(_OF_RUN):
        command = option(command)
    return command
