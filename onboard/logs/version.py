"""Which version of omnipass turns senses into commands."""

import hashlib
from functools import cache
from importlib import metadata
from pathlib import Path

FIRST_RELEASE = "0.1.0"
"""Its logs do not name their version."""
_ONBOARD = Path(__file__).parents[1]
_DECIDING = "brain/**/*.py", "players/**/*.py", "match/pilot.py", "match/equipment.py", "match/teammate.py"


@cache
def this_version() -> str:
    """The release, and a checksum of the code that decides, since a team may edit that or run it between releases."""
    files = sorted((file for pattern in _DECIDING for file in _ONBOARD.glob(pattern)), key=Path.as_posix)
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    release = next((found.version for found in metadata.distributions(name="omnipass")), "uninstalled")
    return f"{release}+{hashlib.sha256(code.encode()).hexdigest()[:8]}"
