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
    help="A file that `trainer fit` wrote, a built-in script, or your own FILE.py[:CLASS].",
)
camera = click.option("--camera", metavar="pi|INDEX|VIDEO|FOLDER", help="Where frames come from.")
port = click.option(
    "--port", metavar="auto|DEVICE|emulator|FILE.py:CLASS", help="The board's serial port, or your own Python driver."
)
alone = click.option(
    "--alone", is_flag=True, default=None, help="No teammate is on the field, so its marker needs no colour."
)
referee = click.option(
    "--referee",
    metavar="pin:GPIO|usb|DEVICE|button|none",
    help="The referee module's pin or serial port, or the board's button. With none, the robot plays at once.",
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
        "--swap-ends", metavar="button|pin:GPIO|none", help="What changes the goal at half-time.  [default: button]"
    ),
    click.option("--logs", type=PATH, help="The folder for logs.  [default: logs, beside the profile]"),
    click.option(
        "--wheels-up",
        is_flag=True,
        help="A bench test: the wheels are off the floor, so they may turn for a recording, or away from the field.",
    ),
)


def of_run(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add every option that says how the robot plays."""
    for option in reversed(_OF_RUN):
        command = option(command)
    return command
