"""Robust least squares over many short pieces of a log, which share some numbers and each have some of their own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from trainer.identification.findings import Estimate
from trainer.identification.trace import Array

_NUDGE = 1e-6
_OUTLIER = 3.0
_MOST_STEPS = 40

Residuals = Callable[[Array, Array], Array]
"""From the shared numbers and each piece's own, to a row for each piece, in standard deviations. Zero is no reading."""


class Unknown(NamedTuple):
    guess: float
    spread: float
    """How far off the guess may be. It only holds still a number that the log says nothing about."""
    least: float = -np.inf
    most: float = np.inf


class Solution(NamedTuple):
    shared: Array
    own: Array
    residuals: Array
    covariances: tuple[Array, Array]
    """By the noise of single readings, and by how much the answer moves when each piece is left out in turn."""

    @property
    def misfit(self) -> float:
        """In variances, so that two models of the same readings can be compared."""
        return float(_losses(self.residuals).sum())

    def estimate(self, of: Callable[[Array], float], bias: float = 0.0) -> Estimate:
        """Readings in one piece share their errors, so take whichever covariance gives the wider interval."""
        value = of(self.shared)
        slopes = np.array([(value - of(self.shared - step)) / _NUDGE for step in _NUDGE * np.eye(len(self.shared))])
        variance = max(float(slopes @ covariance @ slopes) for covariance in self.covariances)
        return Estimate.around(value, variance**0.5, len(self.own), bias * abs(value))

    def ordinary_pieces(self) -> Array:
        """Those that fit about as well as most do. In the others, something pushed the robot or the ball."""
        misfit = np.sqrt((self.residuals**2).sum(1) / np.maximum(np.count_nonzero(self.residuals, axis=1), 1))
        return np.asarray(misfit <= max(1.6 * np.median(misfit), 1.6))


def _losses(errors: Array) -> Array:
    return np.asarray(_OUTLIER**2 * np.log1p((errors / _OUTLIER) ** 2).sum(-1))


def solve(residuals: Residuals, unknowns: list[Unknown], own: Array, start: Array | None = None) -> Solution:
    """Levenberg-Marquardt with a Cauchy loss. Each piece's own numbers are eliminated, so a long log stays cheap."""
    guess, spread, least, most = np.array(unknowns).T
    shared, prior, damping = np.clip(guess if start is None else start, least, most), np.diag(spread**-2.0), 1e-3

    def cost(shared: Array, errors: Array) -> float:
        return float(_losses(errors).sum() + (((shared - guess) / spread) ** 2).sum())

    errors = residuals(shared, own)
    for _ in range(_MOST_STEPS):
        curvatures, slopes, own_step, own_by_shared = _linearised(residuals, shared, own, errors)
        curvature, slope = curvatures.sum(0) + prior, slopes.sum(0) + prior @ (shared - guess)
        before = cost(shared, errors)
        while damping < 1e4:
            damped = curvature + damping * np.diag(curvature.diagonal())
            step = _step_within(damped, slope, least - shared, most - shared)
            tried = np.clip(shared + step, least, most)
            tried_own, tried_errors = _best_own(residuals, tried, own - own_by_shared @ (tried - shared), own_step)
            if cost(tried, tried_errors) < before:
                shared, own, errors, damping = tried, tried_own, tried_errors, damping / 10
                break
            damping = max(10 * damping, 1e-3)
        if before - cost(shared, errors) < 0.02:
            break
    moves = np.linalg.solve(curvature - curvatures, slopes[..., None])[..., 0]
    moves -= moves.mean(0)
    return Solution(shared, own, errors, (np.linalg.inv(curvature), moves.T @ moves))


def _best_own(residuals: Residuals, shared: Array, own: Array, step: Array) -> tuple[Array, Array]:
    """Each piece takes as much of its step as is good for it, so that one awkward piece cannot stop the rest."""
    tried = np.array([own - share * step for share in (1.0, 0.3, 0.05, 0.0)])
    errors = np.array([residuals(shared, each) for each in tried])
    best = _losses(errors).argmin(0), np.arange(len(own))
    return tried[best], errors[best]


def _step_within(curvature: Array, slope: Array, least: Array, most: Array) -> Array:
    """The best step inside the bounds. Merely cutting it at a bound would leave the other numbers wrong."""
    root = np.linalg.cholesky(curvature)
    return np.asarray(lsq_linear(root.T, -np.linalg.solve(root, slope), (least, most), method="bvls").x)


def _linearised(residuals: Residuals, shared: Array, own: Array, errors: Array) -> tuple[Array, Array, Array, Array]:
    """Each piece's curvature and slope by the shared numbers, and how its own numbers follow them."""
    weights = (1 + (errors / _OUTLIER) ** 2)[..., None] ** -0.5

    def slopes_of(nudged: list[Array]) -> Array:
        return np.asarray(weights * (errors[..., None] - np.stack(nudged, -1)) / _NUDGE)

    by_shared = slopes_of([residuals(shared - step, own) for step in _NUDGE * np.eye(len(shared))])
    by_own = slopes_of([residuals(shared, own - step) for step in _NUDGE * np.eye(own.shape[1])])
    both, across = np.concatenate([by_shared, weights * errors[..., None]], -1), by_own.swapaxes(1, 2)
    followed = np.linalg.solve(across @ by_own + 1e-3 * np.eye(own.shape[1]), across @ both)
    left = both - by_own @ followed
    products = left.swapaxes(1, 2) @ left
    return products[:, :-1, :-1], products[:, :-1, -1], followed[..., -1], followed[..., :-1]
