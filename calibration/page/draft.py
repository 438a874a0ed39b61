"""All that Undo takes back."""

from typing import NamedTuple

from calibration.forward import Pixel
from calibration.lines.model import View
from onboard.profile import Profile

Mark = tuple[Pixel, float]
"""A click along the tape, and its distance in metres."""


class Draft(NamedTuple):
    profile: Profile
    views: tuple[View, ...] = ()
    marks: tuple[Mark, ...] = ()
    awaits_fit: bool = False
    """Whether a photo or a mark is newer than the last fit."""
