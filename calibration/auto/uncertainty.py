"""How large a fit's errors may be, at the ranges where the ball usually is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.lines.align import Alignment, Matches, linearised
from calibration.lines.field import Markings
from calibration.lines.fit import ON_A_LINE
from calibration.lines.model import Projection
from onboard.vision.geometry_warp import Floats
from onboard.vision.settings import Mirror

JUNIOR_HALF_LENGTH_M = 1.085
TRIALS = 40
POINTS_PER_VIEW = 130
"""Neighbours on a line share their errors, so a view is worth only so many points."""


class Uncertainty(NamedTuple):
    """The 90th percentiles of the errors."""

    range: float
    """As a share of the range."""
    bearing: float


def judged_range(field: Markings) -> float:
    """The range out to which a fit is judged: 1 m on a junior field, and in proportion on others."""
    return round(field.half_size[0] / JUNIOR_HALF_LENGTH_M, 1)


def estimate_uncertainty(found: Alignment, matches: Matches, ring: Mirror) -> Uncertainty:
    """Sample mirrors that would fit the lines about as well, and see how much their results differ."""
    _, model, guess = found
    scatter = max(2 * float(np.sqrt(np.mean(matches.miss**2))), ON_A_LINE * model.radius / 2)
    _, slopes = linearised(model, guess, matches, scatter, POINTS_PER_VIEW * len(model.poses(guess)))
    root = np.linalg.cholesky(np.linalg.inv(slopes.T @ slopes + np.eye(len(guess))))
    small = 0.01  # Steps this short are linear.
    steps = small * np.random.default_rng(0).standard_normal((TRIALS, len(guess))) @ root.T
    in_range, in_bearing = _differences(found, [(model, guess + step) for step in steps], ring)
    return Uncertainty(in_range / small, in_bearing / small)


def difference(found: Alignment, other: Alignment, ring: Mirror) -> Uncertainty:
    return _differences(found, [other[1:]], ring)


def _differences(found: Alignment, others: Sequence[tuple[Projection, Floats]], ring: Mirror) -> Uncertainty:
    _, model, guess = found
    ranges, bearings = judged_range(model.field) * np.linspace(0.2, 1, 9), np.arange(24) * math.tau / 24
    floor = np.asarray(np.outer(ranges, np.exp(1j * bearings)), np.complex128).ravel()
    radii = np.abs(model.pixels(guess, floor) - complex(*ring.centre))
    floor = floor[(radii > max(ring.inner_radius, 0.15 * model.radius)) & (radii < ring.outer_radius)]
    if not floor.size:
        return Uncertainty(math.inf, math.inf)
    pixels = model.pixels(guess, floor)
    outward, around = ((model.pixels(guess, floor * (1 + step)) - pixels) / 1e-4 for step in (1e-4, 1e-4j))
    moved = np.array([other.pixels(its_guess, floor) for other, its_guess in others]) - pixels
    area = (outward.conj() * around).imag + 1e-9
    shares, turns = (moved.conj() * around).imag / area, (outward.conj() * moved).imag / area
    return Uncertainty(float(np.percentile(np.abs(shares), 90)), float(np.percentile(np.abs(turns), 90)))
