"""A recording, the viewer's style and its scripts, together in one file."""

import base64
import gzip
from pathlib import Path

import msgspec

from onboard.support.errors import InputError
from onboard.support.files import check_writable, write_bytes
from onboard.viewer.recording import Recording

_SCRIPTS = "tracks.js", "field.js", "panel.js", "player.js"


def check_page_path(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(path, "is not the name of a web page", "End it in .html.")
    check_writable(path)


def write_page(path: Path, recording: Recording) -> None:
    """Users' text is only ever inside the Base64, so none of it can become markup."""
    data = base64.b64encode(gzip.compress(msgspec.json.encode(recording.packed()), 6, mtime=0)).decode()
    parts = {"style": _read("style.css"), "script": "\n".join(map(_read, _SCRIPTS)), "data": data}
    write_bytes(path, _read("page.html").format_map(parts).encode())


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
