"""Places and velocities as complex numbers, x + iy. Multiplying by a unit direction rotates one."""

from cmath import rect
from math import sqrt

from onboard.brain.geometry import TINY, angle_of
from onboard.players import Ball, Goal, Robot


def size(vector: complex) -> float:
    return sqrt(vector.real * vector.real + vector.imag * vector.imag)


def unit(vector: complex) -> complex:
    return vector * (1 / (size(vector) + TINY))


def at_most(vector: complex, most: float) -> complex:
    return vector * min(most / (size(vector) + TINY), 1.0)


def along(vector: complex, direction: complex) -> complex:
    """The vector as seen by one who faces a unit direction: ahead + i × left."""
    return vector * direction.conjugate()


def angle(vector: complex) -> float:
    return angle_of(vector.real, vector.imag)


def sign(value: float) -> float:
    return 1.0 if value > 0 else -1.0


def place_of(thing: Ball | Goal | Robot | None) -> complex:
    """As the robot sees it: ahead + i × left. A thing that is lost is at zero."""
    return 0j if thing is None else rect(thing.range, thing.bearing)
