"""Places and velocities as complex numbers, x + iy. Multiplying by a unit direction rotates one."""

from math import sqrt

from onboard.brain.geometry import TINY, angle_of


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
