"""Whether the libraries load. This imports none of them itself, so it still runs when they are broken."""

import importlib
import platform
from collections.abc import Iterator
from importlib import metadata

from onboard.diagnostics.findings import Finding

_FROM_APT = {"numpy": "python3-numpy", "cv2": "python3-opencv", "PIL": "python3-pil", "serial": "python3-serial"}
_FROM_PIP = ("cobs", "mcap", "msgpack", "msgspec", "zstandard")
_WRONG_NUMPY = "On a Pi, pip's numpy breaks the system's libraries. Run `pip uninstall numpy opencv-python-headless`."


def check_install() -> Iterator[Finding]:
    versions, faults = [f"Python {platform.python_version()} on {platform.machine()}"], []
    for name in (*_FROM_APT, *_FROM_PIP):
        try:
            module = importlib.import_module(name)
        except (ImportError, ValueError, AttributeError) as error:
            faults.append(Finding("install", "fail", f"{name} does not load ({error})", _remedy(name, error)))
        else:
            versions += [f"{name} {module.__version__}"] if name in _FROM_APT else []
    yield from faults or [Finding("install", "ok", ", ".join(versions))]
    names = {distribution.name or "" for distribution in metadata.distributions()}
    if len(copies := sorted(name for name in names if name.lower().startswith("opencv"))) > 1:
        remedy = "Remove them all with `pip uninstall`. If cv2 is then missing, install opencv-python-headless again."
        yield Finding("install", "warn", f"several packages provide cv2: {', '.join(copies)}", remedy)


def _remedy(name: str, error: Exception) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return _WRONG_NUMPY
    if name in _FROM_APT:
        return f"On a Pi, run `sudo apt install {_FROM_APT[name]}`. Elsewhere, `pip install '.[workstation]'`."
    return "Install omnipass again, with its dependencies."
