"""What a profile says about the size of the game that its robot plays."""

import math

import numpy as np

from onboard.field import FIELDS, Field
from onboard.profile import Profile
from onboard.vision.geometry_settings import Heights

_BEYOND_JUNIOR_M = 3.5
"""No two places on a junior field are this far apart."""
_JUNIOR_BODY_M = 0.25
"""A junior robot's own body hides less of the floor than this."""
_LARGE_BALL_M = 0.06


def stated_field(profile: Profile) -> Field | None:
    return FIELDS[profile.field] if isinstance(profile.field, str) else profile.field


def reach_of(profile: Profile) -> float:
    """The farthest range that the profile can measure, or zero."""
    curve = profile.current_range
    return min(curve.distance_m[-1], curve.tilt.reach_m if curve.tilt else math.inf) if curve else 0.0


def ball_radius(profile: Profile) -> float | None:
    """None for a large robot that has kept the junior heights. Only their ratios matter to range, so some do."""
    curve, mirror = profile.current_range, profile.mirror
    nearest = np.interp(mirror.inner_radius, curve.radius_px, curve.distance_m) if curve and mirror else 0.0
    large = reach_of(profile) > _BEYOND_JUNIOR_M and nearest > _JUNIOR_BODY_M
    return None if large and profile.heights.ball == Heights().ball else profile.heights.ball


def field_of(profile: Profile, otherwise: Field | None = None) -> Field:
    """The profile's own field, or else the one that its player expects, or else that of its ball's league."""
    ball = ball_radius(profile)
    return stated_field(profile) or otherwise or FIELDS["junior" if ball and ball < _LARGE_BALL_M else "midsize"]
