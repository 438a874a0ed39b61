"""Bounded reads and atomic writes."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from onboard.support.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    """Return a file's contents, refusing one of more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror})", "Check the path.") from None
    if len(data) > limit:
        raise InputError(path, f"is over the limit of {limit / 1e6:g} MB", "Check that it is the right file.")
    return data


def read_text(path: Path, limit: int) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(path, "is not UTF-8 text", "If it is the right file, save it again as UTF-8.") from None


def check_writable(path: Path) -> None:
    """Refuse a destination now, before the long work that would fill it."""
    with _scratch_beside(path):
        pass


def refuse_to_overwrite(outputs: Iterable[Path], others: Iterable[Path]) -> None:
    """Refuse an output that is one of the `others` that a command reads or writes, under whatever name."""
    used = set(map(_identity, others))
    for output in outputs:
        if _identity(output) in used:
            raise InputError(output, "is a file that this command uses for something else", "Choose another name.")


def _identity(path: Path) -> object:
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else os.path.realpath(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` only if the block succeeds."""
    with _scratch_beside(path) as scratch:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(os.path.realpath(path))
        _sync_folder(scratch.parent)


def _sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut, on the systems that allow it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".{uuid.uuid4().hex[:12]}{target.suffix}"
    try:
        if target.exists() and not target.is_file():
            raise InputError(path, "is a folder or a device, not a regular file", "Give the name of a file to write.")
        # Renaming over a file needs no permission to write it, and would forget who may read it.
        mode = target.stat().st_mode & 0o666 if target.exists() else 0o666
        if not mode & 0o222:
            raise InputError(path, "is read-only", "Allow writing to it, or choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch(mode)
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(path, f"cannot be written ({error.strerror})", "Choose another place.") from None


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
