"""The work in progress. Undo and Redo move between drafts."""

from typing import NamedTuple, TypeVar

from calibration.auto import Photo
from calibration.forward import Pixel
from calibration.lines.model import View
from onboard.profile import Profile
from onboard.support.errors import InputError

T = TypeVar("T")
Mark = tuple[Pixel, float]
"""A click along the tape, and its distance in metres."""


class Draft(NamedTuple):
    profile: Profile
    views: tuple[View, ...] = ()
    marks: tuple[Mark, ...] = ()
    awaits_fit: bool = False
    """Whether a photo or a mark is newer than the last fit."""
    shots: tuple[Photo, ...] = ()
    """The Start step's photos, which have no poses."""

    @property
    def has_measurements(self) -> bool:
        """Whether it holds work that is not in its profile yet."""
        return bool(self.shots or (self.awaits_fit and (self.views or self.marks)))


def item_at(items: tuple[T, ...], index: int) -> T:
    if not 0 <= index < len(items):
        raise InputError("That one", "is no longer in the list", "Reload the page.")
    return items[index]


def spliced(items: tuple[T, ...], index: int, *new: T) -> tuple[T, ...]:
    """The items with `new`, which may be nothing, in place of the one at `index`."""
    return (*items[:index], *new, *items[index + 1 :])
