"""What one of the doctor's checks says."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    result: Literal["ok", "warn", "fail", "skip"]
    found: str
    remedy: str = ""
