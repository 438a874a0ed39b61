"""The `calibrate` command. Each module here is one subcommand, and imports its heavy parts only when it runs."""

from onboard.support.cli import CommandFolder

main = CommandFolder(
    __name__,
    help="Calibrate the robot's camera, so that it can find the ball and the goals. Start with: calibrate serve",
)
