"""The actions of the page's Camera step: venues, light and focus."""

from msgspec.structs import replace

from calibration.camera.focus import find_focus
from calibration.page.actions import Action
from calibration.page.draft import Draft
from calibration.page.session import EditSession
from onboard.cameras.live import LiveCamera
from onboard.cameras.settings import Light
from onboard.profile import Profile
from onboard.support.errors import InputError

MAX_VENUES = 100
SAME_FOCUS = 0.04
"""As a share of the lens's travel. Over all of it, the picture's scale changes by about 5%."""


def at_venue(session: EditSession, name: str) -> Profile:
    """The draft at this venue. Unsaved changes to light and colours move to a new venue, as they were made for it."""
    before, profile = session.profile, session.profile.at_venue(name)
    if len(profile.venues) > MAX_VENUES:
        raise InputError("The profile", f"already has {MAX_VENUES} venues", "Delete one first.")
    left = before.venue_name
    if profile.venue not in before.venues and left in before.venues and left in session.saved.venues:
        return replace(profile, venues=profile.venues | {left: session.saved.venues[left]})
    return profile


class UseVenue(Action, frozen=True):
    name: str

    def apply(self, session: EditSession) -> str:
        left, was = session.profile.venue_name, session.profile.here
        session.change(profile=at_venue(session, self.name))
        if session.profile.venues.get(left, was) != was:
            return f"The venue is now {session.profile.venue}. It has your changes, and {left} stays as it was saved."
        return f"The venue is now {session.profile.venue}."


class DeleteVenue(Action, frozen=True):
    name: str

    def apply(self, session: EditSession) -> str:
        profile = session.profile
        if self.name != profile.venue_name:
            raise InputError("That venue", "is no longer the chosen one", "Choose it again to delete it.")
        venues = {name: venue for name, venue in profile.venues.items() if name != self.name}
        session.change(profile=replace(profile, venue=next(iter(venues), Profile().venue), venues=venues))
        return f"Deleted {profile.venue}. Undo brings it back."


class StartAgain(Action, frozen=True):
    """For a new camera or picture size. Limits, heights and the match's options stay."""

    def apply(self, session: EditSession) -> str:
        camera = replace(session.profile.camera, resolution=None, sensor_crop=None)
        blank = replace(session.profile, camera=camera, mirror=None, forward=None, range=None, venues={})
        session.change(profile=blank, views=(), marks=(), shots=())
        return "Cleared the calibration and the venues. Undo brings them back."


class SetLight(Action, frozen=True):
    light: Light | None = None

    def apply(self, session: EditSession) -> str:
        session.controls.require_camera()
        if self.light == session.profile.here.light:
            session.controls.set_light(self.light)
        session.change(profile=session.profile.with_here(light=self.light))
        return "Exposure and white balance are " + ("locked." if self.light else "automatic.")


def refocused(draft: Draft, camera: LiveCamera) -> Draft:
    """Focus the camera. If the focus changes, drop the range, photos and marks, which depend on it."""
    if (travel := camera.limits.focus) is None:
        raise InputError("This camera", "has no focus motor", "Turn its lens by hand until the picture is sharp.")
    before, position = camera.read().focus, find_focus(camera)
    slack = SAME_FOCUS * (travel[1] - travel[0])
    if _depends_on_focus(draft) and before is not None and abs(position - before) < slack:
        camera.set_focus(before)
        return draft
    return Draft(replace(draft.profile, camera=draft.profile.camera.with_focus(position, camera.limits), range=None))


def _depends_on_focus(draft: Draft) -> bool:
    return bool(draft.profile.range or draft.views or draft.marks or draft.shots)


class FindFocus(Action, frozen=True):
    def apply(self, session: EditSession) -> str:
        before = session.draft
        with session.controls.temporarily() as camera:
            draft = refocused(before, camera)
        if draft.profile == before.profile:
            return "The focus is already right."
        session.change(**draft._asdict())
        redo = " It changes the picture's scale, so do the Range step again, with new photos or marks."
        return f"Found the focus.{redo if _depends_on_focus(before) else ''}"
