"""Scenarios are data: a built-in TOML file, or a user's file that changes one."""

import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from onboard.brain.policy import AnyPolicy
from onboard.field import FIELDS
from onboard.support.errors import InputError
from onboard.support.settings import convert, merged, nested, parse_toml, read_toml, tidy, unknown_setting
from trainer.methods import METHODS
from trainer.scenarios.checks import problems
from trainer.scenarios.lists import whole_list
from trainer.scenarios.migration import migrated
from trainer.scenarios.schema import AnyScenario, MatchScenario, Parts, Scenario, World

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
_MAX_BASES = 8
ScenarioT = TypeVar("ScenarioT", bound=AnyScenario)

__all__ = [
    "BUILT_IN",
    "AnyScenario",
    "MatchScenario",
    "Scenario",
    "as_drill",
    "as_match",
    "as_table",
    "changed",
    "load_drill",
    "load_scenario",
    "parse_changes",
    "scenario_from",
    "scenario_of",
]


def load_scenario(name: str | Path, changes: Mapping[str, Any] | None = None) -> AnyScenario:
    """Load a built-in name or a TOML file. `changes` maps dotted names, such as "robot.speed", to values."""
    scenario = scenario_from(_read(str(name), Path(), _MAX_BASES), name)
    return changed(scenario, changes) if changes else scenario


def load_drill(name: str | Path, changes: Mapping[str, Any] | None = None) -> Scenario:
    return as_drill(load_scenario(name, changes))


def as_drill(scenario: AnyScenario) -> Scenario:
    if not isinstance(scenario, Scenario):
        raise InputError(scenario.name, "is a match, and this needs a drill", "Matches are for `trainer play`.")
    return scenario


def as_match(scenario: AnyScenario) -> MatchScenario:
    if not isinstance(scenario, MatchScenario):
        raise InputError(scenario.name, "is a drill, and this needs a match", "Try junior-match, or `trainer eval`.")
    return scenario


def scenario_from(table: dict[str, Any], source: object) -> AnyScenario:
    return _checked(
        convert(table, MatchScenario, source) if "match" in table else convert(table, Scenario, source), source
    )


def _checked(scenario: ScenarioT, source: object) -> ScenarioT:
    scenario = replace(scenario, robot=replace(scenario.robot, drive=scenario.robot.drive.strip().lower()))
    for cause, remedy in problems(scenario):
        raise InputError(source, cause, remedy)
    return scenario


def scenario_of(policy: AnyPolicy, source: object = "policy") -> AnyScenario:
    """Return the scenario that a policy was trained in."""
    if not policy.scenario:
        raise InputError(source, "does not say which scenario it was trained in", "Give one with --scenario.")
    return scenario_from(migrated(policy.scenario), source)


def changed(scenario: ScenarioT, changes: Mapping[str, Any]) -> ScenarioT:
    table = as_table(scenario)
    for dotted, value in changes.items():
        change = nested(*whole_list(table, dotted, value, scenario.name))
        table = merged(table, _tidied(change, type(scenario), scenario.name))
    return _checked(convert(table, type(scenario), scenario.name), scenario.name)


def as_table(scenario: World) -> dict[str, Any]:
    table: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(scenario))
    return table


def parse_changes(assignments: Iterable[str]) -> dict[str, Any]:
    """Read `--set` options. A value is TOML, or a bare word."""
    changes = {}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not (name and equals):
            raise InputError("--set", f"{assignment!r} is not NAME=VALUE", "For example: --set robot.speed=0.8")
        literal = text.lower() if text.lower() in ("true", "false") else text
        is_word = text[:1].isalpha() and literal not in ("true", "false")
        changes[name] = text if is_word else parse_toml(f"value = {literal}", f"--set {name}")["value"]
    return changes


def _read(name: str, folder: Path, bases_left: int) -> dict[str, Any]:
    path = BUILT_IN.get(name.lower()) or folder / name
    if not path.suffix and not path.is_file():
        nearest = difflib.get_close_matches(name.lower(), BUILT_IN, n=1)
        remedy = f"Did you mean {nearest[0]}?" if nearest else f"Give a TOML file or one of: {', '.join(BUILT_IN)}."
        raise InputError(name, "is neither a built-in scenario nor a file", remedy)
    table = read_toml(path)
    bases = [table.pop(key) for key in list(table) if key.lower() == "base"]
    base = _read_base(path, bases, bases_left) if bases else {}
    kind = MatchScenario if "match" in map(str.lower, (*base, *table)) else Scenario
    if kind is MatchScenario and "match" not in base:  # A drill lends a match its field and its robot.
        base = {key: base[key] for key in World.__struct_fields__ if key in base.keys() - {"guard", "learners"}}
    table = {"name": path.stem} | _tidied(table, kind, path)
    if not bases and not ("field" in table and table.keys() & {"state", "match"}):
        raise InputError(path, "has no `base`, and is not a whole scenario", 'Put this first: base = "junior"')
    return merged(base, table)


def _read_base(path: Path, bases: list[Any], bases_left: int) -> dict[str, Any]:
    if len(bases) > 1 or not isinstance(bases[0], str) or not bases_left:
        raise InputError(path, "`base` must name one other scenario, and not in a loop", 'Try: base = "junior"')
    try:
        return _read(bases[0], path.parent, bases_left - 1)
    except InputError as error:
        if bases[0].lower() in BUILT_IN or (path.parent / bases[0]).is_file():
            raise
        raise InputError(path, f"`base` is {bases[0][:60]!r}, which {error.cause}", error.remedy) from None


def _tidied(table: dict[str, Any], kind: type[World], source: object) -> dict[str, Any]:
    table = tidy(migrated(table), kind, source)
    if isinstance(name := table.get("field"), str):
        if name.strip().lower() not in FIELDS:
            raise InputError(source, f"`field` cannot be {name[:40]!r}", f"Give its sizes, or: {', '.join(FIELDS)}.")
        table["field"] = msgspec.to_builtins(FIELDS[name.strip().lower()])
    if isinstance(second := table.get("second"), dict):
        table["second"] = tidy(second, Parts, source, "second.")
    if isinstance(learners := table.get("learners"), dict):
        table["learners"] = {name.lower().replace("_", "-"): settings for name, settings in learners.items()}
        for name in table["learners"].keys() - METHODS:
            raise unknown_setting(source, "learners.", name, METHODS)
    return table
