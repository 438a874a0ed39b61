"""What wheels can do when they must drive and turn the robot at once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

MAX_WHEELS = 4
USUAL_WHEEL_DISTANCE = 0.85
"""Of the robot's radius."""


class Wheel(NamedTuple):
    """The share of its top speed that one wheel needs for each metre a second."""

    per_forward: float = 0.0
    per_left: float = 0.0


class Wheels(NamedTuple):
    """With the defaults, turning takes nothing from driving."""

    first: Wheel = Wheel()
    second: Wheel = Wheel()
    third: Wheel = Wheel()
    fourth: Wheel = Wheel()
    per_turn: float = 0.0


def wheels_at(degrees: Sequence[float], distance: float, speed: float) -> Wheels:
    """Wheels that sit round the centre and push along that circle. Straight ahead, the robot reaches `speed`."""
    angles = [math.radians(angle) for angle in degrees[:MAX_WHEELS]]
    top = speed * max((abs(math.sin(angle)) for angle in angles), default=0.0)
    if top < 1e-6:
        return Wheels()
    # Rounded, so that the last digit of a machine's sine changes no command.
    wheels = [Wheel(round(-math.sin(angle) / top, 6), round(math.cos(angle) / top, 6)) for angle in angles]
    first, second, third, fourth = (wheels * MAX_WHEELS)[:MAX_WHEELS]
    return Wheels(first, second, third, fourth, round(distance / top, 6))


def _load(wheel: Wheel, forward: float, left: float, turning: float) -> float:
    return abs(wheel.per_forward * forward + wheel.per_left * left + turning)


def wheel_load(wheels: Wheels, forward: float, left: float, turn: float) -> float:
    """The share of its top speed that the fastest wheel needs. Over 1, a board slows all wheels by this factor."""
    turning = wheels.per_turn * turn
    most = max(_load(wheels.first, forward, left, turning), _load(wheels.second, forward, left, turning))
    return max(most, max(_load(wheels.third, forward, left, turning), _load(wheels.fourth, forward, left, turning)))
