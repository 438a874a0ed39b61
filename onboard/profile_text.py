"""Writing settings into TOML that a person may have edited."""

from collections.abc import MutableMapping
from typing import Any

import msgspec
import tomlkit

from onboard.support.settings import Settings

_HEADING = "# One robot's omnipass profile. `calibrate` keeps your edits and comments.\n"
_LINE_WIDTH = 100


def edited(text: str, old: Settings, new: Settings) -> str:
    """Return `text`, which reads as `old`, changed to read as `new`."""
    before, after = (_plain(settings) for settings in (old, new))
    document = tomlkit.parse((text.replace("\r\n", "\n") or _HEADING).removesuffix("\n") + "\n")
    if not text:
        before = {}
    before.pop("format", None)  # so that a file without one gains it
    _update(document, before, after)
    result = tomlkit.dumps(document)
    return result.replace("\n", "\r\n") if "\r\n" in text else result


def _plain(settings: Settings) -> dict[str, Any]:
    """As dictionaries and lists. The hook takes NumPy's numbers."""
    table: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(settings, enc_hook=lambda value: value.tolist()))
    return table


def _update(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    as_typed = {key.strip().lower().replace("-", "_"): key for key in table}
    for key in {**old, **new}:
        # Venues are named by the user, and two names may differ in letter case alone.
        typed = key if key in table or as_typed.get(key) in {**old, **new} else as_typed.get(key, key)
        value = new.get(key)
        if value is None:
            table.pop(typed, None)
        elif typed in table and value == old.get(key):
            continue
        elif not isinstance(value, dict):
            if value != old.get(key):
                table[typed] = _item(value)
        elif typed in table:
            _update(table[typed], old.get(key) or {}, value)
        elif value != old.get(key):
            section = tomlkit.inline_table() if isinstance(table, tomlkit.items.InlineTable) else tomlkit.table()
            _update(section, {}, value)
            if section or old.get(key) is None:
                table[typed] = section


def _item(value: Any) -> Any:
    """A long list is broken into lines."""
    if not isinstance(value, list) or len(str(value)) <= _LINE_WIDTH or isinstance(value[0], dict):
        return value
    array = tomlkit.array()
    per_line = max(1, _LINE_WIDTH // (max(len(str(entry)) for entry in value) + 2))
    for start in range(0, len(value), per_line):
        array.add_line(*value[start : start + per_line])
    array.add_line(indent="")
    return array
