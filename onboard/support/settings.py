"""TOML that people edit, read into typed settings with bounds."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection
from functools import cache, reduce
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from onboard.support.errors import InputError
from onboard.support.files import read_text

MAX_SETTINGS_BYTES = 1_000_000
MAX_NESTING = 20

SettingsT = TypeVar("SettingsT")
_type_info = cache(inspect.type_info)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of settings. A ValueError from `__post_init__` reaches the user as the cause."""


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path, MAX_SETTINGS_BYTES), path)


def parse_toml(text: str, source: object) -> dict[str, Any]:
    try:
        # tomllib takes time and memory by the square of a dotted key's length.
        table = None if _has_endless_key(text) else tomllib.loads(text)
    except ValueError as error:
        remedy = (
            "Correct that line. In TOML, decimals take a point, text needs quotes, and a Windows path needs 'single "
            "quotes'."
        )
        raise InputError(source, f"is not valid TOML: {error}", remedy) from None
    except RecursionError:
        table = None
    if table is None or _is_deeper(table, MAX_NESTING):
        raise InputError(source, f"is nested over {MAX_NESTING} deep", "Check that it is the right file.")
    return table


def _has_endless_key(text: str) -> bool:
    unquoted = re.sub(r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*""", "", text)
    return any(part.count(".") > 10 * MAX_NESTING for part in re.split(r"[,=\n]", unquoted))


def _is_deeper(value: object, levels: int) -> bool:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(levels == 0 or _is_deeper(child, levels - 1) for child in children)


def convert(table: dict[str, Any], kind: type[SettingsT], source: object, where: str = "") -> SettingsT:
    """Check `table` against `kind`, and name the setting that is wrong. `where` is the table's own name and a dot."""
    try:
        return msgspec.convert(tidy(table, kind, source, where), kind)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", f"`{where}").replace(" - at ", ", at ")
        raise InputError(source, cause, "Correct that setting.") from None


def tidy(table: dict[str, Any], kind: type, source: object, where: str = "") -> dict[str, Any]:
    """Return `table` with keys and choices in their proper letter case, refusing unknown keys."""
    tidied: dict[str, Any] = _tidy(table, _type_info(kind), source, where)
    return tidied


def nested(dotted: str, value: Any) -> dict[str, Any]:
    """Return the table in which a dotted name, such as "robot.speed", has this value."""
    *tables, key = dotted.split(".", MAX_NESTING)
    return reduce(lambda inner, name: {name: inner}, reversed(tables), {key: value})


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Lay `changes` over `base`, table by table."""
    return base | {
        key: merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def unknown_setting(source: object, where: str, typed: str, known: Collection[str]) -> InputError:
    nearest = difflib.get_close_matches(typed[:60].lower(), known, n=1, cutoff=0.5)
    stray = "" if where else " Check that it is the right file."
    remedy = f"Did you mean `{where}{nearest[0]}`?" if nearest else f"The settings here are: {', '.join(known)}.{stray}"
    return InputError(source, f"unknown setting `{where}{typed[:60]}`", remedy)


def _tidy(value: Any, kind: inspect.Type, source: object, where: str) -> Any:
    match kind, value:
        case _, float() if not math.isfinite(value):
            raise InputError(source, f"`{where[:-1]}` is {value}", "Give a finite number.")
        case inspect.Metadata(), _:
            return _tidy(value, kind.type, source, where)
        case inspect.UnionType(), _:
            choices = [c for option in kind.types if isinstance(option, inspect.LiteralType) for c in option.values]
            others = [option for option in kind.types if not isinstance(option, inspect.LiteralType)]
            for option in [*others, inspect.LiteralType(tuple(choices))] if choices else others:
                value = _tidy(value, option, source, where)
        case inspect.LiteralType(), str():
            if value.strip().lower() not in kind.values:
                known = ", ".join(map(str, kind.values))
                raise InputError(source, f"`{where[:-1]}` cannot be {value[:40]!r}", f"Choose from: {known}.")
            return value.strip().lower()
        case inspect.StructType(), dict():
            return _tidy_table(value, kind, source, where)
        case inspect.DictType(), dict():
            return {key: _tidy(item, kind.value_type, source, f"{where}{key}.") for key, item in value.items()}
        case inspect.ListType() | inspect.VarTupleType(), list() if len(value) <= (kind.max_length or len(value)):
            return [_tidy(item, kind.item_type, source, where) for item in value]
        case inspect.TupleType(), list() if len(value) == len(kind.item_types):
            return [_tidy(item, part, source, where) for item, part in zip(value, kind.item_types, strict=True)]
    return value


def _tidy_table(table: dict[str, Any], kind: inspect.StructType, source: object, where: str) -> dict[str, Any]:
    fields = {field.encode_name: field.type for field in kind.fields}
    tidied = {}
    for typed, value in table.items():
        key = str(typed).strip().lower().replace("-", "_")
        if key not in fields:
            raise unknown_setting(source, where, str(typed), fields)
        if key in tidied:
            raise InputError(source, f"`{where}{key}` is given twice", "Remove one of them.")
        tidied[key] = _tidy(value, fields[key], source, f"{where}{key}.")
    return tidied
