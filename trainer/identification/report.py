"""Findings as a table, as JSON, and as a scenario file."""

import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from onboard.support.errors import InputError
from onboard.support.settings import merged
from trainer.identification.findings import Estimate, Finding
from trainer.scenarios import BUILT_IN, as_table, scenario_from
from trainer.scenarios.schema import AnyScenario, Parts

Findings = Mapping[str, Finding]
_LONGEST_FILE = 10_000
_TICKS_A_SECOND, _MOST_DELAY_TICKS = 30, 15
_MOST_SPREAD = 0.9
_GAINS = ("drove ÷ told", "turned ÷ told")
_SOURCES = {"errors.delay_ticks": "delay", "errors.range_bias": "seen range ÷ true"}
_NOTABLE = 0.07


def _rounded(number: float) -> float:
    return round(float(f"{number:.3g}"), 3)


def _told(findings: Findings) -> dict[str, Estimate]:
    return {name: finding.estimate for name, finding in findings.items() if finding.estimate}


def changes_of(findings: Findings, base: AnyScenario) -> dict[str, Any]:
    """By dotted name. One robot on one day cannot show that a spread is narrower, so those are only ever widened."""
    told = _told(findings)
    changes: dict[str, Any] = {name: _rounded(found.value) for name, found in told.items() if "." in name}
    changes["camera.fps"] = round(changes["camera.fps"])
    off_by = {name: abs(found.value - 1) for name, found in told.items()}
    changes.pop("errors.kick", None)
    spreads = {
        # The camera's noise makes kicks seem to differ more than they do, so only the interval's low end counts.
        "kick": told["errors.kick"].low if "errors.kick" in told else 0,
        "speed": max(off_by.get(name, 0) for name in _GAINS),
        "range_bias": off_by.get("seen range ÷ true", 0),
    }
    for name, spread in spreads.items():
        if spread > getattr(base.errors, name):
            changes[f"errors.{name}"] = _rounded(min(spread, _MOST_SPREAD))
    if grip := told.get("dribbler.grip"):
        changes["dribbler.grip"] = [_rounded(grip.low), _rounded(grip.high)]
    if delay := told.get("delay"):
        twice, (least, most) = round(2 * delay.value * _TICKS_A_SECOND), base.errors.delay_ticks
        least = max(twice // 2 - (most - least) // 2, twice - _MOST_DELAY_TICKS, 0)
        changes["errors.delay_ticks"] = [least, twice - least]
    return changes


def _interval(finding: Finding) -> str:
    assert finding.estimate
    return f"{_rounded(finding.estimate.low):g} to {_rounded(finding.estimate.high):g} {finding.unit}".strip()


def check_destination(path: Path) -> None:
    if path.suffix.lower() != ".toml":
        raise InputError(path, "is not the name of a scenario", "End it in .toml.")
    if path.is_file():
        with path.open(encoding="utf-8", errors="replace") as file:
            heading, _, settings = file.read(_LONGEST_FILE).partition("\n")
        if heading != _heading(settings):
            cause = "exists, and was not written by `trainer identify` or has been edited since"
            raise InputError(path, cause, "Choose another name, or delete it.")


def _heading(settings: str) -> str:
    """The checksum shows whether a person has edited the file."""
    stamp = zlib.crc32(settings.encode())
    return f"# Written by `trainer identify` (checksum {stamp:08x}). Each comment gives a 95% interval."


def scenario_text(findings: Findings, base: AnyScenario, base_name: str, path: Path, robot: int = 0) -> str:
    """Robot 1's own parts go under [second]."""
    document = tomlkit.document().add(tomlkit.nl())
    document["base"] = base_name if base_name.lower() in BUILT_IN else _seen_from(path, Path(base_name))
    for name, value in changes_of(findings, base.for_robot(robot)).items():
        (table, key), item = name.split("."), tomlkit.item(value)
        if source := findings.get(_SOURCES.get(name, name)):
            item.comment(("" if source.name == name else f"{source.name}: ") + _interval(source))
        own = robot and table in Parts.__struct_fields__
        tables = document.setdefault("second", tomlkit.table(is_super_table=True)) if own else document
        tables.setdefault(table, tomlkit.table())[key] = item
    # A number that no scenario may have is refused here, and not by the next command.
    changes = {name: table for name, table in document.unwrap().items() if name != "base"}
    scenario_from(merged(as_table(base), changes), "The measured scenario")
    return f"{_heading(settings := tomlkit.dumps(document))}\n{settings}"


def _seen_from(path: Path, base: Path) -> str:
    same_drive = base.resolve().drive == path.resolve().drive
    return Path(os.path.relpath(base.resolve(), path.resolve().parent) if same_drive else base.resolve()).as_posix()


def table(findings: Findings, base: AnyScenario) -> str:
    settings, rows = as_table(base), [f"{'':25}{'found':>7}   {'95% interval':24}{'base':>7}"]
    for name, finding in findings.items():
        if finding.estimate:
            group, _, key = name.partition(".")
            before = f"{settings[group][key]}" if key else ""
            rows.append(f"{name:25}{_rounded(finding.estimate.value):7g}   {_interval(finding):24}{before:>7}".rstrip())
    untold = [f"  {name}: {found.note}." for name, found in findings.items() if not found.estimate and "." in name]
    if "delay" not in _told(findings):
        untold.append(f"  errors.delay_ticks: {findings['delay'].note}.")
    rows += ["", "The logs cannot tell these, so they keep the base's values:", *untold] if untold else []
    return "\n".join([*rows, *(["", *advice] if (advice := list(_advice(findings))) else [])])


def _advice(findings: Findings) -> Iterator[str]:
    told = _told(findings)
    for name in ("robot.speed", "robot.turn_rate", "robot.acceleration"):
        if name in told and findings[name].note:
            yield f"{name} is {findings[name].note}."
    remedies = dict.fromkeys(_GAINS, "Correct the wheel sizes and speeds in the board's sketch, and measure again.")
    for name, remedy in (remedies | {"seen range ÷ true": "Calibrate the range again."}).items():
        if name in told and abs(told[name].value - 1) > max(_NOTABLE, told[name].half_width):
            yield f"{name} should be 1, but is {told[name].value:.2f}. {remedy}"


def fields(findings: Findings, base: AnyScenario) -> dict[str, Any]:
    return {
        "found": {name: found._asdict() | {"unit": findings[name].unit} for name, found in _told(findings).items()},
        "not_found": {name: finding.note for name, finding in findings.items() if not finding.estimate},
        "changes": changes_of(findings, base),
    }
