"""`trainer reproduce`. Each paper is a module `_reproduce_NAME.py` beside this one, holding a `command`."""

import importlib
import pkgutil

import click

import trainer.commands

_PREFIX = "_reproduce_"


@click.group(epilog="Example: trainer reproduce ikenoue --quick")
def command() -> None:
    """Repeat a paper's experiments, and write tables and plots."""


for _module in pkgutil.iter_modules(trainer.commands.__path__):
    if _module.name.startswith(_PREFIX):
        _paper = importlib.import_module(f"trainer.commands.{_module.name}")
        command.add_command(_paper.command, _module.name.removeprefix(_PREFIX))
