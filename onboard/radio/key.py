"""The team's secret key. No error may quote the file's contents."""

import re
from pathlib import Path

from onboard.support.errors import InputError
from onboard.support.files import read_text
from onboard.support.shell import quoted

_MAX_KEY_FILE_BYTES = 10_000


def load_key(path: Path) -> bytes:
    remedy = (
        "Copy the key file from your other robot. "
        f"If the team has none, make one with: openssl rand -hex 16 > {quoted(path)}"
    )
    if not path.exists():
        raise InputError(path, "the radio's key file is missing", remedy)
    digits = "".join(read_text(path, _MAX_KEY_FILE_BYTES).split())
    # A password would not do: anyone who records one message can try guesses at home.
    if not re.fullmatch(r"([0-9a-fA-F]{2}){16,64}", digits):
        raise InputError(path, "is not a radio key, which is 32 hexadecimal digits", remedy)
    return bytes.fromhex(digits)
