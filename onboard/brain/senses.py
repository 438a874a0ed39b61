"""From what camera and board report to the brain's integers."""

import math
from collections.abc import Sequence

import numpy as np

from firmware_protocol.messages import Status
from onboard.brain.signals import FAR, NO_LINE, NO_READING, Polar, Robots, Senses
from onboard.vision.sightings import Scene, Sighting


def senses_from(scene: Scene, attack: str, held: bool, line: int | None) -> Senses:
    """`attack` is "yellow" or "blue", and `line` the board's line bearing in milliradians."""
    goal, own_goal = {"yellow": (scene.yellow, scene.blue), "blue": (scene.blue, scene.yellow)}[attack]
    opening = Polar(_milliradians(goal.open_bearing), round(goal.open_width * 1000)) if goal else Polar()
    line = NO_LINE if line is None else _milliradians(line / 1000)
    things = _polar(scene.ball), _polar(goal), _polar(scene.marker), opening, _polar(own_goal)
    width, own_width = (round(seen.width * 1000) if seen else 0 for seen in (goal, own_goal))
    robots = Robots(*map(_polar, scene.robots[: len(Robots._fields)]))
    return Senses(*things, held, line, width, own_width, robots)


def with_odometry(senses: Senses, status: Status) -> Senses:
    """Add the gyro and the measured velocity, if the board has them. A team's own driver may report floats."""
    forward, left = status.velocity or (NO_READING, NO_READING)
    gyro = NO_READING if status.turn_rate is None else status.turn_rate
    return senses._replace(gyro=round(gyro), forward_speed=round(forward), left_speed=round(left))


def infrared_ball(status: Status, curve: Sequence[tuple[float, float]]) -> Polar:
    """`curve` has pairs of a strength and its distance. With none, the ball counts as far away."""
    if status.ir_bearing is None:
        return Polar()
    strengths, distances = np.reshape(sorted(curve), (-1, 2)).T
    distance = float(np.interp(round(status.ir_strength), strengths, distances)) if curve else None
    return polar_at(round(status.ir_bearing) / 1000, distance)


def _polar(sighting: Sighting | None) -> Polar:
    return polar_at(sighting.bearing, sighting.range) if sighting else Polar()


def polar_at(bearing: float, metres: float | None) -> Polar:
    return Polar(_milliradians(bearing), FAR if metres is None else round(min(max(metres * 1000, 1), FAR)))


def _milliradians(bearing: float) -> int:
    return round(math.remainder(bearing, math.tau) * 1000)
