"""How high and how level the mirror is, from the carpet's outline.

In inverse range, a straight wall is linear: 1 / range = wall · direction, where `wall` points at the wall and is one
over its distance long. A tipped view adds the same vector to every wall. On a level rectangle the walls' four vectors
form a cross on the origin, so the middle of the cross that is measured is the tip, wherever the robot stands.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from onboard.field import Field
from onboard.vision.geometry_warp import Floats

_FEWEST_RAYS = 8
_PAIR_GAPS = (6, 14)
_MISS = 0.05
"""How far a ray may miss its wall, in inverse half-lengths of the field. About a pixel."""
_MISS_SHARE = 0.015
_LEAST_EXPLAINED = {2: 0.85, 3: 0.72, 4: 0.6}
"""The share of the outline that so many walls must explain. In a crowd, a row of robots can pass for a wall."""
_SLIGHT_TIP = 0.25
_CLEAR_GAIN = 6
"""More than a slight tip counts only if it fits this many more rays than a level view. One wrong wall gains up to 3."""
_MOST_SKEW = math.radians(6)
_MOST_STRETCH = 1.15

_Cross = tuple[complex, list[float]]
"""Where the arms meet, and the distance between each pair of facing walls."""


class Survey(NamedTuple):
    tip: float
    """How much a tipped view changes the inverse range, at half the field's length, as a share of it."""
    scale: float | None
    """How large the field looks, as a share of its size. None if no two walls that show face each other."""
    nearest_wall: float
    whole: bool
    """False if the walls leave the tip in doubt. Then `tip` is the least that it can be."""


def survey(bearings: Floats, ranges: Floats, field: Field) -> Survey | None:
    """None unless most of the outline lies on two or more walls of a rectangle."""
    half = field.length / 2
    walls, explained = _find_walls(bearings, half / ranges)
    if explained < _LEAST_EXPLAINED.get(len(walls), math.inf):
        return None
    cross = {2: _cross_of_two, 3: _cross_of_three, 4: _cross_of_four}[len(walls)](walls)
    if cross is None:
        return None
    middle, spans = cross
    tip, whole = abs(middle), len(walls) > 2
    if tip > _SLIGHT_TIP and _gain_over_level(bearings, half / ranges, walls) < _CLEAR_GAIN:
        tip, whole, spans = 0.0, False, []  # One of the walls is probably a row of robots.
    length, width = ((side + 2 * field.margin) / half for side in (field.length, field.width))
    scale = None
    if len(spans) == 2:
        scales = max(spans) / length, min(spans) / width
        if max(scales) > _MOST_STRETCH * min(scales):
            return None
        scale = math.sqrt(scales[0] * scales[1])
    elif spans:  # The pair of walls may be the sides or the ends. Take what is more like the field.
        scale = min(spans[0] / length, spans[0] / width, key=lambda share: abs(math.log(share)))
    return Survey(tip, scale, half / max(abs(wall - middle) for wall in walls), whole)


def _find_walls(bearings: Floats, nearness: Floats) -> tuple[list[complex], float]:
    """Try the line through many pairs of rays. A wall has many rays on it and, unlike a robot, no carpet behind it."""
    ways = np.stack([np.cos(bearings), np.sin(bearings)])
    one = np.tile(np.arange(len(bearings)), len(_PAIR_GAPS))
    other = (one + np.repeat(_PAIR_GAPS, len(bearings))) % max(len(bearings), 1)
    sine = np.sin(bearings[other] - bearings[one])
    one, other, sine = one[abs(sine) > 0.1], other[abs(sine) > 0.1], sine[abs(sine) > 0.1]
    across = nearness[other] * ways[:, one] - nearness[one] * ways[:, other]
    lines = np.stack([-across[1], across[0]]) / sine
    allowed = _allowed_miss(nearness)
    fits, behind = _judge((nearness - lines.T @ ways) / allowed)

    walls: list[complex] = []
    free = np.ones(len(bearings), bool)
    while len(walls) < 4 and len(one):
        best = np.argmax(fits @ free - behind)
        on = free & (fits[best] > 0)
        if np.count_nonzero(on) - behind[best] < _FEWEST_RAYS:
            break
        weighted = ways[:, on] / allowed[on] ** 2
        wall = np.linalg.solve(weighted @ ways[:, on].T, weighted @ nearness[on])
        walls.append(complex(*wall))
        free &= abs(nearness - wall @ ways) > 2 * allowed
    return walls, 1 - np.count_nonzero(free) / max(len(free), 1)


def _gain_over_level(bearings: Floats, nearness: Floats, walls: list[complex]) -> float:
    """How many more rays these walls fit than the best level rectangle that is square to one of them."""
    allowed, best_level = _allowed_miss(nearness), 0.0
    for wall in walls:
        level = np.zeros(len(bearings))
        for side in range(4):
            facing = np.cos(bearings - cmath.phase(wall) - side * math.pi / 2)
            if (ahead := facing > 0.3).any():
                fits, behind = _judge((nearness - np.outer(nearness[ahead] / facing[ahead], facing)) / allowed)
                level = np.maximum(level, fits[np.argmax(fits.sum(axis=1) - behind)])
        best_level = max(best_level, level.sum())
    fits, _ = _judge((nearness - np.outer(np.conj(walls), np.exp(1j * bearings)).real) / allowed)
    return float(fits.max(axis=0).sum() - best_level)


def _judge(misses: Floats) -> tuple[Floats, Floats]:
    """For each line: how well each ray fits it, from 0 to 1, and a penalty for the carpet that shows behind it."""
    return np.maximum(1 - misses**2, 0), 2.0 * np.count_nonzero(misses < -3, axis=1)


def _allowed_miss(nearness: Floats) -> Floats:
    return _MISS + _MISS_SHARE * nearness


def _cross_of_four(walls: list[complex]) -> _Cross | None:
    a, b, c, d = sorted(walls, key=lambda wall: cmath.phase(wall - sum(walls) / 4))
    turn = (d - b) / (c - a)
    if abs(turn.real) >= abs(turn) * math.sin(_MOST_SKEW):
        return None
    along_bd = ((a - b) / (c - a)).imag / turn.imag
    middle = b + along_bd * (d - b)
    first, second = _span(a, c, middle), _span(b, d, middle)
    return (middle, [first, second]) if first and second else None


def _cross_of_three(walls: list[complex]) -> _Cross | None:
    """Any of the three could be the wall that has no opposite. Take the one that needs the least tip."""
    crosses = []
    for turn in range(3):
        lone, a, c = walls[turn:] + walls[:turn]
        middle = a + ((lone - a) / (c - a)).real * (c - a)
        if span := _span(a, c, middle):
            crosses.append((middle, [span]))
    return min(crosses, key=lambda cross: abs(cross[0]), default=None)


def _cross_of_two(walls: list[complex]) -> _Cross:
    """The middle lies on the line between walls that face each other, or on the circle through those of a corner."""
    a, b = walls
    facing = a + min(max((-a / (b - a)).real, 0.01), 0.99) * (b - a)
    corner = (a + b) / 2 - cmath.rect(abs(a - b) / 2, cmath.phase(a + b))
    span = _span(a, b, facing)
    return (facing, [span] if span else []) if abs(facing) < abs(corner) else (corner, [])


def _span(wall: complex, opposite: complex, middle: complex) -> float | None:
    one, other = wall - middle, opposite - middle
    return 1 / abs(one) + 1 / abs(other) if (one * other.conjugate()).real < 0 else None
