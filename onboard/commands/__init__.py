"""The `onboard` command. Each module here is one subcommand, and imports its heavy parts only when it runs."""

from onboard.support.cli import CommandFolder

main = CommandFolder(
    __name__, help="Check the robot, and play a policy or a strategy on it. Start with: onboard doctor"
)
