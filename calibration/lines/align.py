"""Aligning the field's lines with those in the photos: a coarse search, then repeated matching and least squares."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from calibration.lines.field import Points
from calibration.lines.model import APEX, FLARE, LEAN, SIZE, Projection
from calibration.lines.ridges import Ridges
from onboard.vision.geometry_warp import Floats

# Tolerances are shares of the mirror's radius. A wide one converges from a poor start, and a narrow one ignores what is
# not a line.
COARSE = (0.08, 0.06, 0.045, 0.03, 0.022, 0.016, 0.012)
FINE = (0.02, 0.014, 0.01, 0.008, 0.006, 0.005, 0.004, 0.004, 0.004, 0.004)
COARSE_POINTS, FINE_POINTS = 120, 700
INDEPENDENT_POINTS = 400
"""Neighbours on a line share their errors, so up to three views' points weigh only as much as this many."""
FINALISTS = 4
DIFFERENCE_STEP = 1e-4


class Matches(NamedTuple):
    """For each ridge of each view, the nearest point of the field that runs the same way."""

    view: NDArray[np.intp]
    point: NDArray[np.intp]
    pixel: Points
    normal: Points
    miss: Floats
    """Pixels from the ridge to that line."""

    def take(self, which: NDArray[np.bool_]) -> "Matches":
        return Matches(self.view[which], self.point[which], self.pixel[which], self.normal[which], self.miss[which])


class Alignment(NamedTuple):
    cost: float
    model: Projection
    guess: Floats


def align(models: Sequence[Projection], views: Sequence[Ridges]) -> Alignment:
    few = [thinned(view.take(~view.dark), COARSE_POINTS) for view in views]
    many = [thinned(view, FINE_POINTS) for view in views]
    finalists = []
    for model in models:
        rough = [refine(model, guess, few, COARSE) for guess in _starts(model, few)]
        finalists += sorted(rough, key=lambda found: found.cost)[: FINALISTS // len(models)]
    return min((refine(found.model, found.guess, many, FINE) for found in finalists), key=lambda found: found.cost)


def match(model: Projection, guess: Floats, views: Sequence[Ridges], tolerance: float) -> Matches:
    found = []
    for index, view in enumerate(views):
        pixels, onward = (model.pixels(guess, model.floor(guess, index, slice(None), slide)) for slide in (0, 1e-3))
        along = onward - pixels
        normals = 1j * along / np.maximum(np.abs(along), 1e-12)
        pixels[np.abs(along) < 1e-9] = -1e5  # nearer than a pointed mirror shows
        turn = 2 * tolerance * model.radius
        tree = KDTree(_features(pixels, normals, model.field.dark, turn))
        _, point = tree.query(_features(view.pixels, view.normals, view.dark, turn))
        gap = (view.pixels - pixels[point]) * normals[point].conj()
        # Past the end of a line, the distance along it counts too.
        overshoot = np.maximum(np.abs(gap.imag) - 0.03 * model.radius, 0)
        crossing = np.abs((view.normals * normals[point].conj()).real) < 0.7
        miss = np.where(crossing | (view.dark != model.field.dark[point]), np.inf, np.hypot(gap.real, overshoot))
        found.append((np.full(len(miss), index), point, view.pixels, normals[point], miss))
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _features(pixels: Points, normals: Points, dark: NDArray[np.bool_], turn: float) -> Floats:
    """A normal is squared so that its sign does not matter."""
    way = turn * normals**2
    return np.column_stack([pixels.real, pixels.imag, way.real, way.imag, 1e5 * dark])


def thinned(view: Ridges, count: int) -> Ridges:
    return view.take(slice(None, None, max(1, math.ceil(len(view.pixels) / count))))


def _starts(model: Projection, views: Sequence[Ridges]) -> list[Floats]:
    """For each of a few shapes, the sizes and leans that put the lines nearest to the ridges."""
    shapes = [(0.9, apex) for apex in (25, 40, 52, 62)] if model.pointed else [(f, 0) for f in (0.2, 0.55, 0.8, 0.95)]
    level = np.zeros_like(model.expected)
    white = np.flatnonzero(~model.field.dark)[::4]
    floors = np.array([model.floor(level, index, white) for index in range(len(views))])
    centre = complex(*model.tilt(level).axis_px)
    sizes = model.radius * np.geomspace(0.35, 1.4, 24)
    starts = []
    for flare, apex in shapes:
        tried = []
        for lean in product((-3, 0, 3), repeat=2):
            values = model.expected.copy()
            values[LEAN], values[SIZE], values[FLARE], values[APEX] = lean, 1, flare, math.radians(apex)
            unit = model.pixels(model.guess(values), floors.ravel()).reshape(floors.shape) - centre
            costs = sum(_misses(lines, view.pixels - centre, sizes) for lines, view in zip(unit, views, strict=True))
            values[SIZE] = sizes[np.argmin(costs)]
            tried.append((np.min(costs), model.guess(values)))
        starts += [guess for _, guess in sorted(tried, key=lambda pair: pair[0])[:2]]
    return starts


def _misses(lines: Points, ridges: Points, sizes: Floats) -> Floats:
    """At each size, how far the ridges are from the lines, with a cap for outliers."""
    shrunk = ridges / sizes[:, None]
    tree = KDTree(np.column_stack([lines.real, lines.imag]))
    gaps, _ = tree.query(np.stack([shrunk.real, shrunk.imag], axis=-1), distance_upper_bound=0.12)
    return np.asarray(np.minimum(gaps, 0.12).mean(axis=1))


def refine(model: Projection, guess: Floats, views: Sequence[Ridges], tolerances: Sequence[float]) -> Alignment:
    effective_points = INDEPENDENT_POINTS * max(1, len(views) / 3)
    for tolerance in tolerances:
        guess = _step(model, guess, match(model, guess, views, tolerance), tolerance * model.radius, effective_points)
    miss = match(model, guess, views, tolerances[-1]).miss / (tolerances[-1] * model.radius)
    return Alignment(effective_points * float(np.mean(1 - 1 / (1 + miss**2))) + float(guess @ guess), model, guess)


def _step(model: Projection, guess: Floats, matches: Matches, tolerance: float, effective_points: float) -> Floats:
    """One Gauss-Newton step."""
    now, slopes = linearised(model, guess, matches, tolerance, effective_points)
    step = np.linalg.solve(slopes.T @ slopes + np.eye(len(guess)), -slopes.T @ now - guess)
    return np.asarray(np.clip(guess + step, -6, 6))


def linearised(
    model: Projection, guess: Floats, matches: Matches, tolerance: float, effective_points: float
) -> tuple[Floats, Floats]:
    """Each ridge's residual, and its slopes. Under the Geman-McClure loss, a far ridge has little weight."""
    weight = math.sqrt(effective_points / len(matches.miss)) / tolerance / (1 + (matches.miss / tolerance) ** 2)

    def residuals(trial: Floats) -> Floats:
        pixels = model.pixels(trial, model.floor(trial, matches.view, matches.point))
        return np.asarray(weight * ((pixels - matches.pixel) * matches.normal.conj()).real)

    now = residuals(guess)
    slopes = np.zeros((len(now), len(guess)))
    # A point depends only on its own line and pose, so one trial can vary every line, or every view's x, at once.
    for entries in model.entries_moving(matches.view, matches.point).T:
        trial = guess.copy()
        trial[entries] += DIFFERENCE_STEP
        slopes[np.arange(len(now)), entries] = (residuals(trial) - now) / DIFFERENCE_STEP
    return now, slopes
