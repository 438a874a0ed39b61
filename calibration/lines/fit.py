"""From photos at roughly known poses to a profile with range and tilt."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from calibration.lines.align import Alignment, Matches, align, match
from calibration.lines.carpet import Mask
from calibration.lines.checks import (
    MIN_MATCHED,
    check_all_round,
    check_different,
    check_fit,
    check_forward,
    check_views,
)
from calibration.lines.field import Markings
from calibration.lines.model import Pose, Projection, View
from calibration.lines.ridges import Ridges, find_ridges
from calibration.lines.size import resized, wrong_size
from onboard.images import Image
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry import Geometry
from onboard.vision.geometry_settings import Range
from onboard.vision.geometry_warp import Floats
from onboard.vision.settings import Mirror

MIN_RIDGES = 40
ON_A_LINE = 0.007
"""The share of the mirror's radius within which a ridge counts as lying on a line."""
CURVE_POINTS = 60


class LinesFit(NamedTuple):
    profile: Profile
    error_m: float
    """The mean distance on the floor from the seen lines to the true ones, for the nearer half."""
    poses: list[Pose]
    matched: list[float]
    """For each view, the share of its white ridges that lie on a line."""
    seen_m: tuple[float, float]
    """The nearest and the farthest line."""


def fit_lines(profile: Profile, field: Markings, views: Sequence[View]) -> LinesFit:
    profile.require_ahead()
    assert profile.mirror and profile.forward
    check_views(profile, field, views)
    ridges = [enough_ridges(view.image, profile.mirror, view.name) for view in views]
    check_different(views, ridges, profile.mirror)

    mirror, given = ring_of_lines(profile.mirror, ridges), [view.pose for view in views]
    models = [
        Projection(mirror, profile.forward, profile.heights.mirror, field, given, pointed) for pointed in (False, True)
    ]
    _, model, guess = best = align(models, ridges)
    check_size(best, ridges, profile.mirror)
    matches, matched = on_lines(model, guess, ridges, profile.mirror)
    check_fit(views, matched, model.poses(guess))
    fit = as_profile(profile, model, guess, matches, matched)
    check_forward(views, fit.poses)
    return fit


def enough_ridges(image: Image, mirror: Mirror, source: object) -> Ridges:
    ridges = find_ridges(image, mirror)
    if np.count_nonzero(~ridges.dark) < MIN_RIDGES:
        raise InputError(
            source, "shows too few white lines on green carpet", "Check the exposure and the mirror's ring."
        )
    return ridges


def ring_of_lines(mirror: Mirror, ridges: Sequence[Ridges]) -> Mirror:
    """The ring may be drawn far outside the floor, so take the scale of things from the lines themselves."""
    radii = np.abs(np.concatenate([found.pixels for found in ridges]) - complex(*mirror.centre))
    return replace(mirror, inner_radius=0.0, outer_radius=max(1.1 * float(np.percentile(radii, 90)), 10.0))


def on_lines(model: Projection, guess: Floats, ridges: Sequence[Ridges], mirror: Mirror) -> tuple[Matches, list[float]]:
    """The ridges that lie on a line, and their share of each view's white ones."""
    matches = match(model, guess, ridges, ON_A_LINE)
    good = matches.miss < max(ON_A_LINE * model.radius, 1.0)
    white = ~np.concatenate([found.dark for found in ridges]) & (good | ~_on_the_robot(ridges, mirror))
    shares = [float(good[view].sum() / max(view.sum(), 1)) for view in white & (matches.view == np.c_[: len(ridges)])]
    return matches.take(good), shares


def check_size(found: Alignment, ridges: Sequence[Ridges], mirror: Mirror) -> None:
    free = resized(found, [view.without_struts(mirror) for view in ridges])
    # A fit that is poor at any size has another cause.
    if free and min(on_lines(free.model, free.guess, ridges, mirror)[1]) >= MIN_MATCHED:
        raise wrong_size(free)


def as_profile(profile: Profile, model: Projection, guess: Floats, matches: Matches, matched: list[float]) -> LinesFit:
    assert profile.mirror
    floor = model.floor(guess, matches.view, matches.point)
    check_all_round(floor)
    nearest, farthest = np.percentile(np.abs(floor), (0.5, 99.5))
    curve = replace(_curve(model, guess, 1.5 * farthest), mirror_centre=profile.mirror.centre)
    geometry = Geometry(replace(profile, range=curve))

    # The model reads the forward photo as if the mirror were level. The tilt changes that a little.
    (ahead,) = model.pixels(guess, np.array([np.median(np.abs(floor)) + 0j]))
    turn = geometry.locate(ahead.real, ahead.imag)[0]
    poses = [Pose(x, y, heading - turn) for x, y, heading in model.poses(guess).tolist()]
    error = _floor_error(geometry, model.field, poses, matches)
    fitted = replace(profile, range=replace(curve, error_m=round(error, 4)))
    return LinesFit(fitted, error, poses, matched, (float(nearest), float(farthest)))


def _on_the_robot(ridges: Sequence[Ridges], mirror: Mirror) -> Mask:
    """Cables, struts and scratches lie at the same pixels in every photo. One view alone cannot tell."""
    if len(ridges) == 1:
        return np.zeros_like(ridges[0].dark)
    return np.concatenate([np.all([one.also_in(other, mirror) for other in ridges], axis=0) for one in ridges])


def _curve(model: Projection, guess: Floats, reach: float) -> Range:
    tilt = model.tilt(guess)
    flattest = min(math.atan2(reach, model.height) + math.radians(math.hypot(*tilt.lean_deg)), math.radians(89.5))
    angles = np.linspace(0, flattest, 2000)
    radii = model.radii(guess, angles)
    first = max(int(np.argmax(radii > 0)) - 1, 0)
    falling = np.flatnonzero(np.diff(radii[first:]) <= 0.002)
    last = first + int(falling[falling > 5].min(initial=len(angles) - first - 1))
    # Closer together far out, where one pixel covers the most floor.
    chosen = np.unique(np.rint(first + (last - first) * np.linspace(0, 1, CURVE_POINTS) ** 0.6).astype(int))
    rounded = {
        name: tuple(round(value, 5) for value in getattr(tilt, name))
        for name in ("axis_px", "lean_deg", "stretch", "keystone", "skew")
    }
    return Range(
        radius_px=tuple(radii[chosen].round(3).tolist()),
        distance_m=tuple((model.height * np.tan(angles[chosen])).round(4).tolist()),
        tilt=replace(tilt, reach_m=round(float(reach), 2), **rounded),
    )


def _floor_error(geometry: Geometry, field: Markings, poses: list[Pose], matches: Matches) -> float:
    """Measured through the profile as stored, against the field as drawn."""
    bearings, ranges = geometry.locate_all(matches.pixel.real, matches.pixel.imag)
    assert ranges is not None
    near = ranges <= np.median(ranges)
    x, y, heading = np.array(poses)[matches.view[near]].T
    seen = x + 1j * y + ranges[near] * np.exp(1j * (bearings[near] + heading))
    gaps = ((seen - field.places[matches.point[near]]) * field.normals[matches.point[near]].conj()).real
    return float(np.mean(np.abs(gaps)))
