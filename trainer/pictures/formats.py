"""Checking a picture's file name before the long work starts."""

from pathlib import Path

from onboard.support.errors import InputError
from onboard.support.files import check_writable

_PICTURES = (".png", ".svg", ".pdf", ".jpg")


def check_picture(path: Path) -> None:
    if path.suffix.lower() not in _PICTURES:
        raise InputError(path, "is not the name of a picture", f"End the name in one of {', '.join(_PICTURES)}.")
    check_writable(path)
