"""Kinds of drive. To add one, write its `reachable` in a file here and list it below."""

from collections.abc import Callable
from typing import NamedTuple

from trainer.drives import differential, omni

Reachable = Callable[[float, float, float, float, float], tuple[float, float, float]]


class Drive(NamedTuple):
    reachable: Reachable
    """From forward, left and turn, and the robot's best speed and turn rate, to what its wheels can do of that."""
    sideways: bool


DRIVES = {
    "differential": Drive(differential.reachable, sideways=False),
    "omni": Drive(omni.reachable, sideways=True),
}
