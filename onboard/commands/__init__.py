"""The `onboard` command. Each module here is one subcommand, and imports its heavy parts only when it runs."""

from onboard.support.cli import CommandFolder

main = CommandFolder(__name__, help="Play a trained policy on the robot. Start with: onboard doctor")
