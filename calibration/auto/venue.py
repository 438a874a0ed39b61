"""At a new venue: learn the colours again with no click, and check the stored geometry against the field's lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from calibration.auto import describe_colours
from calibration.auto.candidates import find_candidates
from calibration.auto.colours import Place, choose_ball, facing_goals, with_colours
from calibration.auto.geometry import LocatedPhotos, locate_photos
from calibration.auto.photos import Photo, common_mirror, for_photos
from calibration.auto.uncertainty import judged_range
from calibration.lines.field import Markings
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry import Geometry

MOST_CHANGE = 0.1


class VenueFit(NamedTuple):
    profile: Profile
    """It has no range if the geometry is wrong, so that the robot may not drive with it."""
    places: dict[str, Place]
    geometry_fault: str | None
    range_change: float | None
    """The share by which the stored ranges differ from the lines, at the 90th percentile. None if not checked."""
    unchecked: str | None
    """Why the geometry could not be checked."""


def calibrate_venue(profile: Profile, field: Markings | None, photos: Sequence[Photo]) -> VenueFit:
    """The ball must show in one photo. A profile that has no mirror yet gets one. Lines need a `field`."""
    profile = for_photos(profile, photos, least=1)
    mirror = profile.mirror or common_mirror(photos)
    profile = replace(profile, mirror=mirror)
    candidates = [find_candidates(photo.image, mirror) for photo in photos]
    clearest = max(range(len(photos)), key=lambda index: candidates[index]["ball"][:1])
    ball = choose_ball(candidates[clearest]["ball"], photos[clearest].name)

    goals, change, unchecked = [facing_goals(each) for each in candidates], None, None
    if profile.forward is None or profile.current_range is None:
        unchecked = "Forward and range are not calibrated yet."
    elif field is None:
        unchecked = "The profile does not say where the field's lines are."
    else:
        try:
            located = locate_photos(profile, field, photos, candidates)
            goals, change = located.goals, _range_change(profile, located)
        except InputError as error:
            unchecked = str(error)
    found = [each | {"ball": [ball] if index == clearest else []} for index, each in enumerate(goals)]
    profile, places = with_colours(profile, photos, found)
    if change is None or change <= MOST_CHANGE:
        return VenueFit(profile, places, None, change, unchecked)
    fault = (
        f"The stored ranges are {'over 100%' if change > 1 else f'{change:.0%}'} wrong, measured by the lines. So the "
        "mirror has probably moved. The robot may not drive until you calibrate the range again. "
        "Check the forward direction too."
    )
    return VenueFit(replace(profile, range=None), places, fault, change, None)


def describe_venue(fit: VenueFit) -> str:
    if fit.range_change is None:
        verdict = f"The stored ranges were not checked. {fit.unchecked}"
    else:
        verdict = (
            fit.geometry_fault or f"The stored ranges agree with this field's lines to within {fit.range_change:.0%}."
        )
    return f"{describe_colours(fit.profile, fit.places)}\n{verdict}"


def _range_change(profile: Profile, located: LocatedPhotos) -> float:
    """Compare at the lines that were seen, because the new fit is most accurate there."""
    _, model, guess = located.alignment
    matches = located.matches
    true = np.abs(model.floor(guess, matches.view, matches.point))
    near = true <= max(judged_range(model.field), np.percentile(true, 20))
    _, stored = Geometry(profile).locate_all(matches.pixel.real[near], matches.pixel.imag[near])
    assert stored is not None and profile.range
    # A tape that ends early gives no range out there, which is not a wrong range.
    measured = np.isfinite(stored) | (true[near] < 0.8 * profile.range.distance_m[-1])
    errors = np.minimum(np.abs(stored / true[near] - 1), 10)[measured]
    if not errors.size:
        raise InputError("The photos", "show no line within the calibrated range", "Put the robot nearer to a line.")
    return float(np.percentile(errors, 90))
