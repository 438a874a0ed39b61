"""The `calibrate` command. Each module here is one subcommand, and imports its heavy parts only when it runs."""

from onboard.support.cli import CommandFolder

main = CommandFolder(__name__, help="Tie the robot's camera to the floor. Start with: calibrate serve")
