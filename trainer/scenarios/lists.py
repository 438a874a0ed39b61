"""Changing one item of a list by a dotted name, as in "opponents.0.speed"."""

import re
from typing import Any

from onboard.support.errors import InputError
from onboard.support.settings import MAX_NESTING
from trainer.scenarios.migration import as_typed

_INDEX = re.compile(r"-?[0-9]{1,9}")


def _names(dotted: str) -> list[str]:
    return [name.strip() for name in re.sub(r"\[\s*(-?[0-9]+)\s*\]", r".\1", dotted).split(".", MAX_NESTING)]


def names_item(dotted: str) -> bool:
    return any(map(_INDEX.fullmatch, _names(dotted)))


def whole_list(table: dict[str, Any], dotted: str, value: Any, source: object) -> tuple[str, Any]:
    """If `dotted` reaches into a list of `table`, return that list's name and a changed copy of it.

    Any other name comes back with its value.
    """
    names = _names(dotted)
    found: Any = table
    for depth, name in enumerate(names):
        if isinstance(found, list):
            where = ".".join(names[:depth])
            return where, _with(found, names[depth:], value, where, source)
        found = found.get(_key(found, name)) if isinstance(found, dict) else None
    return dotted, value


def _key(table: dict[str, Any], name: str) -> str:
    return as_typed(table, name.lower().replace("_", "-")) if table else name


def _with(old: Any, names: list[str], value: Any, where: str, source: object) -> Any:
    if not names:
        return old | value if isinstance(old, dict) and isinstance(value, dict) else value
    name, *rest = names
    if isinstance(old, list):
        index = _index(old, name, where, source)
        return [*old[:index], _with(old[index], rest, value, f"{where}.{name}", source), *old[index + 1 :]]
    if old is not None and not isinstance(old, dict):
        raise InputError(source, f"`{where}` is one value, so it has no `{name[:40]}`", f"Set `{where}` itself.")
    table = old or {}
    key = key if (key := _key(table, name)) in table else name
    return table | {key: _with(table.get(key), rest, value, f"{where}.{name}", source)}


def _index(items: list[Any], name: str, where: str, source: object) -> int:
    if not items:
        raise InputError(source, f"`{where}` is an empty list", f"Give the whole list, as in {where}=[...].")
    if not _INDEX.fullmatch(name):
        raise InputError(source, f"`{where}` is a list", f"Say which item, counting from 0: `{where}.0.{name[:40]}`.")
    if not 0 <= int(name) < len(items):
        known = "Its only item is 0." if len(items) == 1 else f"Its items are 0 to {len(items) - 1}."
        raise InputError(source, f"`{where}` has no item {name}", known)
    return int(name)
