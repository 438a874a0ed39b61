"""`trainer init`."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from onboard.support.cli import PATH, say
from onboard.support.errors import InputError
from onboard.support.files import write_bytes
from onboard.support.shell import quoted

_BASES = ("junior", "junior-open", "junior-match", "entry-match", "midsize")
_WITHOUT = {"dribbler": "dribbler.catch_speed", "kicker": "kicker.speed", "radio": "radio.rate"}
_SIDE_WHEELS = [90, 270]
_EXAMPLES = """\b
Examples:
  trainer init ours.toml --base junior-match --without dribbler --wheels 45,135,225,315 --speed 2
  trainer init ours.toml --base junior-match --second-without kicker --second robot.speed=1
  trainer init ours.toml --show
  trainer init --strategy ours.py"""


def _choice(*names: str) -> "click.Choice[str]":
    return click.Choice(names, case_sensitive=False)


@click.command(epilog=_EXAMPLES)
@click.argument("path", metavar="[FILE]", type=PATH, required=False)
@click.option("--base", type=_choice(*_BASES), default="junior", show_default=True, help="The scenario to start from.")
@click.option("--without", type=_choice(*_WITHOUT), multiple=True, help="A part that your robots do not have.")
@click.option("--kick-powers", type=click.IntRange(0, 100), metavar="N", help="How many strengths of kick. 0 is any.")
@click.option("--drive", type=_choice("omni", "differential"), help="A differential drive cannot move sideways.")
@click.option("--wheels", metavar="A,B,C,D", help="Where each wheel sits, in degrees anticlockwise from the front.")
@click.option("--speed", type=float, metavar="M/S", help="The top speed.")
@click.option("--infrared-ball", is_flag=True, help="Infrared sensors find the ball, and not the camera.")
@click.option("--one-robot", is_flag=True, help="Each team is one robot.")
@click.option("--second-without", type=_choice("dribbler", "kicker"), multiple=True, help="Only robot 1 lacks this.")
@click.option("--second", multiple=True, metavar="NAME=VALUE", help="How robot 1 differs, as robot.speed=1.")
@click.option("--full", is_flag=True, help="Write out every setting, not just the robot's.")
@click.option("--show", is_flag=True, help="Write nothing. Show what the trainer chooses for the robot in FILE.")
@click.option("--strategy", is_flag=True, help="Write a striker and a keeper in Python, not a scenario.")
def command(path: Path | None, base: str, full: bool, show: bool, strategy: bool, **parts: Any) -> None:
    """Write a short scenario that describes your robot, or a strategy to change.

    The actions, the state and the guard follow from the robot's parts and numbers. This shows what they are.
    """
    path = path or Path("strategy.py" if strategy else "scenario.toml")
    if strategy or path.suffix.lower() == ".py":
        _refuse_options(path, "is a strategy", "strategy")
        _write(path, _strategy(path))
        say(f"Wrote {path}. Read it, change it, then: trainer play {quoted(path)} chasers")
        return
    from trainer.scenarios import load_scenario
    from trainer.scenarios.summary import summary

    if show:
        _refuse_options(path, "is only read with --show", "show")
    else:
        _write(path, _scenario(path, base, full, parts))
    click.echo(summary(load_scenario(path)))
    if not show:
        say(f"\nWrote {path}. Measure your robot, edit the numbers, then: trainer fit {quoted(path)}")


def _refuse_options(path: Path, cause: str, allowed: str) -> None:
    context = click.get_current_context()
    for name in context.params.keys() - {"path", allowed}:
        if context.get_parameter_source(name) != ParameterSource.DEFAULT:
            option = f"--{name.replace('_', '-')}"
            raise InputError(path, f"{cause}, and {option} is for new scenarios", "Leave it out.")


def _write(path: Path, text: str) -> None:
    if path.exists():
        raise InputError(path, "already exists", "Choose another name, or remove it first.")
    write_bytes(path, text.encode())


def _strategy(path: Path) -> str:
    if path.suffix.lower() != ".py":
        raise InputError(
            path, "does not end in .py, so no command would run it", "Try: trainer init --strategy ours.py"
        )
    return files("onboard.players").joinpath("starter.py").read_text(encoding="utf-8")


def _scenario(path: Path, base: str, full: bool, parts: dict[str, Any]) -> str:
    import tomlkit

    from trainer.scenarios import BUILT_IN, MatchScenario, Scenario, as_table, changed, load_scenario, parse_changes
    from trainer.scenarios.template import PARKED_KEEPER, starter

    if (name := str(path).lower()) in BUILT_IN:
        cause = "names a built-in scenario, which `trainer fit` would read instead of your file"
        raise InputError(path, cause, f"Try: trainer init ours.toml --base {name if name in _BASES else base}")
    scenario = load_scenario(base)
    second = {_WITHOUT[part]: 0 for part in parts["second_without"]} | parse_changes(parts["second"], "--second")
    changes = _changes(parts, isinstance(scenario, MatchScenario)) | {f"second.{n}": v for n, v in second.items()}
    other_robot = bool(second or parts["drive"] not in (None, scenario.robot.drive) or "kicker" in parts["without"])
    if other_robot and isinstance(scenario, Scenario):
        changes["automatic"] = True
    try:
        scenario = changed(scenario, changes)
    except InputError as error:
        raise InputError(path, f"was not written: {error.cause}", error.remedy) from None
    if second and scenario.team_size == 1:
        remedy = "Leave out --second and --second-without."
        raise InputError(path, "was not written: a team of one robot has no second robot", remedy)
    if isinstance(scenario, Scenario) and scenario.opponents and not scenario.for_robot(1).kicker.speed:
        scenario = changed(scenario, {"opponents.0.follow": 0})
        say(f"The shooter has no kicker. {PARKED_KEEPER}")
    if not full:
        return starter(base, scenario)
    return tomlkit.dumps({key: v for key, v in as_table(scenario).items() if key != "chosen"} | {"name": path.stem})


def _changes(parts: dict[str, Any], is_match: bool) -> dict[str, Any]:
    if "kicker" in parts["without"] and parts["kick_powers"] is not None:
        raise InputError("--kick-powers", "does not go with --without kicker", "Leave one of them out.")
    side_wheels = _SIDE_WHEELS if parts["drive"] == "differential" else None
    given = {
        "kicker.powers": parts["kick_powers"],
        "robot.drive": parts["drive"],
        "robot.wheels_deg": side_wheels if parts["wheels"] is None else _angles(parts["wheels"]),
        "robot.speed": parts["speed"],
        "ball.infrared": parts["infrared_ball"] or None,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    if parts["one_robot"]:
        changes |= (
            {"match.home_robots": 1, "match.away_robots": 1, "radio.rate": 0} if is_match else {"training.alone": 1}
        )
    return changes | {_WITHOUT[part]: 0 for part in parts["without"]}


def _angles(text: str) -> list[float]:
    try:
        return [float(angle) for angle in re.findall(r"[^][\s,;°]+", text)]
    except ValueError:
        raise InputError("--wheels", f"cannot be {text[:40]!r}", "Give degrees, as in 45,135,225,315.") from None
