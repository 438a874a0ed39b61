"""How this project calls numba."""

import hashlib
import inspect
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
Record = Any
"""One element of a structured array, whose fields numba reads as attributes."""

# A bare Python number would widen a whole expression to 64 bits, and halve the lanes in a register.
f32 = cast(Callable[[float], float], np.float32)
i32 = cast(Callable[[float], int], np.int32)
u32 = cast(Callable[[float], int], np.uint32)

_PROJECT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from ((?:onboard|trainer)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# Compiled code never allocates. Without numba's reference counts, threads that share an array do not contend.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def inlined(function: FunctionT) -> FunctionT:
    """Let compiled loops use a plain function as part of their body."""
    return cast(FunctionT, register_jitable(**_OPTIONS, forceinline=True)(function))


def kernel(function: FunctionT) -> FunctionT:
    """Let compiled code call a function that holds its own loops."""
    return cast(FunctionT, register_jitable(**_OPTIONS, forceinline=False)(function))


@cache
def share(module: ModuleType, how: Callable[[Any], Any] = inlined) -> None:
    """Let compiled code call the plain functions of a module that knows nothing of numba."""
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            how(function)


def named(function: FunctionT, name: str) -> FunctionT:
    """Closures of one function need names of their own, or their compiled symbols clash."""
    function.__qualname__ += f"_{name}"
    return function


def compiled(function: FunctionT, *also: ModuleType) -> FunctionT:
    """Make a function that Python calls, which releases the GIL and is cached on disk.

    `also` names modules that it calls, but that its own file does not import.
    """
    root = _cache_root()
    if root is None:
        return cast(FunctionT, numba.njit(nogil=True, **_OPTIONS)(function))
    folder = root / source_digest(*map(Path, [inspect.getfile(function), *map(inspect.getfile, also)]))
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return cast(FunctionT, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = previous


def specialised(function: FunctionT, *arguments: object) -> FunctionT:
    """Return a compiled function for arguments of exactly these types. It checks none, which saves 17 µs a call."""
    return cast(FunctionT, cast(Any, function).compile(tuple(map(numba.typeof, arguments))))


@cache
def source_digest(*files: Path) -> str:
    """Numba notices edits only to a function's own file, so its cache is named after all that the file imports."""
    reached, waiting = set(files), list(files)
    while waiting:
        waiting += (new := _imports_of(waiting.pop()) - reached)
        reached |= new
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(reached))).hexdigest()[:16]


@cache
def _imports_of(file: Path) -> set[Path]:
    found = set()
    for module, names in _IMPORT.findall(file.read_text(encoding="utf-8")):
        for name in ("__init__", "", *re.findall(r"\w+", names)):
            found.add(_PROJECT.joinpath(*module.split("."), name).with_suffix(".py"))
    return set(filter(Path.is_file, found))


@cache
def _cache_root() -> Path | None:
    """None where nothing can be written, so that each run compiles afresh."""
    try:
        home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        root = Path(numba.config.CACHE_DIR or Path(home) / "omnipass")
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except (OSError, RuntimeError):
        return None
    return root
