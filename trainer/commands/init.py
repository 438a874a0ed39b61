"""`trainer init`."""

from importlib.resources import files
from pathlib import Path

import click
from click.core import ParameterSource

from onboard.support.cli import PATH, say
from onboard.support.errors import InputError
from onboard.support.files import write_bytes
from onboard.support.shell import quoted

_BASES = click.Choice(["junior", "junior-open", "junior-match", "midsize"], case_sensitive=False)


@click.command(epilog="Examples:\n\n  trainer init ours.toml --base junior\n\n  trainer init --strategy ours.py")
@click.argument("path", metavar="[FILE]", type=PATH, required=False)
@click.option("--base", type=_BASES, default="junior", show_default=True, help="The scenario to start from.")
@click.option("--full", is_flag=True, help="Write out every setting, not just the robot's.")
@click.option("--strategy", is_flag=True, help="Write a striker and a keeper in Python, not a scenario.")
def command(path: Path | None, base: str, full: bool, strategy: bool) -> None:
    """Write a short scenario for your robot's numbers, or a strategy to change."""
    path = path or Path("strategy.py" if strategy else "scenario.toml")
    if strategy or path.suffix.lower() == ".py":
        if full or click.get_current_context().get_parameter_source("base") != ParameterSource.DEFAULT:
            raise InputError(path, "is a strategy, and --base and --full are for scenarios", "Leave them out.")
        text, next_step = _strategy(path), f"Read it, change it, then: trainer play {quoted(path)} chasers"
    else:
        text = _scenario(path, base, full)
        next_step = f"Measure your robot, edit the numbers, then: trainer fit {quoted(path)}"
    if path.exists():
        raise InputError(path, "already exists", "Choose another name, or remove it first.")
    write_bytes(path, text.encode())
    say(f"Wrote {path}. {next_step}")


def _strategy(path: Path) -> str:
    if path.suffix.lower() != ".py":
        raise InputError(
            path, "does not end in .py, so no command would run it", "Try: trainer init --strategy ours.py"
        )
    return files("onboard.players").joinpath("starter.py").read_text(encoding="utf-8")


def _scenario(path: Path, base: str, full: bool) -> str:
    import tomlkit

    from trainer.scenarios import BUILT_IN, as_table, load_scenario
    from trainer.scenarios.template import starter

    if (name := str(path).lower()) in BUILT_IN:
        cause = "names a built-in scenario, which `trainer fit` would read instead of your file"
        raise InputError(path, cause, f"Try: trainer init ours.toml --base {name if name in _BASES.choices else base}")
    return tomlkit.dumps(as_table(load_scenario(base)) | {"name": path.stem}) if full else starter(base)
