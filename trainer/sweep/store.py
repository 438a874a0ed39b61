"""Finished runs on disk, each filed under everything that decides its result."""

import contextlib
import functools
import hashlib
import inspect
import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec

import onboard
import trainer
from onboard.support.files import check_writable, read_bytes, write_bytes
from onboard.support.settings import Settings

MAX_RUN_BYTES = 1_000_000_000
_LIBRARIES = ("numpy", "numba", "mujoco", "dm-control")  # whose releases can change a result

Curves = dict[str, list[float]]


class Result(msgspec.Struct, frozen=True):
    curves: Curves
    processor_seconds: float
    figures: dict[str, float] = msgspec.field(default_factory=dict)


@functools.cache
def code_digest() -> str:
    """Identify the code and built-in scenarios that runs depend on, wherever they are installed."""
    files = [file for package in (trainer, onboard) for file in Path(package.__path__[0]).rglob("[!.]*")]
    return _digest(sorted(file.read_text("utf-8").encode() for file in files if file.suffix in (".py", ".toml")))


class Store:
    """A change of job, settings, seed, code or library gives another file name, so a stale run is never found."""

    def __init__(self, folder: Path, job: Callable[..., object]) -> None:
        self._folder = folder
        self._job = _digest([code_digest().encode(), pickle.dumps(job), _source_of(job).encode(), *_releases()])
        check_writable(folder / "run.msgpack")

    def load(self, settings: Settings, seed: int) -> Result | None:
        path = self._path(settings, seed)
        try:
            return msgspec.msgpack.decode(read_bytes(path, MAX_RUN_BYTES), type=Result) if path.exists() else None
        except msgspec.DecodeError:
            return None

    def save(self, settings: Settings, seed: int, result: Result) -> None:
        write_bytes(self._path(settings, seed), msgspec.msgpack.encode(result))

    def _path(self, settings: Settings, seed: int) -> Path:
        # Sorting a table's keys would be wrong: their order can matter, as that of a scenario's robots does.
        key = _digest([self._job.encode(), type(settings).__qualname__.encode(), msgspec.msgpack.encode(settings)])
        return self._folder / f"{key[:24]}-seed{seed}.msgpack"


def _releases() -> Iterator[bytes]:
    for name in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            yield f"{name} {metadata.version(name)}".encode()


def _source_of(job: Any) -> str:
    while isinstance(job, functools.partial):
        job = job.func
    try:
        return inspect.getsource(inspect.getmodule(job) or job)
    except (OSError, TypeError):  # typed into a notebook or a prompt: nothing shows it unchanged, so never reuse
        return uuid.uuid4().hex


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
