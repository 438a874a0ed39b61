"""Joining two sets of changes to the same settings, such as a calibration's and a person's edits in the file."""

from typing import Any, TypeVar

from msgspec.structs import asdict

from onboard.support.errors import InputError
from onboard.support.settings import Settings
from onboard.vision.geometry_settings import Forward, Range

_MEASURED_AS_ONE = (Forward, Range)
"""One fit's curve with another's tilt would describe no mirror."""

T = TypeVar("T")


def with_changes(target: T, old: T, new: T) -> T:
    """Return `target` with the keys that differ between `old` and `new` set as in `new`."""
    try:
        changed: T = _changed(target, old, new)
    except ValueError as error:
        cause = f"was edited in a way that conflicts with these changes: {error}"
        raise InputError("The profile's file", cause, "Correct the file, and try again.") from None
    return changed


def _changed(target: Any, old: Any, new: Any) -> Any:
    if new == old:
        return target
    if type(target) is not type(new) or isinstance(new, _MEASURED_AS_ONE) or not isinstance(new, Settings | dict):
        return new
    tables = [_table(each) for each in (target, old, new)]
    parts = {key: _changed(*(table.get(key) for table in tables)) for key in {**tables[0], **tables[2]}}
    if isinstance(new, dict):
        return {name: part for name, part in parts.items() if part is not None}
    return type(new)(**parts)


def _table(value: Any) -> dict[str, Any]:
    return asdict(value) if isinstance(value, Settings) else value if isinstance(value, dict) else {}
