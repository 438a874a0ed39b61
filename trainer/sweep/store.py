"""Finished runs on disk, each filed under everything that decides its result."""

import contextlib
import functools
import hashlib
import inspect
import pickle
import sys
import time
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
from trainer.sweep.imports import Imports, ModuleFiles, imported

MAX_RUN_BYTES = 1_000_000_000
_LIBRARIES = ("numpy", "numba", "mujoco", "dm-control")  # whose releases can change a result

Curves = dict[str, list[float]]


class Result(msgspec.Struct, frozen=True):
    curves: Curves
    processor_seconds: float
    figures: dict[str, float] = msgspec.field(default_factory=dict)


class _Stored(msgspec.Struct, frozen=True):
    result: Result
    imports: Imports


@functools.cache
def code_digest() -> str:
    """Identify the code and built-in scenarios that runs depend on, wherever they are installed."""
    files = [file for package in (trainer, onboard) for file in Path(package.__path__[0]).rglob("[!.]*")]
    return _digest(sorted(file.read_text("utf-8").encode() for file in files if file.suffix in (".py", ".toml")))


class Store:
    """A run is found only for the same job, settings, seed and code, and while all that it imported is unchanged."""

    def __init__(self, folder: Path, job: Callable[..., object]) -> None:
        self._folder = folder
        self.modules = ModuleFiles()
        pickled, here = pickle.dumps(job), imported(time.time())
        # What a script defines reaches a worker by value, so the worker never imports what the script did.
        from_script = b"__main__" in pickled
        self._script_imports = here if from_script else {}
        sources = [_source_of(job), _source_of(sys.modules["__main__"]) if from_script else ""]
        self._job = _digest([code_digest().encode(), pickled, *map(str.encode, sources), *_releases()])
        check_writable(folder / "run.msgpack")

    def load(self, settings: Settings, seed: int) -> Result | None:
        path = self._path(settings, seed)
        if not path.exists():
            return None
        try:
            stored = msgspec.msgpack.decode(read_bytes(path, MAX_RUN_BYTES), type=_Stored)
        except msgspec.DecodeError:
            return None
        return None if self.modules.changed(stored.imports) else stored.result

    def save(self, settings: Settings, seed: int, result: Result, imports: Imports) -> None:
        stored = _Stored(result, self.modules.completed(imports | self._script_imports))
        write_bytes(self._path(settings, seed), msgspec.msgpack.encode(stored))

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
