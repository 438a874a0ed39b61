"""What the two goals say about the field's size. Other robots can hide parts of them, but cannot move them."""

import cmath
import math

from onboard.field import Field
from onboard.vision.sightings import Scene

_ROCKING = 0.2
"""The error in inverse range that a robot gets from rocking, in inverse half-lengths of the field: about 1.7°."""
_WIDTH_SLACK = 1.1
_NARROWEST = math.radians(7)
"""A narrower patch of colour may be something else."""


def goals_fit(scene: Scene, field: Field) -> bool:
    """Whether both goals show, about a field's length apart."""
    return 0.85 < _apart(scene, 0.0) / (2 * field.goal_x) < 1.2


def goals_too_near(scene: Scene, field: Field) -> float | None:
    """How far apart the goals seem, if no error of a robot on the floor can explain it."""
    too_near = _apart(scene, _ROCKING / (field.length / 2)) < 0.9 * field.length
    wide = all(goal and goal.width > _NARROWEST for goal in (scene.yellow, scene.blue))
    return _apart(scene, 0.0) if too_near and wide else None


def goals_tipped(scene: Scene, field: Field, reach: float) -> bool:
    """Whether one goal is too wide to be as far as it seems, while the other seems too near for its width.

    A tip does not change a goal's width, and a robot in front can only make it narrower. `reach` is the curve's end.
    """
    if not (scene.yellow and scene.yellow.range and scene.blue and scene.blue.range):
        return False
    half, excess = field.length / 2, []
    for goal in scene.yellow, scene.blue:
        farthest = field.goal_width / 2 / math.tan(max(goal.open_width, 1e-3) / 2) + field.goal_depth
        excess.append(half / (_WIDTH_SLACK * farthest) - half / min(goal.range or reach, reach))
    return max(excess) > _ROCKING and min(excess) < -_ROCKING


def _apart(scene: Scene, slack: float) -> float:
    """The distance between the goals, with each inverse range less by `slack`. Infinite if it is not known."""
    places = []
    for goal in scene.yellow, scene.blue:
        if not goal or not goal.range or 1 / goal.range <= slack:
            return math.inf
        places.append(cmath.rect(1 / (1 / goal.range - slack), goal.bearing))
    return abs(places[0] - places[1])
