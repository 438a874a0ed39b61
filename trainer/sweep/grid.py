"""Every combination of the values chosen for some settings."""

import contextlib
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from onboard.support.errors import InputError
from onboard.support.settings import Settings, convert, merged, nested, parse_toml, tidy

MAX_VARIANTS = 10_000
_SOURCE = "--set"


class Variant(NamedTuple):
    changes: Mapping[str, object]  # what tells it from the others, for tables and legends
    settings: Settings
    name: str = ""  # a shorter label

    @property
    def label(self) -> str:
        return self.name or ", ".join(f"{name} = {value}" for name, value in self.changes.items()) or "defaults"


def parse_choices(texts: Sequence[str]) -> dict[str, list[Any]]:
    """Read texts such as `learner.trace=0.9,1`, `engine=mujoco` or `layers=[32],[64,64]`."""
    choices = {}
    for text in texts:
        typed, _, values = text.partition("=")
        name = typed.strip().lower().replace("-", "_")
        if not name or not values.strip(", "):
            raise InputError(_SOURCE, f"{text[:60]!r} is not NAME=VALUES", "Write it like trace=0.9,0.95,1")
        if name in choices:
            raise InputError(_SOURCE, f"`{name}` is given twice", "Give all its values at once, with commas between.")
        if any(mark in values for mark in "[{\"'"):
            choices[name] = parse_toml(f"values = [{values}]", f"{_SOURCE} {name}")["values"]
        else:
            choices[name] = [_plain_value(word.strip()) for word in values.split(",") if word.strip()]
    return choices


def _plain_value(word: str) -> object:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(word)
    return {"true": True, "false": False}.get(word.lower(), word)


def _with_changes(base: Settings, changes: Mapping[str, Any]) -> Settings:
    table = msgspec.to_builtins(base)
    for name, value in changes.items():
        table = merged(table, tidy(nested(name, value), type(base), _SOURCE))
    return convert(table, type(base), _SOURCE)


def variants(
    base: Settings,
    choices: Mapping[str, Sequence[Any]],
    change: Callable[[Any, Mapping[str, Any]], Settings] = _with_changes,
) -> list[Variant]:
    """Apply each combination to `base`, checking them all before anything runs. Dots in a name reach into tables."""
    if (count := math.prod(map(len, choices.values()))) > MAX_VARIANTS:
        raise InputError(_SOURCE, f"makes {count:,} combinations", f"Keep to {MAX_VARIANTS:,} or fewer.")
    distinct: dict[bytes, Variant] = {}
    for values in itertools.product(*choices.values()):
        changes = dict(zip(choices, values, strict=True))
        settings = change(base, changes)
        distinct.setdefault(msgspec.msgpack.encode(settings), Variant(changes, settings))
    return list(distinct.values())
