"""The `trainer` command. Each module here is one subcommand, and imports its heavy parts only when it runs."""

from onboard.support.cli import CommandFolder

main = CommandFolder(__name__, help="Teach a team to pass and score in simulation. Start with: trainer fit")
