"""The folder of logs: numbered, because a Pi has no clock battery, and kept under a size."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from onboard.support.errors import InputError

_NAME = re.compile(r"match-([0-9]{6,})-[0-9]{8}-[0-9]{6}\.mcap")


def logs_in(folder: Path) -> list[Path]:
    """Oldest first. A log that was renamed is the team's own, and is left out."""
    return sorted((path for path in folder.iterdir() if _NAME.fullmatch(path.name)), key=_number)


def newest_log(folder: Path) -> Path:
    with suppress(OSError, IndexError):
        return logs_in(folder)[-1]
    raise InputError(
        folder, "has no log with a name like match-NUMBER-DATE-TIME.mcap", "If you renamed the log, give its file name."
    )


def create_log(folder: Path) -> tuple[Path, BinaryIO]:
    folder.mkdir(parents=True, exist_ok=True)
    number = max(map(_number, logs_in(folder)), default=0)
    while True:
        number += 1
        path = folder / f"match-{number:06d}-{time.strftime('%Y%m%d-%H%M%S')}.mcap"
        with suppress(FileExistsError):
            return path, path.open("xb")


def trim(folder: Path, most_bytes: int, keep: Path) -> None:
    """Delete the oldest logs until the rest fit."""
    total = 0
    for path in reversed(logs_in(folder)):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
            if total > most_bytes and path != keep:
                path.unlink()


def _number(path: Path) -> int:
    return int(path.name.split("-")[1])
