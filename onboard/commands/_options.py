"""Options that several commands share. Each may also stand under [run] in the profile."""

import click

from onboard.support.cli import PATH

profile = click.option("--profile", "profile_path", type=PATH, required=True, help="The robot's profile.")
policy = click.option("--policy", type=PATH, help="The file that `trainer fit` wrote.")
camera = click.option("--camera", metavar="pi|INDEX|VIDEO|FOLDER", help="Where frames come from.")
port = click.option(
    "--port", metavar="DEVICE|emulator|FILE.py:CLASS", help="The board's serial port, or your own Python driver."
)
alone = click.option(
    "--alone", is_flag=True, default=None, help="No teammate is on the field, so its marker needs no colour."
)
referee = click.option(
    "--referee",
    metavar="pin:GPIO|DEVICE|button|none",
    help="The referee module's pin or serial port, or the board's button. With none, the robot plays at once.",
)
