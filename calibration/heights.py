"""The heights of mirror, ball and marker, as the user gives them."""

import msgspec

from calibration.lines.field import Markings
from onboard.profile import Profile
from onboard.support.settings import convert
from onboard.vision.geometry_settings import ROBOT_HEIGHTS, Heights

MIDSIZE_FROM_M = 4.0
"""A field longer than this is one for mid-size robots."""


def with_field_heights(profile: Profile, field: Markings) -> Profile:
    """A copy with the usual heights for a field of this size, unless the profile has heights of its own."""
    large = 2 * field.half_size[0] > MIDSIZE_FROM_M
    return with_heights(profile, "midsize") if large and profile.heights == Heights() else profile


def with_heights(profile: Profile, robot: str | None = None, **metres: float | None) -> Profile:
    """A copy with a league's usual heights, if one is named, and then with each height that is given."""
    heights = msgspec.structs.asdict(ROBOT_HEIGHTS[robot] if robot else profile.heights)
    given = {name: height for name, height in metres.items() if height is not None}
    return msgspec.structs.replace(profile, heights=convert(heights | given, Heights, "Heights, in metres"))


def describe_heights(heights: Heights) -> str:
    return f"Heights: mirror {heights.mirror:g} m, ball's centre {heights.ball:g} m, marker {heights.marker:g} m."
