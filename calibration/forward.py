"""The forward direction in the picture, and whether the picture is flipped."""

import cmath
import math

from msgspec.structs import replace

from onboard.images import Image
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.eye import Eye
from onboard.vision.geometry_settings import Forward

Pixel = tuple[float, float]

LEFT_DEG = (30, 150)
"""The ball's angle from ahead must be in this span, to show which side is left."""


def find_ball(profile: Profile, image: Image, source: object) -> Pixel:
    # An old range curve may be the very thing that is wrong.
    ball = Eye(replace(profile, range=None)).see(image, source).ball
    if ball is None:
        raise InputError(
            source,
            "shows no ball",
            "Put the ball about 0.3 m from the robot (1 m for a mid-size robot), or teach its colour again.",
        )
    return ball.pixel


def with_ahead(profile: Profile, ball: Pixel, source: object) -> Profile:
    """A copy in which `ball` lies straight ahead. The handedness stays as it was.

    A first forward step is not complete until `with_left` has checked the handedness.
    """
    radius, angle = cmath.polar(_from_top(profile, ball, source))
    forward = Forward(
        angle_deg=round(math.degrees(angle), 2),
        flipped=bool(profile.forward and profile.forward.flipped),
        radius_px=round(radius, 1),
        mirror_centre=profile.mirror.centre if profile.mirror else None,
        left_checked=profile.forward.left_checked if profile.forward else False,
    )
    return replace(profile, forward=forward)


def with_left(profile: Profile, ball: Pixel, source: object) -> Profile:
    """A copy in which `ball` lies on the left."""
    profile.require_ahead()
    assert profile.forward
    turn = math.remainder(math.degrees(cmath.phase(_from_top(profile, ball, source))) - profile.forward.angle_deg, 360)
    if not LEFT_DEG[0] <= abs(turn) <= LEFT_DEG[1]:
        cause = f"has the ball {abs(turn):.0f}° from ahead, so it does not show which side is left"
        raise InputError(source, cause, "Put the ball directly to the robot's left.")
    return replace(profile, forward=replace(profile.forward, flipped=turn < 0, left_checked=True))


def describe_forward(forward: Forward) -> str:
    hand = "anticlockwise from there, so the picture is flipped" if forward.flipped else "clockwise from there"
    left = "Now show the ball on the robot's left." if forward.left_checked is False else f"Left is {hand}."
    return f"Ahead is {forward.angle_deg % 360:.1f}° clockwise from the top of the picture. {left}"


def _from_top(profile: Profile, pixel: Pixel, source: object) -> complex:
    """The pixel from the mirror's centre, with its phase clockwise from the top of the picture."""
    profile.require("mirror")
    mirror = profile.mirror
    assert mirror
    offset = 1j * (complex(*pixel) - complex(*mirror.centre))
    if not max(mirror.inner_radius, 5) <= abs(offset) <= mirror.outer_radius:
        raise InputError(source, "has the ball outside the mirror's ring", "Move the ball, or correct the ring.")
    return offset
