"""The options of `onboard run`, from the command line and the profile together."""

import os
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from onboard.cameras.sources import live_device
from onboard.match.launch.boards import driver_name
from onboard.match.settings import RunOptions
from onboard.support.errors import InputError

_CHOICES = {
    "policy": "FILE",
    "role": "passer|shooter",
    "attack": "yellow|blue",
    "camera": "pi|INDEX|VIDEO|FOLDER",
    "port": "DEVICE|emulator",
    "referee": "pin:GPIO|DEVICE|button|none",
}


def merge_options(stored: RunOptions, profile_path: Path | None, given: dict[str, Any]) -> RunOptions:
    """The command line wins. A service has no working folder, so the profile's paths count from the profile."""
    folder = profile_path.absolute().parent if profile_path else Path.cwd()

    def beside_profile(path: str) -> str:
        return str(folder / os.path.expanduser(path))  # noqa: PTH111 (pathlib's may raise)

    paths = {"logs": beside_profile(stored.logs)}
    if stored.policy:
        paths["policy"] = beside_profile(stored.policy)
    if isinstance(stored.camera, str) and not live_device(stored.camera):
        paths["camera"] = beside_profile(stored.camera)
    if (driver := driver_name(stored.port or "")) and driver[0].endswith(".py"):
        paths["port"] = f"{beside_profile(driver[0])}:{driver[1]}"
    typed = {name: str(value) if isinstance(value, Path) else value for name, value in given.items()}
    return replace(stored, **paths | {name: value for name, value in typed.items() if value is not None})


def require(options: RunOptions, *names: str) -> None:
    if missing := [name for name in names if getattr(options, name) in (None, "")]:
        flags = " ".join(f"--{name} {_CHOICES[name]}" for name in missing)
        raise InputError(", ".join(missing), "not given", f"Add {flags}, or put the same under [run] in the profile.")


def require_all(options: RunOptions) -> None:
    require(options, *_CHOICES)
