"""Which modules a run imported, and whether they have changed since.

The sources of `trainer` and `onboard` are left out, as they are part of every run's file name.
"""

import functools
import hashlib
import importlib.util
import site
import sys
import sysconfig
from collections.abc import Mapping
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

Imports = dict[str, str]
"""For each module's name, or a strategy's path, a fingerprint of its file."""

_INSTALLED = "installed"
_UNKNOWN = "edited after it was imported"
_LIBRARY_FOLDERS = tuple(map(Path, (*site.getsitepackages(), site.getusersitepackages())))
_STANDARD_FOLDER = Path(sysconfig.get_path("stdlib"))

_seen: dict[int, tuple[ModuleSpec, Imports]] = {}
"""Each import as it was first seen, by the identity of its spec, which a reload replaces."""


def imported(since: float) -> Imports:
    """This process's modules. One that is first seen now, and was edited after `since`, will match no file."""
    found: Imports = {}
    for module in list(sys.modules.values()):
        spec = getattr(module, "__dict__", {}).get("__spec__")
        if isinstance(spec, ModuleSpec) and module is not sys.modules["__main__"]:
            if id(spec) not in _seen:
                _seen[id(spec)] = spec, _entry(spec if spec.loader else _by_path(module), since)
            found |= _seen[id(spec)][1]
    return found


class ModuleFiles:
    """The modules on this machine's disk, each read once."""

    def __init__(self) -> None:
        self._fingerprint = functools.cache(_fingerprint_of)

    def completed(self, imports: Mapping[str, str]) -> Imports:
        """Add this machine's fingerprints of installed libraries, which differ from those of a cluster's workers."""
        return {name: self._fingerprint(name) if mark == _INSTALLED else mark for name, mark in imports.items()}

    def changed(self, imports: Mapping[str, str]) -> list[str]:
        return [name for name, mark in imports.items() if mark != self._fingerprint(name)]

    def has(self, name: str) -> bool:
        return bool(self._fingerprint(name))


def _by_path(module: ModuleType) -> ModuleSpec:
    """A strategy is run from its file, and no import could find it by its name."""
    return _spec_at(Path(vars(module).get("__file__") or "").resolve())


def _spec_at(path: Path) -> ModuleSpec:
    spec = ModuleSpec(str(path), None, origin=str(path))
    spec.has_location = True
    return spec


def _entry(spec: ModuleSpec, since: float) -> Imports:
    file, package = _file_of(spec), spec.name.partition(".")[0]
    if file is None or package in ("trainer", "onboard"):
        return {}
    if _is_installed(file):
        return {package: _INSTALLED}
    if file.is_relative_to(_STANDARD_FOLDER):
        return {}
    digest, edited = _digest(file), file.stat().st_mtime
    compiles = isinstance(spec.loader, SourceFileLoader) and not sys.dont_write_bytecode
    if compiles and spec.cached and Path(spec.cached).exists():
        # Importing the file as it is now would have renewed its compiled copy.
        since = min(since, Path(spec.cached).stat().st_mtime)
    return {spec.name: _UNKNOWN if edited > since else digest}


def _fingerprint_of(name: str) -> str:
    file = _file_of(_find(name))
    if file is None:
        return ""
    # A library is too large to read, and installing it again renews the dates of all its files.
    return str(file.stat().st_mtime_ns) if _is_installed(file) else _digest(file)


def _find(name: str) -> ModuleSpec | None:
    """Find a module without running it or its package."""
    package = name.rpartition(".")[0]
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    if Path(name).is_absolute():
        return _spec_at(Path(name))
    if not package:
        return importlib.util.find_spec(name)
    parent = _find(package)
    folders = list(parent.submodule_search_locations or ()) if parent else []
    return PathFinder.find_spec(name.rpartition(".")[2], folders)


def _file_of(spec: ModuleSpec | None) -> Path | None:
    return Path(spec.origin) if spec and spec.has_location and spec.origin and Path(spec.origin).is_file() else None


def _is_installed(file: Path) -> bool:
    return any(file.is_relative_to(folder) for folder in _LIBRARY_FOLDERS)


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16]
