"""Where the field's lines would appear, for one guess at the mirror and the poses.

A guess is a vector of parameters, each given as its distance from the prior mean in standard deviations. So its squared
length is the prior's cost, and a parameter that the photos do not determine stays near its expected value.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibration.lines.field import Markings, Points
from onboard.images import Image
from onboard.vision.geometry_settings import Forward, Tilt
from onboard.vision.geometry_warp import Floats, Warp
from onboard.vision.settings import Mirror

AXIS, LEAN, STRETCH, KEYSTONE, SKEW = (slice(start, start + 2) for start in range(0, 10, 2))
SIZE, FLARE, APEX = 10, 11, 12
BUMPS = slice(13, 21)
BUMP_ANGLES, BUMP_WIDTH = np.radians(np.linspace(34, 90, 8)), math.radians(9)
_TABLE_ANGLES = np.linspace(0, 1.75, 101)
_BUMP_SHAPES = np.exp(-0.5 * ((_TABLE_ANGLES[:, None] - BUMP_ANGLES) / BUMP_WIDTH) ** 2)
SIZE_ANGLE = math.radians(76)
"""A mirror's size is the radius at which it shows this angle from straight down, where there are always lines."""
GROWTH_SPREAD = 0.1
POSE_SPREAD = (0.03, 0.03, math.radians(5))


class Pose(NamedTuple):
    """Metres from the centre spot with +x toward the yellow goal, and radians anticlockwise."""

    x: float
    y: float
    heading: float

    @property
    def opposite(self) -> "Pose":
        """The field's lines look the same from there."""
        return Pose(-self.x, -self.y, self.heading + math.pi)


class View(NamedTuple):
    name: str
    image: Image
    pose: Pose


class Projection:
    """A pointed mirror shows a whole circle of floor at its middle; a rounded one shows the spot below it."""

    def __init__(
        self,
        mirror: Mirror,
        forward: Forward,
        height: float,
        field: Markings,
        poses: Sequence[Pose],
        pointed: bool,
        pose_spread: tuple[float, float, float] = POSE_SPREAD,
    ) -> None:
        self.field, self.height, self.pointed = field, height, pointed
        self._start = mirror, forward, poses, pose_spread
        self.radius = radius = mirror.outer_radius
        self.flipped, self.ahead = forward.flipped, math.radians(forward.angle_deg - 90)
        parts = [
            (mirror.centre, 0.04 * radius),
            ((0, 0), 4.0 if pointed else 3.0),
            ((0, 0), 0.01),
            # Keystone and skew can stand in for a shift of every pose. A tight prior on them shifts the robot's centre.
            ((0, 0), 120 / radius),
            ((0, 0), 0.06),
            ((0.8 * radius,), 0.3 * radius),
            ((0.9,), 0.15) if pointed else ((0.6,), 0.3),
            ((math.radians(45),), math.radians(15)) if pointed else ((0,), 1e-4),
            (np.zeros_like(BUMP_ANGLES), 0.008 * radius),
            (np.zeros(len(field.growth)), GROWTH_SPREAD),
            (np.zeros_like(field.slack), field.slack + 1e-6),
            *((pose, pose_spread) for pose in poses),
        ]
        self.expected = np.concatenate([np.asarray(values, float) for values, _ in parts])
        self.spread = np.concatenate([np.broadcast_to(spread, len(values)) for values, spread in parts])
        self.growth = slice(BUMPS.stop, BUMPS.stop + len(field.growth))
        self._slack = slice(self.growth.stop, self.growth.stop + len(field.slack))

    def on(self, field: Markings) -> "Projection":
        mirror, forward, poses, pose_spread = self._start
        return Projection(mirror, forward, self.height, field, poses, self.pointed, pose_spread)

    def values(self, guess: Floats) -> Floats:
        return np.asarray(self.expected + guess * self.spread)

    def guess(self, values: Floats) -> Floats:
        return np.asarray((values - self.expected) / self.spread)

    def poses(self, guess: Floats) -> Floats:
        return self.values(guess)[self._slack.stop :].reshape(-1, 3)

    def entries_moving(self, view: NDArray[np.intp], point: NDArray[np.intp]) -> NDArray[np.intp]:
        """For each point in a view, the entries of a guess that move it: the mirror's, its line's and its pose's."""
        mirror = np.broadcast_to(np.arange(self.growth.stop), (len(view), self.growth.stop))
        pose = self._slack.stop + 3 * view[:, None] + np.arange(3)
        return np.column_stack([mirror, self._slack.start + self.field.line[point], pose])

    def tilt(self, guess: Floats) -> Tilt:
        values = self.values(guess)
        axis, lean, stretch, keystone, skew = ((x, y) for x, y in values[: SKEW.stop].reshape(-1, 2).round(9).tolist())
        return Tilt(axis, self.height, lean_deg=lean, stretch=stretch, keystone=keystone, skew=skew)

    def radii(self, guess: Floats, angles: Floats) -> Floats:
        """One formula covers cones, spheres and conic sections. The bumps fit the flaws of a home-made mirror."""
        values = self.values(guess)
        flare, apex = values[FLARE], min(values[APEX], SIZE_ANGLE - 0.05)
        opened = np.maximum(np.append(angles, SIZE_ANGLE) - apex, 0)
        shape = np.sin(opened) / np.maximum(1 - flare + flare * np.cos(opened), 0.02)
        bumps = np.interp(angles, _TABLE_ANGLES, _BUMP_SHAPES @ values[BUMPS])
        relative = shape[:-1] / shape[-1]
        return np.asarray(values[SIZE] * relative + np.minimum(relative, 1) * bumps)

    def floor(self, guess: Floats, view: np.ndarray | int, point: np.ndarray | slice, slide: float = 0.0) -> Points:
        """Points of the field in the robot's frame, for some views, after sliding them along their lines."""
        field, poses, values = self.field, self.poses(guess), self.values(guess)
        moved = values[self._slack][field.line[point]] + 1j * slide
        places = field.places[point] + field.normals[point] * moved - (poses[:, 0] + 1j * poses[:, 1])[view]
        places += values[self.growth] @ field.growth[:, point]
        return np.asarray(places * np.exp(-1j * poses[:, 2])[view])

    def pixels(self, guess: Floats, floor: Points) -> Points:
        turned = (floor.conj() if self.flipped else floor) * np.exp(1j * self.ahead)
        down = np.full(floor.shape, self.height)
        x, y = Warp(self.tilt(guess)).pixels(turned.real, turned.imag, down, lambda angles: self.radii(guess, angles))
        return np.asarray(x + 1j * y, np.complex128)
