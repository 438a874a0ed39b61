"""A copy of a log with the index that a pulled battery kept it from getting."""

from pathlib import Path

from onboard.logs.mcap_file import McapFile
from onboard.logs.reader import LogReader
from onboard.support.errors import InputError
from onboard.support.files import replacing


def check_new_log(path: Path) -> None:
    if path.suffix.lower() != ".mcap" or path.exists():
        raise InputError(
            path, "cannot be used for the repaired log", "Give a name that ends in .mcap, and that no file has yet."
        )


def mend_log(reader: LogReader, path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        file = McapFile(stream, reader.header)
        for entry in reader.entries():
            file.add(*entry)
        file.finish()
