"""Range and tilt from photos at unknown poses, and whether to believe them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.auto.doubt import Doubt, difference, doubt_of, reach_of
from calibration.auto.goals import Landmarks
from calibration.auto.photos import Photo
from calibration.auto.poses import PoseFinder
from calibration.auto.things import Things
from calibration.lines.align import Alignment, Matches
from calibration.lines.checks import check_matched
from calibration.lines.field import Field
from calibration.lines.fit import check_size, enough_ridges, on_lines
from calibration.lines.model import Pose
from onboard.profile import Profile
from onboard.support.errors import InputError

MOST_DOUBT = Doubt(range=0.06, bearing=math.radians(2.5))
RIVAL_COST, RIVAL_DIFFERENCE = 30.0, 0.06
"""Another fit that costs less than this much more must not differ in range by more than this share."""
ANOTHER_PHOTO = (
    "Add a photo from another place, with the robot turned round and about 0.3 m from a corner of the lines."
)


class Placed(NamedTuple):
    alignment: Alignment
    matches: Matches
    matched: list[float]
    doubt: Doubt
    views: list[int]
    """The photos that were fitted. One that shows the same view as an earlier one adds nothing."""
    opposite: list[bool]
    """For each of those, whether the goals say that the robot stood opposite to its pose in the alignment."""
    goals: list[Things]
    """For every photo, the things that stand where the goals must be."""


def place_photos(profile: Profile, field: Field, photos: Sequence[Photo], things: Sequence[Things]) -> Placed:
    mirror, forward = profile.mirror, profile.forward
    assert mirror and forward
    every = [enough_ridges(photo.image, mirror, photo.name) for photo in photos]
    views: list[int] = []
    for index, found in enumerate(every):
        if not any(found.same_view(every[earlier], mirror) for earlier in views):
            views.append(index)
    ridges = [every[index] for index in views]
    landmarks = [Landmarks(things[index], field, forward) for index in views]
    best, *others = PoseFinder(profile, field, ridges, landmarks).alignments()
    check_size(best, ridges, mirror)
    matches, matched = on_lines(best.model, best.guess, ridges, mirror)
    remedy = "Check that the field has the size of the one that you chose, and take white things off it."
    check_matched([photos[index].name for index in views], matched, remedy)

    for other in others:
        if other.cost < best.cost + RIVAL_COST and difference(best, other, mirror).range > RIVAL_DIFFERENCE:
            raise InputError("The photos", "fit the field's lines in two different ways", ANOTHER_PHOTO)
    doubt = doubt_of(best, matches, mirror)
    if doubt.range > MOST_DOUBT.range or doubt.bearing > MOST_DOUBT.bearing:
        shown = "were all taken at one place" if len(views) == 1 else "show too few lines near the robot"
        risk = f"{doubt.range:.0%} and {math.degrees(doubt.bearing):.0f}° wrong within {reach_of(field):g} m"
        raise InputError("The photos", f"{shown}, so the ball's place could be {risk}", ANOTHER_PHOTO)

    opposite = []
    goals: list[Things] = [{} for _ in photos]
    for index, marks, values in zip(views, landmarks, best.model.poses(best.guess).tolist(), strict=True):
        pose = Pose(*values)
        opposite.append(bool(np.less(*marks.agreement(complex(pose.x, pose.y), pose.heading))))
        goals[index] = marks.confirmed(pose.opposite if opposite[-1] else pose)
    return Placed(best, matches, matched, doubt, views, opposite, goals)
