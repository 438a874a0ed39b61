"""How this project calls numba."""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

import onboard.brain

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
Record = Any
"""One element of a structured array, whose fields numba reads as attributes."""

# A bare Python number would widen a whole expression to 64 bits, and halve the lanes in a register.
f32 = cast(Callable[[float], float], np.float32)
i32 = cast(Callable[[float], int], np.int32)
u32 = cast(Callable[[float], int], np.uint32)


# Compiled code never allocates. Without numba's reference counts, threads that share an array do not contend.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def inlined(function: FunctionT) -> FunctionT:
    """Let compiled loops use a plain function as part of their body."""
    return cast(FunctionT, register_jitable(**_OPTIONS, forceinline=True)(function))


def kernel(function: FunctionT) -> FunctionT:
    """Let compiled code call a function that holds its own loops."""
    return cast(FunctionT, register_jitable(**_OPTIONS)(function))


def inline_modules(*modules: ModuleType) -> None:
    for module in modules:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                inlined(function)


def compiled(function: FunctionT) -> FunctionT:
    """Make a function that Python calls, which releases the GIL and is cached on disk."""
    previous, numba.config.CACHE_DIR = (
        numba.config.CACHE_DIR,
        str(_cache_folder(Path(inspect.getfile(function)).parent)),
    )
    try:
        return cast(FunctionT, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = previous


def specialised(function: FunctionT, *arguments: object) -> FunctionT:
    """Return a compiled function for arguments of exactly these types. It checks none, which saves 17 µs a call."""
    return cast(FunctionT, cast(Any, function).compile(tuple(map(numba.typeof, arguments))))


@cache
def _cache_folder(home: Path) -> Path:
    """Numba notices edits only to a function's own file, so the folder is named after all that it may inline."""
    digest = hashlib.sha256()
    for folder in (Path(onboard.brain.__file__).parent, Path(__file__).parent, home):
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes())
    root = numba.config.CACHE_DIR or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "omnipass"
    return Path(root) / digest.hexdigest()[:16]
