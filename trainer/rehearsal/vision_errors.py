"""How what the loops saw compares with what the simulator says a camera sees."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.senses import senses_from
from onboard.brain.signals import FAR, UNSEEN, Senses
from onboard.match.ticks import Situation

THINGS = {"ball": "ball", "mate": "teammate", "goal": "goal", "own_goal": "own goal", "opening": "opening"}

Pair = tuple[Sequence[int], Sequence[int]]
Pairs = NDArray[np.int32]
"""By frame, then thing, then the simulator's and the loop's sighting, then bearing and range."""


class VisionErrors(NamedTuple):
    found: float
    """The share of the simulator's sightings that the loop had too."""
    bearing_deg: float
    """The 95th percentile of the error, like `range`, which is a share of the range."""
    range: float


def sighting_pairs(true: Senses, situation: Situation) -> list[Pair]:
    """One frame's entry of `Pairs`."""
    seen = senses_from(situation.scene, situation.attack, False, None)
    return [(getattr(true, name), getattr(seen, name)) for name in THINGS]


def vision_errors_of(pairs: Pairs) -> dict[str, VisionErrors]:
    """Leaves out a thing that the simulator never showed."""
    table = {}
    for name, ((true_bearing, true_range), (bearing, distance)) in zip(THINGS, np.moveaxis(pairs, 0, -1), strict=True):
        due = true_range != UNSEEN
        found = due & (distance != UNSEEN)
        ranged = found & (distance < FAR) & (true_range < FAR)
        turn = ((bearing - true_bearing)[found] / 1000 + math.pi) % math.tau - math.pi
        if due.any():
            errors = _most(np.degrees(turn)), _most(distance[ranged] / true_range[ranged] - 1)
            table[name] = VisionErrors(float(found.sum() / due.sum()), *errors)
    return table


def vision_table(table: dict[str, VisionErrors]) -> str:
    rows = [
        f"{THINGS[name]:10}{found:7.1%}{bearing:9.1f}°{distance:8.1%}"
        for name, (found, bearing, distance) in table.items()
    ]
    return "\n".join([f"{'':10}{'found':>7}{'bearing':>10}{'range':>8}   (95% of errors are smaller)", *rows])


def _most(errors: NDArray[np.float64]) -> float:
    return float(np.percentile(np.abs(errors), 95)) if errors.size else 0.0
