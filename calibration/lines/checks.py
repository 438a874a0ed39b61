"""Checks that refuse bad photos, or a bad fit to them."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from calibration.lines.field import Markings, Points
from calibration.lines.model import Pose, View
from calibration.lines.ridges import Ridges
from onboard.images import size_of
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry_warp import Floats
from onboard.vision.settings import Mirror

MAX_VIEWS = 30
MIN_APART_M = 0.15
MIN_MATCHED, MIN_OF_BEST = 0.6, 0.7
MAX_SHIFT_M, MAX_TURN = 0.15, math.radians(20)
SECTORS, MIN_SECTORS = 12, 8
MAX_COMMON_TURN = math.radians(9)


def check_views(profile: Profile, field: Markings, views: Sequence[View]) -> None:
    if not 2 <= len(views) <= MAX_VIEWS:
        raise InputError("The fit", f"needs 2 to {MAX_VIEWS} photos, not {len(views)}", "Three is best.")
    length, width = field.half_size
    for view in views:
        profile.check_picture(size_of(view.image), view.name)
        if not (abs(view.pose.x) < 1.2 * length and abs(view.pose.y) < 1.2 * width):
            remedy = f"Give metres from the centre spot: x within ±{length:g} and y within ±{width:g}."
            raise InputError(
                view.name, f"has the pose {view.pose.x:g}, {view.pose.y:g}, which is off the field", remedy
            )
    if all(math.dist(view.pose[:2], views[0].pose[:2]) < MIN_APART_M for view in views):
        raise InputError("The photos", "were all taken at one place", "Move the robot between them.")


def check_different(views: Sequence[View], ridges: Sequence[Ridges], mirror: Mirror) -> None:
    """One view cannot belong to two poses, and photos that all show one view cannot check each other."""
    remedy = "Check the file names, and move the robot between the photos."
    for (one, first), (other, second) in combinations(zip(views, ridges, strict=True), 2):
        alike = _near(one.pose, other.pose) or _near(one.pose, other.pose.opposite)
        if not alike and first.same_view(second, mirror):
            raise InputError(other.name, f"shows the same view as {one.name}, but has another pose", remedy)
    if all(ridges[0].same_view(found, mirror) for found in ridges[1:]):
        raise InputError("The photos", "all show the same view of the lines", remedy)


def _near(one: Pose, other: Pose) -> bool:
    turn = math.remainder(one.heading - other.heading, math.tau)
    return math.dist(one[:2], other[:2]) <= MAX_SHIFT_M and abs(turn) <= MAX_TURN


def check_fit(views: Sequence[View], matched: list[float], poses: Floats) -> None:
    remedy = (
        "Check its pose: +x points to the yellow goal, +y to the left of that, and degrees count anticlockwise. "
        "Also check left and right with `calibrate forward --left`. The profile is unchanged."
    )
    check_matched([view.name for view in views], matched, remedy)
    for view, (x, y, heading) in zip(views, poses, strict=True):
        if not _near(Pose(x, y, heading), view.pose):
            cause = f"gives a poor fit. It matches the lines only at {x:.2f},{y:.2f},{math.degrees(heading):.0f}"
            raise InputError(view.name, f"{cause}, which is far from the pose that you gave", remedy)


def check_matched(names: Sequence[str], matched: list[float], remedy: str) -> None:
    worst = int(np.argmin(matched))
    if matched[worst] < max(MIN_MATCHED, MIN_OF_BEST * max(matched)):
        cause = f"gives a poor fit. Only {matched[worst]:.0%} of the white in it lies on the field's lines"
        raise InputError(names[worst], cause, remedy)


def check_all_round(floor: Points) -> None:
    if np.count_nonzero(np.histogram(np.angle(floor), SECTORS, (-math.pi, math.pi))[0] >= 5) < MIN_SECTORS:
        remedy = "Turn the robot round, and add another photo."
        raise InputError("The photos", "show lines on one side of the robot only", remedy)


def check_forward(views: Sequence[View], poses: list[Pose]) -> None:
    """If all headings are wrong by the same angle, the forward direction is wrong. The fit cannot correct that."""
    turn = float(np.mean([pose.heading - view.pose.heading for view, pose in zip(views, poses, strict=True)]))
    if abs(turn) > MAX_COMMON_TURN:
        cause = f"match the lines only if all your headings are turned by {math.degrees(turn):.0f}°"
        raise InputError("The photos", cause, "Check the headings, and run `calibrate forward` again.")
