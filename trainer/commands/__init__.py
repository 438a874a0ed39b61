"""The `trainer` command. Each module here is one subcommand, and imports its heavy parts only when it runs."""

from onboard.support.cli import CommandFolder

main = CommandFolder(
    __name__, help="Train and test a soccer team in a simulator.\n\nStart with: trainer fit junior-match"
)
