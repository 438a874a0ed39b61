"""From photos at roughly known poses to a profile with range and tilt, or to a refusal that says why."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.spatial import KDTree

from calibration.lines.align import Matches, align, match
from calibration.lines.field import Field
from calibration.lines.model import Model, Pose
from calibration.lines.ridges import Mask, Ridges, find_ridges
from onboard.images import Image
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry import Geometry
from onboard.vision.geometry_settings import Range
from onboard.vision.geometry_warp import Floats

MAX_VIEWS = 8
MIN_RIDGES = 40
ON_A_LINE = 0.007
"""The share of the mirror's radius within which a ridge counts as lying on a line."""
MIN_MATCHED, MIN_OF_BEST = 0.6, 0.7
MAX_SHIFT_M, MAX_TURN = 0.15, math.radians(20)
MAX_COMMON_TURN = math.radians(9)
MIN_APART_M = 0.15
SECTORS, MIN_SECTORS = 12, 8
CURVE_POINTS = 60


class View(NamedTuple):
    name: str
    image: Image
    pose: Pose


class LinesFit(NamedTuple):
    profile: Profile
    error_m: float
    """The mean distance on the floor from the seen lines to the true ones, for the nearer half."""
    poses: list[Pose]
    matched: list[float]
    """For each view, the share of its white ridges that lie on a line."""
    seen_m: tuple[float, float]
    """The nearest and the farthest line."""


def fit_lines(profile: Profile, field: Field, views: Sequence[View]) -> LinesFit:
    for step in profile.missing_steps():
        if step.name in ("mirror", "forward"):
            raise InputError("The profile", f"lacks the {step.name} step", f"Do that first: {step.command}")
    assert profile.mirror and profile.forward
    _check_views(profile, field, views)
    ridges = [find_ridges(view.image, profile.mirror) for view in views]
    for view, found in zip(views, ridges, strict=True):
        if np.count_nonzero(~found.dark) < MIN_RIDGES:
            raise InputError(view.name, "shows too few white lines on green", "Check the exposure and the ring.")

    given, height = [view.pose for view in views], profile.heights.mirror
    # The ring may be drawn far outside the floor, so take the scale of things from the lines themselves.
    extent = np.percentile(
        np.abs(np.concatenate([found.pixels for found in ridges]) - complex(*profile.mirror.centre)), 90
    )
    mirror = replace(profile.mirror, inner_radius=0.0, outer_radius=max(1.1 * float(extent), 10.0))
    models = [Model(mirror, profile.forward, height, field, given, pointed) for pointed in (False, True)]
    _, model, guess = align(models, ridges)
    matches = match(model, guess, ridges, ON_A_LINE)
    good = matches.miss < max(ON_A_LINE * model.radius, 1.0)
    white = ~np.concatenate([found.dark for found in ridges]) & (good | ~_on_the_robot(ridges))
    matched = [float(good[view].sum() / max(view.sum(), 1)) for view in white & (matches.view == np.c_[: len(views)])]
    _check_fit(views, matched, model.poses(guess))

    matches = matches.take(good)
    floor = model.floor(guess, matches.view, matches.point)
    if np.count_nonzero(np.histogram(np.angle(floor), SECTORS, (-math.pi, math.pi))[0] >= 5) < MIN_SECTORS:
        raise InputError(
            "The photos", "show lines on one side of the robot only", "Add one with the robot turned round."
        )
    nearest, farthest = np.percentile(np.abs(floor), (0.5, 99.5))
    curve = replace(_curve(model, guess, 1.5 * farthest), mirror_centre=profile.mirror.centre)
    geometry = Geometry(replace(profile, range=curve))

    # The model takes ahead from the forward photo as a level mirror would. The tilt changes that a little.
    (ahead,) = model.pixels(guess, np.array([np.median(np.abs(floor)) + 0j]))
    turn = geometry.locate(ahead.real, ahead.imag)[0]
    poses = [Pose(x, y, heading - turn) for x, y, heading in model.poses(guess).tolist()]
    _check_forward(views, poses)
    error = _floor_error(geometry, field, poses, matches)
    fitted = replace(profile, range=replace(curve, error_m=round(error, 4)))
    return LinesFit(fitted, error, poses, matched, (float(nearest), float(farthest)))


def _on_the_robot(ridges: Sequence[Ridges]) -> Mask:
    """Cables, struts and scratches lie at the same pixels in every photo."""
    places = [np.column_stack([found.pixels.real, found.pixels.imag]) for found in ridges]
    gaps = np.array([KDTree(view).query(np.concatenate(places))[0] for view in places])
    return np.asarray(gaps.max(axis=0) < 2.5)


def _check_views(profile: Profile, field: Field, views: Sequence[View]) -> None:
    if not 2 <= len(views) <= MAX_VIEWS:
        raise InputError("The fit", f"takes 2 to {MAX_VIEWS} photos, not {len(views)}", "Three is best.")
    length, width = field.half_size
    for view in views:
        profile.check_picture((view.image.shape[1], view.image.shape[0]), view.name)
        if not (abs(view.pose.x) < 1.2 * length and abs(view.pose.y) < 1.2 * width):
            remedy = f"Give metres from the centre spot: x within ±{length:g} and y within ±{width:g}."
            raise InputError(view.name, f"the pose {view.pose.x:g}, {view.pose.y:g} is off the field", remedy)
    if all(math.dist(view.pose[:2], views[0].pose[:2]) < MIN_APART_M for view in views):
        raise InputError("The photos", "were all taken at one place", "Move the robot between them.")


def _check_fit(views: Sequence[View], matched: list[float], poses: Floats) -> None:
    remedy = (
        "Check its pose (metres, +x toward the yellow goal, +y to the left of that, degrees anticlockwise), "
        "and check the handedness with `calibrate forward --left`. The profile is unchanged."
    )
    worst = int(np.argmin(matched))
    if matched[worst] < max(MIN_MATCHED, MIN_OF_BEST * max(matched)):
        cause = f"poor fit: only {matched[worst]:.0%} of the white in it lies on the field's lines"
        raise InputError(views[worst].name, cause, remedy)
    for view, (x, y, heading) in zip(views, poses, strict=True):
        if math.dist((x, y), view.pose[:2]) > MAX_SHIFT_M or abs(heading - view.pose.heading) > MAX_TURN:
            cause = f"poor fit: it matches the lines only at {x:.2f},{y:.2f},{math.degrees(heading):.0f}"
            raise InputError(view.name, f"{cause}, far from the pose given", remedy)


def _check_forward(views: Sequence[View], poses: list[Pose]) -> None:
    """Headings that are all wrong alike betray a wrong forward direction, which the lines would not mend."""
    turn = float(np.mean([pose.heading - view.pose.heading for view, pose in zip(views, poses, strict=True)]))
    if abs(turn) > MAX_COMMON_TURN:
        cause = f"match the lines only when turned by {math.degrees(turn):.0f}° from the headings given"
        raise InputError("The photos", cause, "Check the headings, and run `calibrate forward` again.")


def _curve(model: Model, guess: Floats, reach: float) -> Range:
    tilt = model.tilt(guess)
    flattest = min(math.atan2(reach, model.height) + math.radians(math.hypot(*tilt.lean_deg)), math.radians(89.5))
    angles = np.linspace(0, flattest, 2000)
    radii = model.radii(guess, angles)
    first = max(int(np.argmax(radii > 0)) - 1, 0)
    falling = np.flatnonzero(np.diff(radii[first:]) <= 0.002)
    last = first + int(falling[falling > 5].min(initial=len(angles) - first - 1))
    # Closer together far out, where a pixel is worth most.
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


def _floor_error(geometry: Geometry, field: Field, poses: list[Pose], matches: Matches) -> float:
    """Measured through the profile as stored, against the field as drawn."""
    bearings, ranges = geometry.locate_all(matches.pixel.real, matches.pixel.imag)
    assert ranges is not None
    near = ranges <= np.median(ranges)
    x, y, heading = np.array(poses)[matches.view[near]].T
    seen = x + 1j * y + ranges[near] * np.exp(1j * (bearings[near] + heading))
    gaps = ((seen - field.places[matches.point[near]]) * field.normals[matches.point[near]].conj()).real
    return float(np.mean(np.abs(gaps)))
