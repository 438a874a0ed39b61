"""From what camera and board report to the brain's integers."""

import math

from onboard.brain.signals import FAR, NO_LINE, Polar, Robots, Senses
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


def _polar(sighting: Sighting | None) -> Polar:
    if sighting is None:
        return Polar()
    millimetres = FAR if sighting.range is None else round(min(max(sighting.range * 1000, 1), FAR))
    return Polar(_milliradians(sighting.bearing), millimetres)


def _milliradians(bearing: float) -> int:
    return round(math.remainder(bearing, math.tau) * 1000)
