"""Paths in the commands that we suggest to the user."""

import re
import shlex
import sys


def quoted(path: object) -> str:
    """The path as the user must type it. Windows' Command Prompt does not know 'single quotes'."""
    text = str(path)
    if sys.platform == "win32":
        return text if re.fullmatch(r"[\w.:\\/-]+", text) else f'"{text}"'
    return shlex.quote(text)
