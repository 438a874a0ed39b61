"""`trainer init`."""

from pathlib import Path

import click

from onboard.support.cli import PATH, say
from onboard.support.shell import quoted

_BASES = click.Choice(["junior", "junior-open", "midsize"], case_sensitive=False)


@click.command(epilog="Example: trainer init ours.toml --base junior")
@click.argument("path", metavar="[FILE]", type=PATH, default="scenario.toml")
@click.option("--base", type=_BASES, default="junior", show_default=True, help="The scenario to start from.")
@click.option("--full", is_flag=True, help="Write out every setting, not just the robot's.")
def command(path: Path, base: str, full: bool) -> None:
    """Write a short scenario to fill in with your robot's numbers."""
    import tomlkit

    from onboard.support.errors import InputError
    from onboard.support.files import write_bytes
    from trainer.scenarios import BUILT_IN, as_table, load_scenario
    from trainer.scenarios.template import starter

    if (name := str(path).lower()) in BUILT_IN:
        cause = "names a built-in scenario, which `trainer fit` would read instead of your file"
        raise InputError(path, cause, f"Try: trainer init ours.toml --base {name if name in _BASES.choices else base}")
    if path.exists():
        raise InputError(path, "already exists", "Choose another name, or remove it first.")
    text = tomlkit.dumps(as_table(load_scenario(base)) | {"name": path.stem}) if full else starter(base)
    write_bytes(path, text.encode())
    say(f"Wrote {path}. Measure your robot, edit the numbers, then: trainer fit {quoted(path)}")
