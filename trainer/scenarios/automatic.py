"""What an automatic drill chooses for itself: its actions, its state's edges and its guard's margins.

The numbers here suit the junior robot on the junior field, and are scaled to any other.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from onboard.brain.guard import GuardMargins
from onboard.field import FIELDS
from onboard.support.settings import convert, merged
from trainer.drives import DRIVES
from trainer.scenarios.actions import JUNIOR_RADIUS, actions_for
from trainer.scenarios.schema import AnyScenario, Scenario

Table = dict[str, Any]
ScenarioT = TypeVar("ScenarioT", bound=AnyScenario)

_JUNIOR_FIELD, _JUNIOR_GUARD = FIELDS["junior"], GuardMargins()
_DAMPING = 0.47
"""The guard's `braking` times the time that a command takes to act. Any more, and the robot overshoots a limit."""
_BRAKING_SHARE = 0.8
"""Of its acceleration."""
_UNCHOSEN = {"actions": [{"name": "a"}, {"name": "b"}], "state": {"ball": {}, "goal": {}, "mate": {}}}


class _Edges(NamedTuple):
    """Bearings in degrees, and ranges in metres. The ball's ranges count from where it touches the robot."""

    ball: tuple[Sequence[float], Sequence[float]]
    goal: tuple[Sequence[float], Sequence[float]]
    mate: tuple[Sequence[float], Sequence[float]]
    opening: Sequence[float]


_WITH_DRIBBLER = _Edges(
    ((-90, -35, -12, 12, 35, 90), (0.07, 0.19, 0.39, 0.69)),
    ((-135, -90, -50, -20, 0, 20, 50, 90, 135), (0.7, 1.0, 1.3)),
    ((-135, -80, -40, -12, -3, 3, 12, 40, 80, 135), (0.45, 0.8)),
    (-180, -20, -7, -2, 2, 7, 20),
)
# A shooter with no dribbler must judge the opening before it reaches the ball, so all else is coarser.
_WITHOUT_DRIBBLER = _Edges(
    ((-60, -15, 15, 60), (0.09, 0.24, 0.49)),
    ((-90, -20, 0, 20, 90), (0.7, 1.0)),
    ((-90, -12, 12, 90), (0.45,)),
    (-180, -7, 0, 7),
)
_INFRARED_GAPS = (0.11, 0.45)
_OPENING_WIDTHS = (11, 14, 17, 22)


def robots_of(scenario: ScenarioT, source: object) -> list[ScenarioT]:
    """The scenario as each robot has it. A mistake under [second] is reported as the source's."""
    named: Any = replace(scenario, name=str(source))
    return [named.for_robot(number) for number in range(2)]


def with_choices(table: Table, source: object) -> Table:
    """Fill in what an automatic drill's table leaves out, and list that under `chosen`."""
    if table.get("automatic") is not True:
        return table
    scenario = convert(table | _UNCHOSEN | {"second_actions": []}, Scenario, source)
    robots = robots_of(scenario, source)
    choices: Table = {"state": _state(scenario, robots), "guard": _guard(robots)}
    if "actions" not in table and all(own.robot.drive in DRIVES for own in robots):
        choices["actions"], choices["second_actions"] = msgspec.json.decode(msgspec.json.encode(actions_for(scenario)))
    written = set(dotted_names(table))
    chosen = {*scenario.chosen, *(name for name in dotted_names(choices) if name not in written)}
    return merged({"actions": _UNCHOSEN["actions"]} | choices, table) | {"chosen": sorted(chosen)}


def without_choices(table: Table) -> Table:
    """Take out again what `with_choices` filled in."""

    def written(part: Table, prefix: str) -> Table:
        kept = {key: value for key, value in part.items() if prefix + key not in ("chosen", *table.get("chosen", ()))}
        return {key: written(v, f"{prefix}{key}.") if isinstance(v, dict) else v for key, v in kept.items()}

    return written(table, "")


def dotted_names(table: Table, prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        yield from dotted_names(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


def _scaled(edges: Sequence[float], factor: float, start: float = 0.0, most: float = 25.0) -> list[float]:
    return sorted({min(max(round(start + edge * factor, 2), 0.01), most) for edge in edges})


def _haste(robots: list[Scenario]) -> float:
    """How much more room the faster robot needs than a junior robot at 1 m/s, for its size."""
    return math.sqrt(max(1, *(own.robot.speed * JUNIOR_RADIUS / own.robot.radius for own in robots)))


def _state(scenario: Scenario, robots: list[Scenario]) -> Table:
    field, contact = scenario.field, scenario.robot.radius + scenario.ball.radius
    size, length = scenario.robot.radius / JUNIOR_RADIUS, field.length / _JUNIOR_FIELD.length
    goal_angle = field.goal_width / _JUNIOR_FIELD.goal_width / length
    dribbles = robots[1].dribbler.catch_speed > 0
    edges = _WITH_DRIBBLER if dribbles else _WITHOUT_DRIBBLER
    (ball_bearings, gaps), (goal_bearings, goal_ranges), (mate_bearings, mate_ranges), opening_bearings = edges
    nearest, *others = _INFRARED_GAPS if scenario.ball.infrared else gaps
    ball_ranges = _scaled([nearest], size, contact) + _scaled(others, size * _haste(robots), contact)
    mate = {"bearings_deg": mate_bearings, "ranges_m": _scaled(mate_ranges, length)}
    return {
        "ball": {"bearings_deg": ball_bearings, "ranges_m": sorted(set(ball_ranges))},
        "goal": {"bearings_deg": goal_bearings, "ranges_m": _scaled(goal_ranges, length)},
        "mate": {name: [] for name in mate} if scenario.team_size == 1 else mate,
        "opening": {"bearings_deg": opening_bearings, "widths_deg": _scaled(_OPENING_WIDTHS, goal_angle, most=180)},
        "held": dribbles,
        "stall_s": 0.7,
    }


def _guard(robots: list[Scenario]) -> Table:
    size, usual = robots[0].robot.radius / JUNIOR_RADIUS, _JUNIOR_GUARD
    rates = [usual.braking]
    for setup in (own.setup() for own in robots):
        rates += [_DAMPING / (setup.lag + setup.delay + 1e-9), _BRAKING_SHARE * setup.acceleration / setup.speed]
    margins = {"wall": usual.wall, "area": usual.area, "keeper": usual.keeper, "mate": usual.mate * _haste(robots)}
    margins = {name: min(round(margin * size, 2), 25) for name, margin in margins.items()}
    return margins | {"braking": max(round(min(rates), 1), 0.1)}
