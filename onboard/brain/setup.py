"""What a robot knows of itself and the field before it plays."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.structs import asdict

from onboard.brain.wheels import USUAL_WHEEL_DISTANCE, Wheels, wheels_at
from onboard.field import FIELDS, Field
from onboard.support.settings import merged

_NO_AREA = 1000.0
_MOST = 1000.0
"""No scenario allows a larger number."""


class Setup(NamedTuple):
    """Metres, seconds and radians. The defaults are a junior robot's, and `setup_of` adds the field."""

    number: int = 0
    """0 or 1. In a drill they are the passer and the shooter."""
    speed: float = 1.0
    turn_rate: float = 3.0
    acceleration: float = 1000.0
    lag: float = 0.12
    """How long the wheels take to follow a command."""
    delay: float = 2 / 30
    """From light to the wheels' first response."""
    radius: float = 0.09
    sideways: bool = True
    line_sensor_radius: float = 0.06
    kick_speed: float = 3.0
    """The ball's speed at full power. Zero is no kicker."""
    catch_speed: float = 2.2
    """The fastest ball that the dribbler catches. Zero is no dribbler."""
    grip: float = 1000.0
    """The acceleration, sideways or backward, at which the dribbler usually loses the ball."""
    ball_radius: float = 0.021
    ball_drag: float = 0.6
    wall_bounce: float = 0.6
    pass_distance: float = 0.3
    pass_time: float = 3.0
    length: float = 0.0
    width: float = 0.0
    margin: float = 0.0
    """From the white line to the wall."""
    line_width: float = 0.0
    goal_width: float = 0.0
    goal_x: float = 0.0
    """From the centre spot to a goal's back wall."""
    area_x: float = _NO_AREA
    """From the centre spot to the front of a penalty area."""
    area_y: float = 0.0
    """Half of its width."""
    area_corner: float = 0.0
    infrared: bool = False
    """Whether the ball is found by infrared sensors, which give a good bearing and a poor range."""
    wheels: Wheels = Wheels()
    robots: int = 2
    """How many the team has."""

    def on(self, field: Field) -> "Setup":
        has_area = field.area_length and field.area_width
        sizes: dict[str, Any] = {name: float(size) for name, size in asdict(field).items() if name in self._fields}
        return self._replace(
            **sizes,
            goal_x=field.goal_x,
            area_x=field.length / 2 - field.area_length if has_area else _NO_AREA,
            area_y=field.area_width / 2,
        )


_SETTINGS = {
    **{name: ("robot", name) for name in ("speed", "turn_rate", "acceleration", "lag", "radius", "line_sensor_radius")},
    **{name: ("attempt", name) for name in ("pass_distance", "pass_time")},
    **{name: ("dribbler", name) for name in ("catch_speed", "grip")},
    "kick_speed": ("kicker", "speed"),
    "ball_radius": ("ball", "radius"),
    "ball_drag": ("ball", "drag"),
    "wall_bounce": ("ball", "wall_bounce"),
    "delay": ("errors", "delay_ticks"),
}


def setup_of(scenario: Mapping[str, Any], number: int = 0) -> Setup:
    """Read a scenario's table, as a policy file stores it. What it does not say keeps the default."""
    scenario = _for_robot(scenario, number)
    known: dict[str, Any] = {
        name: value for name, place in _SETTINGS.items() if (value := _number(scenario, *place)) is not None
    }
    if "delay" in known:
        known["delay"] /= 30
    sizes = {name: _number(scenario, "field", name) for name in Field.__struct_fields__ if name != "fouls"}
    given: dict[str, Any] = {name: size for name, size in sizes.items() if size is not None}
    whole = all(given.get(name) for name in ("length", "width", "goal_width", "goal_depth"))
    sideways, infrared = _value(scenario, "robot", "drive") != "differential", _value(scenario, "ball", "infrared")
    known["robots"] = 1 if _value(scenario, "match", "home_robots") == 1 else 2
    setup = Setup(number, sideways=sideways, infrared=infrared is True, **known)
    return setup._replace(wheels=_wheels(scenario, setup)).on(Field(**given) if whole else FIELDS["junior"])


def is_possible(setup: Setup) -> bool:
    """Whether the brain can reckon with these numbers, without overflow or a division by zero."""
    in_bounds = all(number <= _MOST for number in setup if isinstance(number, float))
    return in_bounds and 0 < setup.ball_radius < setup.width / 2


def _for_robot(scenario: Mapping[str, Any], number: int) -> Mapping[str, Any]:
    second = scenario.get("second")
    return merged(dict(scenario), second) if number and isinstance(second, dict) else scenario


def _wheels(scenario: Mapping[str, Any], setup: Setup) -> Wheels:
    degrees = _value(scenario, "robot", "wheels_deg")
    if not isinstance(degrees, list | tuple) or not all(isinstance(a, int | float) and abs(a) <= 360 for a in degrees):
        return Wheels()
    distance = _number(scenario, "robot", "wheel_distance") or USUAL_WHEEL_DISTANCE * setup.radius
    return wheels_at(degrees, min(distance, setup.radius), setup.speed)


def _value(scenario: Mapping[str, Any], table: str, key: str) -> Any:
    settings = scenario.get(table)
    return settings.get(key) if isinstance(settings, dict) else None


def _number(scenario: Mapping[str, Any], table: str, key: str) -> float | None:
    """A span, such as [least, most], counts as its middle."""
    value = _value(scenario, table, key)
    values: list[Any] = list(value) if isinstance(value, list | tuple) else [value]
    usable = values and all(isinstance(item, int | float) and 0 <= item < math.inf for item in values)
    return sum(values) / len(values) if usable else None
