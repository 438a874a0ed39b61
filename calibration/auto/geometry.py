"""Range and tilt from photos at unknown poses, and the checks that the result can be trusted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.auto.candidates import Candidates
from calibration.auto.goals import Landmarks
from calibration.auto.photos import Photo
from calibration.auto.poses import PoseFinder
from calibration.auto.uncertainty import Uncertainty, difference, estimate_uncertainty, judged_range
from calibration.lines.align import Alignment, Matches
from calibration.lines.checks import check_matched
from calibration.lines.field import Markings
from calibration.lines.fit import check_size, enough_ridges, on_lines
from calibration.lines.model import Pose
from onboard.profile import Profile
from onboard.support.errors import InputError

MAX_UNCERTAINTY = Uncertainty(range=0.06, bearing=math.radians(2.5))
AMBIGUOUS_COST, AMBIGUOUS_DIFFERENCE = 30.0, 0.06
"""Another fit that costs less than this much more must not differ in range by more than this share."""
ANOTHER_PHOTO = "Add another photo. Turn the robot round for it, and put it about 0.3 m from a corner of the lines."


class LocatedPhotos(NamedTuple):
    alignment: Alignment
    matches: Matches
    matched: list[float]
    uncertainty: Uncertainty
    views: list[int]
    """The photos that were fitted. One that shows the same view as an earlier one adds nothing."""
    opposite: list[bool]
    """For each of those, whether the goals say that the robot stood opposite to its pose in the alignment."""
    goals: list[Candidates]
    """For every photo, the candidates that stand where the goals must be."""


def locate_photos(
    profile: Profile, field: Markings, photos: Sequence[Photo], candidates: Sequence[Candidates]
) -> LocatedPhotos:
    mirror, forward = profile.mirror, profile.forward
    assert mirror and forward
    every = [enough_ridges(photo.image, mirror, photo.name) for photo in photos]
    views: list[int] = []
    for index, found in enumerate(every):
        if not any(found.same_view(every[earlier], mirror) for earlier in views):
            views.append(index)
    ridges = [every[index] for index in views]
    landmarks = [Landmarks(candidates[index], field, forward) for index in views]
    best, *others = PoseFinder(profile, field, ridges, landmarks).alignments()
    check_size(best, ridges, mirror)
    matches, matched = on_lines(best.model, best.guess, ridges, mirror)
    remedy = "Take white things off the field, and check that your field has the size that the profile gives."
    check_matched([photos[index].name for index in views], matched, remedy)

    for other in others:
        if other.cost < best.cost + AMBIGUOUS_COST and difference(best, other, mirror).range > AMBIGUOUS_DIFFERENCE:
            raise InputError("The photos", "fit the field's lines in two different ways", ANOTHER_PHOTO)
    uncertainty = estimate_uncertainty(best, matches, mirror)
    if uncertainty.range > MAX_UNCERTAINTY.range or uncertainty.bearing > MAX_UNCERTAINTY.bearing:
        shown = "were all taken at one place" if len(views) == 1 else "show too few lines near the robot"
        errors = f"{uncertainty.range:.0%} and {math.degrees(uncertainty.bearing):.0f}°"
        risk = f"up to {judged_range(field):g} m away, the ball's range and bearing could be wrong by {errors}"
        raise InputError("The photos", f"{shown}. So {risk}", ANOTHER_PHOTO)

    opposite = []
    goals: list[Candidates] = [{} for _ in photos]
    for index, marks, values in zip(views, landmarks, best.model.poses(best.guess).tolist(), strict=True):
        pose = Pose(*values)
        opposite.append(bool(np.less(*marks.agreement(complex(pose.x, pose.y), pose.heading))))
        goals[index] = marks.confirmed(pose.opposite if opposite[-1] else pose)
    return LocatedPhotos(best, matches, matched, uncertainty, views, opposite, goals)
