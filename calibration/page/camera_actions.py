"""The actions of the page's Camera step: venues, light and focus."""

from msgspec.structs import replace

from calibration.camera.focus import find_focus
from calibration.page.actions import Action
from calibration.page.draft import Draft
from calibration.page.workshop import Workshop
from onboard.cameras.live import LiveCamera
from onboard.cameras.settings import Light
from onboard.profile import Profile
from onboard.support.errors import InputError

MAX_VENUES = 100
SAME_FOCUS = 0.04
"""As a share of the lens's travel. Over all of it, the picture's scale changes by about 5%."""


def at_venue(shop: Workshop, name: str) -> Profile:
    """The draft at this venue. A new one takes the unsaved light and colours with it, since they were set for it."""
    before, profile = shop.profile, shop.profile.at_venue(name)
    if len(profile.venues) > MAX_VENUES:
        raise InputError("The profile", f"already has {MAX_VENUES} venues", "Delete one first.")
    left = before.venue_name
    if profile.venue not in before.venues and left in before.venues and left in shop.saved.venues:
        return replace(profile, venues=profile.venues | {left: shop.saved.venues[left]})
    return profile


class UseVenue(Action, frozen=True):
    name: str

    def apply(self, shop: Workshop) -> str:
        left, was = shop.profile.venue_name, shop.profile.here
        shop.change(profile=at_venue(shop, self.name))
        if shop.profile.venues.get(left, was) != was:
            return f"The venue is now {shop.profile.venue}. It has your changes, and {left} is as it was saved."
        return f"The venue is now {shop.profile.venue}."


class DeleteVenue(Action, frozen=True):
    name: str

    def apply(self, shop: Workshop) -> str:
        profile = shop.profile
        if self.name != profile.venue_name:
            raise InputError("That venue", "is no longer the chosen one", "Choose it again to delete it.")
        venues = {name: venue for name, venue in profile.venues.items() if name != self.name}
        shop.change(profile=replace(profile, venue=next(iter(venues), Profile().venue), venues=venues))
        return f"Deleted {profile.venue}. Undo brings it back."


class StartAgain(Action, frozen=True):
    """For a new camera or picture size. Limits, heights and the match's options stay."""

    def apply(self, shop: Workshop) -> str:
        camera = replace(shop.profile.camera, resolution=None, sensor_crop=None)
        blank = replace(shop.profile, camera=camera, mirror=None, forward=None, range=None, venues={})
        shop.change(profile=blank, views=(), marks=(), shots=())
        return "Cleared the calibration and the venues. Undo brings them back."


class SetLight(Action, frozen=True):
    light: Light | None = None

    def apply(self, shop: Workshop) -> str:
        shop.controls.require_camera()
        if self.light == shop.profile.here.light:
            shop.controls.set_light(self.light)
        shop.change(profile=shop.profile.with_here(light=self.light))
        return "Exposure and white balance are " + ("locked." if self.light else "automatic.")


def refocused(draft: Draft, camera: LiveCamera) -> Draft:
    """Focus the camera. Range, photos and marks belong to the focus that they had, and go if that was wrong."""
    if (travel := camera.limits.focus) is None:
        raise InputError("This camera", "has no focus motor", "Turn its lens by hand until the blur is least.")
    before, position = camera.read().focus, find_focus(camera)
    slack = SAME_FOCUS * (travel[1] - travel[0])
    if _depends_on_focus(draft) and before is not None and abs(position - before) < slack:
        camera.set_focus(before)
        return draft
    return Draft(replace(draft.profile, camera=draft.profile.camera.with_focus(position, camera.limits), range=None))


def _depends_on_focus(draft: Draft) -> bool:
    return bool(draft.profile.range or draft.views or draft.marks or draft.shots)


class FindFocus(Action, frozen=True):
    def apply(self, shop: Workshop) -> str:
        before = shop.draft
        with shop.controls.trying() as camera:
            draft = refocused(before, camera)
        if draft.profile == before.profile:
            return "The focus is already right."
        shop.change(**draft._asdict())
        redo = " It changes the picture's scale, so do the Range step again, with new photos or marks."
        return f"Found the focus.{redo if _depends_on_focus(before) else ''}"
