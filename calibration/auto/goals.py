"""The goals as landmarks. Their bearings do not depend on the mirror's shape."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from calibration.auto.candidates import GOALS, Candidate, Candidates
from calibration.lines.field import Markings
from calibration.lines.model import Pose
from onboard.vision.geometry_settings import Forward
from onboard.vision.geometry_warp import Floats

LIKELIEST = 3
CLEAR_GOAL = 0.25
"""A candidate with a lower score counts for less: it may be a table."""
SLACK = math.radians(9)


class Landmarks(NamedTuple):
    """What one photo shows that could be the goals."""

    candidates: Candidates
    field: Markings
    forward: Forward

    def agreement(self, places: ArrayLike, headings: ArrayLike) -> tuple[Floats, Floats]:
        """From 0 to 2, how well the goals agree with these poses, and with the poses opposite to them."""
        ends = np.zeros((2, 2, *np.broadcast_shapes(np.shape(places), np.shape(headings))))
        for opposite in (0, 1):
            for index, name in enumerate(GOALS):
                for candidate in self.candidates[name][:LIKELIEST]:
                    fit = self._fit(candidate, 1 if index == opposite else -1, places, headings)
                    ends[opposite, index] = np.maximum(
                        ends[opposite, index], fit * candidate.score / max(self.candidates[name][0].score, CLEAR_GOAL)
                    )
        return ends[0].sum(axis=0), ends[1].sum(axis=0)

    def confirmed(self, pose: Pose) -> Candidates:
        """The candidates that stand where a goal must be."""
        return {
            name: [
                candidate
                for candidate in self.candidates[name]
                if self._fit(candidate, end, complex(*pose[:2]), pose.heading) > 0.3
            ]
            for name, end in zip(GOALS, (1, -1), strict=True)
        }

    def _fit(self, candidate: Candidate, end: int, places: ArrayLike, headings: ArrayLike) -> Floats:
        size = self.field.dimensions
        if size is None:  # A file of lines does not say how wide a goal is.
            x, half = (
                self.field.half_size[0],
                candidate.width / 2 * np.abs(end * self.field.half_size[0] - np.asarray(places)),
            )
        else:
            x, half = size.length / 2, size.goal_width / 2
        right, left = (end * (x + 1j * side * half) - np.asarray(places) for side in (-1, 1))
        width = np.angle(left * right.conj())
        bearing = (-1 if self.forward.flipped else 1) * (
            candidate.direction - math.radians(self.forward.angle_deg - 90)
        )
        off = (np.angle(right) + width / 2 - np.asarray(headings) - bearing + math.pi) % math.tau - math.pi
        # A strut or a person can hide part of a goal, but nothing makes it wider.
        hidden, extra = np.maximum(width - candidate.width, 0), np.maximum(candidate.width - width, 0)
        misses = np.maximum(np.abs(off) - hidden / 2, 0) ** 2 + extra**2 + (hidden / 3) ** 2
        return np.asarray(np.exp(-0.5 * misses / (SLACK**2 + (0.2 * width) ** 2)))
