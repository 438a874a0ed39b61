"""How wrong a fit may be, where the ball will lie."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.lines.align import Alignment, Matches, linearised
from calibration.lines.field import Field
from calibration.lines.fit import ON_A_LINE
from calibration.lines.model import Model
from onboard.vision.geometry_warp import Floats
from onboard.vision.settings import Mirror

JUNIOR_HALF_LENGTH_M = 1.085
TRIALS = 40
POINTS_PER_VIEW = 130
"""Neighbours on a line share their errors, so a view is worth only so many points."""


class Doubt(NamedTuple):
    """Errors that nine balls in ten stay within."""

    range: float
    """As a share of the range."""
    bearing: float


def reach_of(field: Field) -> float:
    """The range out to which a fit is judged: 1 m on a junior field, and in proportion on others."""
    return round(field.half_size[0] / JUNIOR_HALF_LENGTH_M, 1)


def doubt_of(found: Alignment, matches: Matches, ring: Mirror) -> Doubt:
    """From mirrors drawn at random among all that would fit the lines about as well."""
    _, model, guess = found
    scatter = max(2 * float(np.sqrt(np.mean(matches.miss**2))), ON_A_LINE * model.radius / 2)
    _, slopes = linearised(model, guess, matches, scatter, POINTS_PER_VIEW * len(model.poses(guess)))
    root = np.linalg.cholesky(np.linalg.inv(slopes.T @ slopes + np.eye(len(guess))))
    small = 0.01  # Steps this short are linear.
    steps = small * np.random.default_rng(0).standard_normal((TRIALS, len(guess))) @ root.T
    in_range, in_bearing = _differences(found, [(model, guess + step) for step in steps], ring)
    return Doubt(in_range / small, in_bearing / small)


def difference(found: Alignment, other: Alignment, ring: Mirror) -> Doubt:
    return _differences(found, [other[1:]], ring)


def _differences(found: Alignment, others: Sequence[tuple[Model, Floats]], ring: Mirror) -> Doubt:
    _, model, guess = found
    ranges, bearings = reach_of(model.field) * np.linspace(0.2, 1, 9), np.arange(24) * math.tau / 24
    floor = np.asarray(np.outer(ranges, np.exp(1j * bearings)), np.complex128).ravel()
    radii = np.abs(model.pixels(guess, floor) - complex(*ring.centre))
    floor = floor[(radii > max(ring.inner_radius, 0.15 * model.radius)) & (radii < ring.outer_radius)]
    if not floor.size:
        return Doubt(math.inf, math.inf)
    pixels = model.pixels(guess, floor)
    outward, around = ((model.pixels(guess, floor * (1 + step)) - pixels) / 1e-4 for step in (1e-4, 1e-4j))
    moved = np.array([other.pixels(its_guess, floor) for other, its_guess in others]) - pixels
    area = (outward.conj() * around).imag + 1e-9
    shares, turns = (moved.conj() * around).imag / area, (outward.conj() * moved).imag / area
    return Doubt(float(np.percentile(np.abs(shares), 90)), float(np.percentile(np.abs(turns), 90)))
