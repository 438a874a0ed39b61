"""What the three commands share: finding subcommands, printing, and turning errors into messages."""

import importlib
import io
import json
import os
import pkgutil
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from onboard.support.errors import InputError

# The code that opens a path explains what is wrong with it better than click does.
PATH = click.Path(path_type=Path, readable=False)
_JSON_OUTPUT = "omnipass.json_output"


def _reserve_output(context: click.Context, option: click.Parameter, as_json: bool) -> bool:
    """What a team's own code prints goes to standard error, so that standard output holds only JSON."""
    if as_json:
        context.meta[_JSON_OUTPUT] = sys.stdout
        context.find_root().with_resource(redirect_stdout(sys.stderr))
    return as_json


json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    callback=_reserve_output,
    help="Print the result as JSON, one object on each line.",
)

_FROM_WORKSTATION = "Install it with: pip install '.[workstation]' (on a Pi, see docs/guide/install.md)."
_HOW_TO_INSTALL = {
    **dict.fromkeys(("av", "cv2", "flask", "matplotlib", "numba", "rich", "scipy"), _FROM_WORKSTATION),
    **dict.fromkeys(("dask", "distributed"), "Install it with: pip install '.[dask]'"),
    **dict.fromkeys(("dm_control", "mujoco"), "Install it with: pip install '.[mujoco]'"),
}


class CommandFolder(click.Group):
    """A group whose subcommands are the modules of a package, each holding a `command`."""

    def __init__(self, package: str, help: str) -> None:
        super().__init__(help=help, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
        self._package = package
        click.version_option(package_name="omnipass")(self)

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{self._package}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Our matrices are small, and BLAS threads that wait for a busy core make a fit three times slower.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # Into a file, Windows writes a code page that lacks most letters.
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if not error.filename:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}. Check the path.") from None
        except UnicodeEncodeError as error:
            if error.encoding != "utf-8":
                raise
            near = click.format_filename(error.object[max(error.start - 30, 0) : error.end + 30].strip())
            raise click.ClickException(f"The name in {near!r} is not UTF-8. Rename it with plain letters.") from None
        except MemoryError:
            remedy = "Close other programs, or give a smaller picture, log or setting."
            raise click.ClickException(f"This machine ran out of memory. {remedy}") from None
        except ModuleNotFoundError as error:
            if error.name not in _HOW_TO_INSTALL:
                raise
            raise click.ClickException(f"This command needs {error.name}. {_HOW_TO_INSTALL[error.name]}") from None


def say(text: str) -> None:
    """Tell the person something, on standard error so that `--json` output stays clean."""
    click.echo(text, err=True)


def print_json(fields: Mapping[str, object]) -> None:
    output = context.meta.get(_JSON_OUTPUT) if (context := click.get_current_context(silent=True)) else None
    click.echo(json.dumps(fields, allow_nan=False), output)
