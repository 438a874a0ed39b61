"""How a tilted, off-centre mirror bends the picture. Each step has an exact inverse, and takes numbers or arrays."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from onboard.vision.geometry_settings import Tilt

Floats = NDArray[np.float64]
Number = TypeVar("Number", float, Floats)


class Warp:
    def __init__(self, tilt: Tilt) -> None:
        self._axis, self._stretch, self._skew = tilt.axis_px, tilt.stretch, tilt.skew
        self._keystone = tilt.keystone[0] / 1000, tilt.keystone[1] / 1000
        turn = _lean_matrix(*map(math.radians, tilt.lean_deg))
        self._turn, self._turn_back = turn.tolist(), turn.T.tolist()

    def polar(self, x: Number, y: Number) -> tuple[Number, Number, Number]:
        """A pixel's unit direction and radius, as a centred mirror would have shown it."""
        u, v = _stretched(x - self._axis[0], y - self._axis[1], *self._stretch)
        radius = (u * u + v * v) ** 0.5 + 1e-12
        depth = abs(1 + self._keystone[0] * u + self._keystone[1] * v) + 1e-12
        u, v = u / radius + self._skew[0], v / radius + self._skew[1]
        length = (u * u + v * v) ** 0.5 + 1e-12
        return u / length, v / length, radius / depth

    def ray(self, u: Number, v: Number, down: Number) -> tuple[Number, Number, Number]:
        """A ray relative to the mirror's axis, made relative to the floor."""
        return _turned(u, v, down, self._turn)

    def pixels(
        self, u: Floats, v: Floats, down: Floats, radius_at: Callable[[Floats], Floats]
    ) -> tuple[Floats, Floats]:
        """Where rays relative to the floor appear, given the radius for each angle from the mirror's axis."""
        u, v, down = _turned(u, v, down, self._turn_back)
        across = np.sqrt(u * u + v * v) + 1e-12
        radius = radius_at(np.arctan2(across, down))
        u, v, (skew_u, skew_v) = u / across, v / across, self._skew
        along = u * skew_u + v * skew_v
        length = along + np.sqrt(1 - skew_u**2 - skew_v**2 + along**2)
        u, v = (length * u - skew_u) * radius, (length * v - skew_v) * radius
        wider, diagonal = self._stretch
        depth = (1 - self._keystone[0] * u - self._keystone[1] * v) * (1 - wider**2 - diagonal**2)
        u, v = _stretched(u / depth, v / depth, -wider, -diagonal)
        return u + self._axis[0], v + self._axis[1]


def _stretched(u: Number, v: Number, wider: float, diagonal: float) -> tuple[Number, Number]:
    return u - wider * u - diagonal * v, v + wider * v - diagonal * u


def _turned(u: Number, v: Number, w: Number, turn: Sequence[Sequence[float]]) -> tuple[Number, Number, Number]:
    a, b, c = turn
    return a[0] * u + a[1] * v + a[2] * w, b[0] * u + b[1] * v + b[2] * w, c[0] * u + c[1] * v + c[2] * w


def _lean_matrix(x: float, y: float) -> Floats:
    """The rotation that swings straight down toward the picture's x and y."""
    angle = math.hypot(x, y) or 1e-12
    swing = np.array([[0, 0, x], [0, 0, y], [-x, -y, 0]]) / angle
    return np.asarray(np.eye(3) + math.sin(angle) * swing + (1 - math.cos(angle)) * swing @ swing)
