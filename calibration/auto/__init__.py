"""A whole calibration from two or three photos, with no click and no typed pose."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from calibration.auto.candidates import GOALS, Candidate, Candidates, find_candidates
from calibration.auto.colours import Place, choose_ball, with_colours
from calibration.auto.geometry import locate_photos
from calibration.auto.photos import Photo, check_sharp, common_mirror, for_photos
from calibration.auto.uncertainty import Uncertainty, judged_range
from calibration.forward import Pixel, describe_forward, find_ball, with_ahead, with_left
from calibration.heights import describe_heights, with_field_heights, with_heights
from calibration.lines.field import Markings
from calibration.lines.fit import LinesFit, as_profile
from calibration.lines.model import View
from calibration.lines.report import describe_lines
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry_settings import Forward

__all__ = ["AutoFit", "Photo", "calibrate_auto", "describe_auto", "describe_colours"]

BASE_UNCERTAINTY = Uncertainty(range=0.03, bearing=math.radians(0.5))
"""Errors that the lines cannot show. They come from the mirror's height, and from finding the ball's middle."""


class AutoFit(NamedTuple):
    profile: Profile
    lines: LinesFit
    views: list[View]
    places: dict[str, Place]
    """Where each colour was learned."""
    range_error: float
    """The range error, as a share of the range, that 90% of the balls within `reach_m` stay below."""
    bearing_error: float
    reach_m: float


def calibrate_auto(
    profile: Profile,
    field: Markings,
    photos: Sequence[Photo],
    robot: str | None = None,
    mirror_height: float | None = None,
) -> AutoFit:
    """The first photo has the ball straight ahead, and the second has it on the robot's left.

    The heights are the usual ones for the field's size, unless the profile, `robot` or `mirror_height` gives others.
    """
    profile = for_photos(profile, photos, least=2)
    profile = with_heights(with_field_heights(profile, field), robot, mirror=mirror_height)
    mirror, earlier = common_mirror(photos, profile.mirror), profile.forward
    check_sharp(photos, mirror)
    # The old range may be wrong, and would mislead the ball finder.
    profile = replace(profile, mirror=mirror, range=None, field=field.described or profile.field)
    candidates = [find_candidates(photo.image, mirror) for photo in photos]
    balls = _moved_balls(photos, candidates)
    profile = _with_forward(profile, photos, [ball.pixel for ball in balls])
    _check_handedness(earlier, profile.forward)

    located = locate_photos(profile, field, photos, candidates)
    found = [goals | {"ball": balls[index : index + 1]} for index, goals in enumerate(located.goals)]
    profile, places = with_colours(profile, photos, found)
    # Measure forward with the ball finder that is used in play, so that any bias in the ball's middle cancels out.
    profile = _with_forward(profile, photos, [_as_seen(profile, *pair) for pair in zip(photos, balls, strict=False)])

    fit = as_profile(profile, *located.alignment[1:], located.matches, located.matched)
    poses = [pose.opposite if turned else pose for pose, turned in zip(fit.poses, located.opposite, strict=True)]
    poses = [pose._replace(heading=math.remainder(pose.heading, math.tau)) for pose in poses]
    views = [View(*photos[index], pose) for index, pose in zip(located.views, poses, strict=True)]
    in_range, in_bearing = map(math.hypot, located.uncertainty, BASE_UNCERTAINTY)
    return AutoFit(fit.profile, fit._replace(poses=poses), views, places, in_range, in_bearing, judged_range(field))


def describe_auto(fit: AutoFit) -> str:
    assert fit.profile.forward
    lines = [describe_colours(fit.profile, fit.places), describe_forward(fit.profile.forward)]
    if fit.profile.forward.flipped:
        lines.append("If your camera does not flip its picture, you may have swapped the first two photos.")
    lines += [describe_lines(fit.lines, fit.views), describe_heights(fit.profile.heights)]
    errors = f"{math.degrees(fit.bearing_error):.1f}° and {fit.range_error:.0%}"
    lines.append(
        f"Up to {fit.reach_m:g} m away, the ball's bearing and range should be right to within about {errors}."
    )
    if len(fit.views) == 1:
        lines.append("All the photos were taken at one place. Add one from another place for a better result.")
    return "\n".join(lines)


def describe_colours(profile: Profile, places: dict[str, Place]) -> str:
    where = "Learned the {} at {:.0f},{:.0f} in photo {}."
    lines = [
        where.format(f"{name} goal" if name in GOALS else name, *pixel, index + 1)
        for name, (index, pixel) in places.items()
    ]
    for name in (name for name in GOALS if name not in places):
        kept = (
            "Its colour stays as it was"
            if profile.here.colours and profile.here.colours.shades(name)
            else "Its colour is not taught yet"
        )
        lines.append(
            f"No photo shows the {name} goal clearly. {kept}. "
            "Add a photo that is taken nearer to it, or click it yourself."
        )
    return "\n".join(lines)


def _moved_balls(photos: Sequence[Photo], candidates: Sequence[Candidates]) -> list[Candidate]:
    """The ball in each of the first two photos. What does not move between them is part of the robot."""
    balls = []
    for index in (0, 1):
        own, others = candidates[index]["ball"], candidates[1 - index]["ball"]
        moved = [ball for ball in own if not any(ball.covers(other.pixel) for other in others)]
        if own and not moved and len(own) == len(others):
            cause = f"has the ball at the same place as {photos[0].name}, or shows no ball"
            raise InputError(
                photos[1].name, cause, "Put the ball ahead for the first photo, and on the left for the second."
            )
        balls.append(choose_ball(moved, photos[index].name))
    return balls


def _with_forward(profile: Profile, photos: Sequence[Photo], balls: Sequence[Pixel]) -> Profile:
    return with_left(with_ahead(profile, balls[0], photos[0].name), balls[1], photos[1].name)


def _check_handedness(earlier: Forward | None, found: Forward | None) -> None:
    """The field looks the same in a mirror, so only an earlier calibration can show that the photos are swapped.

    A change from flipped to not flipped is allowed, because that is how a team corrects this mistake.
    """
    if earlier and earlier.left_checked is not False and not earlier.flipped and found and found.flipped:
        remedy = (
            "Put the ball ahead for the first photo, and on the robot's left for the second. "
            "If the camera does flip its picture now, first run `calibrate forward --left`."
        )
        raise InputError("The photos", "have left and right swapped, compared with the profile", remedy)


def _as_seen(profile: Profile, photo: Photo, ball: Candidate) -> Pixel:
    seen = find_ball(profile, photo.image, photo.name)
    if not ball.covers(seen):
        cause = "has something at {:.0f},{:.0f} that the robot would mistake for the ball".format(*seen)
        raise InputError(photo.name, cause, "Take it off the field, or cover it if it is on the robot.")
    return seen
