"""Scenarios are data: a built-in TOML file, or a user's file that changes one."""

import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from onboard.brain.policy import AnyPolicy
from onboard.field import FIELDS
from onboard.support.errors import InputError
from onboard.support.settings import convert, merged, nested, parse_toml, read_toml, tidy, unknown_setting
from trainer.methods import METHODS
from trainer.scenarios.automatic import ScenarioT, robots_of, with_choices, without_choices
from trainer.scenarios.checks import problems, useless_dribblers
from trainer.scenarios.lists import names_item, whole_list
from trainer.scenarios.migration import migrated
from trainer.scenarios.schema import AnyScenario, MatchScenario, Parts, Scenario, World

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
_MAX_BASES = 8
_ACTION_LISTS = ("actions", "second_actions")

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
    return _checked(_drill_or_match(table, source), source)


def _drill_or_match(table: dict[str, Any], source: object) -> AnyScenario:
    return _built(table, MatchScenario, source) if "match" in table else _built(table, Scenario, source)


def _built(table: dict[str, Any], kind: type[ScenarioT], source: object) -> ScenarioT:
    scenario = convert(with_choices(table, source), kind, source)
    robots_of(scenario, source)
    return scenario


def _checked(scenario: ScenarioT, source: object, accepted: AnyScenario | None = None) -> ScenarioT:
    known = list(useless_dribblers(accepted)) if accepted else []
    for problem in problems(scenario):
        if problem not in known:
            raise InputError(source, *problem)
    return scenario


def scenario_of(policy: AnyPolicy, source: object = "policy") -> AnyScenario:
    """Return the scenario that a policy was trained in."""
    if not policy.scenario:
        raise InputError(source, "does not say which scenario it was trained in", "Give one with --scenario.")
    scenario = _drill_or_match(migrated(policy.scenario), source)
    return _checked(scenario, source, accepted=scenario)


def changed(scenario: ScenarioT, changes: Mapping[str, Any]) -> ScenarioT:
    """What was chosen automatically is chosen again. Items of lists change last, so they may be of a chosen list."""
    if not changes:
        return scenario
    kind, source = type(scenario), scenario.name
    table, items = without_choices(as_table(scenario)), {name: changes[name] for name in changes if names_item(name)}
    for dotted, value in changes.items():
        if dotted not in items:
            change = _tidied(nested(*whole_list(table, dotted, value, source)), kind, source)
            table = _laid_over(table, change, source)
    for dotted, value in items.items():
        whole = as_table(_built(table, kind, source))
        if "second" in whole:  # A list that robot 1 shares with robot 0 is not yet under [second].
            whole["second"] = merged({part: whole[part] for part in Parts.__struct_fields__}, whole["second"])
        change = _tidied(nested(*whole_list(whole, dotted, value, source)), kind, source)
        if change.keys() & _ACTION_LISTS:
            change = {name: whole[name] for name in _ACTION_LISTS} | change
        table = merged(table, change)
    return _checked(_built(table, kind, source), source, accepted=scenario)


def _laid_over(base: dict[str, Any], table: dict[str, Any], source: object) -> dict[str, Any]:
    """Turning `automatic` on lets go of the base's actions and state. Turning it off keeps what the base chose."""
    if table.get("automatic") is False:
        base = {key: value for key, value in with_choices(base, source).items() if key != "chosen"}
    if table.get("automatic") is True and not base.get("automatic"):
        base = {key: value for key, value in base.items() if key not in (*_ACTION_LISTS, "state")}
    if "actions" in table:
        base = {key: value for key, value in base.items() if key not in _ACTION_LISTS}
    return merged(base, table)


def as_table(scenario: World) -> dict[str, Any]:
    table: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(scenario))
    return table


def parse_changes(assignments: Iterable[str], option: str = "--set") -> dict[str, Any]:
    """Read `--set` options. A value is TOML, or a bare word."""
    changes = {}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not (name and equals):
            raise InputError(option, f"{assignment!r} is not NAME=VALUE", f"For example: {option} robot.speed=0.8")
        literal = text.lower() if text.lower() in ("true", "false") else text
        is_word = text[:1].isalpha() and literal not in ("true", "false")
        changes[name] = text if is_word else parse_toml(f"value = {literal}", f"{option} {name}")["value"]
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
    if not bases and not ("field" in table and table.keys() & {"state", "automatic", "match"}):
        raise InputError(path, "has no `base`, and is not a whole scenario", 'Put this first: base = "junior"')
    return _laid_over(base, table, path)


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
    for parts in (table, table.get("second")):
        robot = parts.get("robot") if isinstance(parts, dict) else None
        if isinstance(robot, dict) and isinstance(drive := robot.get("drive"), str):
            robot["drive"] = drive.strip().lower()
    table.pop("chosen", None)  # Whatever a file or a change writes is the team's own.
    if isinstance(learners := table.get("learners"), dict):
        table["learners"] = {name.lower().replace("_", "-"): settings for name, settings in learners.items()}
        for name in table["learners"].keys() - METHODS:
            raise unknown_setting(source, "learners.", name, METHODS)
    return table
