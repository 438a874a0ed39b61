"""The options of `onboard run`, from the command line and the profile together."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from onboard.cameras.sources import live_device
from onboard.match.launch.boards import driver_name, is_emulator
from onboard.match.settings import RunOptions
from onboard.players.scripts import SCRIPTS
from onboard.support.errors import InputError

_CHOICES = {
    "policy": "FILE|SCRIPT",
    "role": "0|1|passer|shooter",
    "attack": "yellow|blue",
    "camera": "pi|INDEX|VIDEO|FOLDER",
    "port": "auto|DEVICE|emulator",
    "referee": "pin:GPIO|usb|DEVICE|button|none",
}


class Launch(NamedTuple):
    """How the robot is started. What a person types now can be trusted with more than what a file has stored."""

    options: RunOptions
    typed: frozenset[str] = frozenset()
    """The options that came from the command line."""
    wheels_up: bool = False
    service_folder: Path | None = None
    """Under the service, a folder that systemd keeps through a crash, and empties at a stop or a reboot."""

    @property
    def emulated(self) -> bool:
        return is_emulator(self.options.port or "")

    @property
    def has_referee(self) -> bool:
        return (self.options.referee or "none").strip().lower() != "none"

    @property
    def asks_for_end(self) -> bool:
        """A stored `attack` cannot know which half it is, so in a real match the goal button must say."""
        by_button = self.options.swap_ends.strip().lower() == "button"
        return by_button and self.has_referee and not self.emulated and not self.says("attack")

    def says(self, option: str) -> bool:
        """Whether a person gave this option for this very run. A service's command line is stored too."""
        return option in self.typed and not self.service_folder


def launch_of(stored: RunOptions, profile_path: Path | None, given: dict[str, Any]) -> Launch:
    typed = {name: value for name, value in given.items() if value is not None and name != "wheels_up"}
    folder = Path(name) if (name := os.environ.get("RUNTIME_DIRECTORY")) else None
    wheels_up = bool(given.get("wheels_up")) and not folder
    return Launch(merge_options(stored, profile_path, typed), frozenset(typed), wheels_up, folder)


def merge_options(stored: RunOptions, profile_path: Path | None, given: dict[str, Any]) -> RunOptions:
    """The command line wins. A service has no working folder, so the profile's paths count from the profile."""
    folder = profile_path.absolute().parent if profile_path else Path.cwd()

    def beside_profile(path: str) -> str:
        return str(folder / os.path.expanduser(path))  # noqa: PTH111 (pathlib's may raise)

    paths = {"logs": beside_profile(stored.logs)}
    if stored.policy and stored.policy.strip().lower() not in SCRIPTS:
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
        raise InputError(", ".join(missing), "not given", f"Add {flags}, or set it under [run] in the profile.")


def require_all(launch: Launch) -> None:
    require(launch.options, *(name for name in _CHOICES if name != "attack" or not launch.asks_for_end))
