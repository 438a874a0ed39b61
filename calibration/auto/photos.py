"""Photos taken from anywhere on the field, and what they must have in common."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.mirror import find_mirror
from onboard.cameras.blur import measure_blur
from onboard.images import Image, size_of
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.settings import Mirror

MAX_PHOTOS = 8
SAME_RING = 0.015
"""Two rings are the same if their centres are within this share of the radius."""


class Photo(NamedTuple):
    name: str
    image: Image


def check_count(count: int, least: int) -> None:
    if not least <= count <= MAX_PHOTOS:
        raise InputError("The calibration", f"needs {least} to {MAX_PHOTOS} photos, not {count}", "Three is best.")


def for_photos(profile: Profile, photos: Sequence[Photo], least: int) -> Profile:
    """A copy that records the photos' size."""
    check_count(len(photos), least)
    for photo in photos[1:]:
        if size_of(photo.image) != size_of(photos[0].image):
            cause = "is {}×{}, but {} is {}×{}".format(*size_of(photo.image), photos[0].name, *size_of(photos[0].image))
            raise InputError(photo.name, cause, "Take all the photos with the same camera settings.")
    return profile.for_picture(size_of(photos[0].image), photos[0].name)


def common_mirror(photos: Sequence[Photo], own: Mirror | None = None) -> Mirror:
    """In a blend of the photos the field fades, while the rim, the robot and the struts stay sharp.

    The profile's `own` ring may have been set by hand, so it stays unless the mirror is found elsewhere.
    """
    blend = sum(photo.image.astype(np.uint16) for photo in photos) // len(photos)
    try:
        found = find_mirror(np.asarray(blend, np.uint8), source=photos[0].name)
    except InputError as error:
        if own:
            return own
        remedy = (
            "Take the photos with the robot's camera, in good light. "
            "Or set the ring first with `calibrate mirror --centre X,Y`."
        )
        raise InputError(error.source, error.cause, remedy) from None
    return own if own and math.dist(own.centre, found.centre) < SAME_RING * found.outer_radius else found


def check_sharp(photos: Sequence[Photo], mirror: Mirror) -> None:
    for photo in photos:
        if (blur := measure_blur(photo.image, mirror)) and blur.blurred:
            raise InputError(photo.name, "is blurred", "Focus the camera on the mirror, and keep the robot still.")
