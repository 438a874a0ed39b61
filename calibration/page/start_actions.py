"""The actions of the page's Start step, which calibrate with no click in the picture."""

from typing import Annotated

from msgspec import Meta

from calibration.auto import Photo, calibrate_auto, describe_auto
from calibration.auto.colours import find_ball_place
from calibration.auto.photos import MAX_PHOTOS, common_mirror
from calibration.auto.venue import calibrate_venue, describe_venue
from calibration.camera.exposure import expose_for_ball, lock_automatic
from calibration.page.actions import Action
from calibration.page.camera_actions import at_venue, refocused
from calibration.page.draft import Draft, spliced
from calibration.page.feed import Snapshot
from calibration.page.session import EditSession
from onboard.cameras.blur import measure_blur
from onboard.support.errors import InputError


class TakePhoto(Action, frozen=True):
    """Keep a photo, in place of an earlier one or as the next. For the very first, focus and exposure are set."""

    index: Annotated[int, Meta(ge=0, lt=MAX_PHOTOS)]
    frame: int | None = None

    def apply(self, session: EditSession) -> str:
        session.require_field()
        draft, shots = session.draft, session.draft.shots
        if self.index > len(shots):
            raise InputError(f"Photo {len(shots) + 1}", "is missing", "Take that one first.")
        if session.controls.camera and self.index == 0 and len(shots) <= 1:
            draft, snapshot = _with_camera_set(session, draft, focus=True)
        else:
            snapshot = session.feed.snapshot(self.frame)
        name = snapshot.name if session.feed.photos else f"Photo {self.index + 1}"
        profile = draft.profile.for_picture(snapshot.size, snapshot.name, snapshot.frame.crop)
        shots = spliced(shots, self.index, Photo(name, snapshot.frame.image))
        session.change(**draft._replace(profile=profile, shots=shots)._asdict())
        return f"Kept photo {self.index + 1}."


class DropPhotos(Action, frozen=True):
    def apply(self, session: EditSession) -> str:
        session.change(shots=())
        return "Removed the photos. Undo brings them back."


class Calibrate(Action, frozen=True):
    def apply(self, session: EditSession) -> str:
        field = session.require_field()
        fit = calibrate_auto(session.profile, field, session.draft.shots)
        session.change(profile=fit.profile, shots=())
        return describe_auto(fit)


class CalibrateVenue(Action, frozen=True):
    """The focus stays, since the range depends on it."""

    name: str
    frame: int | None = None

    def apply(self, session: EditSession) -> str:
        field = session.newest_field()
        profile = at_venue(session, self.name)
        if session.controls.camera:
            (profile, *_), snapshot = _with_camera_set(session, Draft(profile), focus=False)
        else:
            snapshot = session.feed.snapshot(self.frame)
        profile.check_picture(snapshot.size, snapshot.name, snapshot.frame.crop)
        fit = calibrate_venue(profile, field, [Photo(snapshot.name, snapshot.frame.image)])
        session.change(profile=fit.profile)
        return f"The venue is now {profile.venue}.\n{describe_venue(fit)}"


def _with_camera_set(session: EditSession, draft: Draft, focus: bool) -> tuple[Draft, Snapshot]:
    """The draft with the best light, and perhaps focus, and a picture that was taken with them."""
    with session.controls.temporarily() as camera:
        light = lock_automatic(camera)
        if focus and camera.limits.focus:
            draft = refocused(draft, camera)
        profile, image = draft.profile, camera.read().image
        if (blur := measure_blur(image, profile.mirror)) and blur.blurred:
            by_hand = "Clean the lens and the mirror." if camera.limits.focus else "Turn the lens by hand."
            raise InputError("The picture", "is blurred", f"{by_hand} The Camera step shows how sharp the picture is.")
        if light:
            own = profile.mirror
            mirror = own if own and not focus else common_mirror([Photo("The picture", image)], own)
            light = expose_for_ball(camera, light, mirror, find_ball_place)
        return draft._replace(profile=profile.with_here(light=light)), session.feed.snapshot(None)
