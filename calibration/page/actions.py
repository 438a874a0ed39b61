"""What the page's buttons do. Each action is the typed body of one request, and returns a message for the user."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from calibration.colours import add_colour, learn_colours, remove_colour
from calibration.colours.venues import colours_before_teaching
from calibration.forward import Pixel, describe_forward, find_ball, with_ahead, with_left
from calibration.knocks import with_mirror
from calibration.mirror import find_mirror
from calibration.page.draft import Draft
from calibration.page.feed import Snapshot
from calibration.page.session import EditSession
from calibration.page.verdict import verdict_on_picture
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.support.settings import Settings
from onboard.vision.eye import Eye
from onboard.vision.settings import Colours, Mirror

Target = Literal["ball", "yellow", "blue", "marker"]


class Action(Settings, frozen=True):
    def apply(self, session: EditSession) -> str:
        raise NotImplementedError


class OnPicture(Action, frozen=True):
    frame: int

    def picture(self, session: EditSession) -> tuple[Snapshot, Profile]:
        """The frame that the user saw, and the profile once it is tied to that frame's size and crop."""
        snapshot = session.feed.snapshot(self.frame)
        return snapshot, session.profile.for_picture(snapshot.size, snapshot.name, snapshot.frame.crop)


def mirror_of(profile: Profile) -> Mirror:
    profile.require("mirror")
    assert profile.mirror
    return profile.mirror


def colours_of(profile: Profile) -> Colours:
    if profile.here.colours is None:
        raise InputError("This venue", "has no colours yet", "Teach the ball in the Colours step.")
    return profile.here.colours


class Undo(Action, frozen=True):
    def apply(self, session: EditSession) -> str:
        session.undo()
        return "Undone."


class Redo(Action, frozen=True):
    def apply(self, session: EditSession) -> str:
        session.redo()
        return "Redone."


class Save(Action, frozen=True):
    def apply(self, session: EditSession) -> str:
        said, ready = session.save(), verdict_on_picture(session)
        return f"{said} The robot may {'drive' if ready.may_drive else 'not drive yet. The Check step says why'}."


class AnswerOffer(Action, frozen=True):
    file: str
    bring_back: bool

    def apply(self, session: EditSession) -> str:
        session.answer_offer(self.file, self.bring_back)
        return "Your work is back. Check it, and then save it." if self.bring_back else "Deleted that work."


class FindMirror(OnPicture, frozen=True):
    def apply(self, session: EditSession) -> str:
        snapshot, profile = self.picture(session)
        image = snapshot.frame.image
        profile, knocked = with_mirror(profile, find_mirror(image, source=snapshot.name), image)
        if knocked:
            # Photos and marks from before the knock would fit the old, wrong range again.
            session.change(**Draft(profile)._asdict())
            return f"Found the mirror.\n{knocked} Take new photos or marks for that."
        session.change(profile=profile)
        return "Found the mirror. If the ring does not fit it, move the ring."


class SetRing(OnPicture, frozen=True):
    mirror: Mirror

    def apply(self, session: EditSession) -> str:
        snapshot, profile = self.picture(session)
        if any(place >= side for place, side in zip(self.mirror.centre, snapshot.size, strict=True)):
            raise InputError("The ring", "has its centre outside the picture", "Drag it back in.")
        session.change(profile=replace(profile, mirror=self.mirror))
        lost = profile.current_range and not session.profile.current_range
        return "The centre has moved far, so do the Forward and Range steps again." if lost else "Moved the ring."


class ClickColour(OnPicture, frozen=True):
    pixel: Pixel
    name: Literal[Target, "floor"]
    mode: Literal["teach", "add", "remove"]

    def apply(self, session: EditSession) -> str:
        snapshot, profile = self.picture(session)
        image, mirror, known = snapshot.frame.image, mirror_of(profile), profile.here.colours
        if self.mode == "remove":
            colours = remove_colour(colours_of(profile), image, mirror, self.pixel)
            said = "Removed that shade. Check that the robot still sees a ball that is far away."
        elif self.name == "floor" or (self.mode == "add" and known and known.shades(self.name)):
            colours = add_colour(colours_of(profile), image, mirror, self.name, self.pixel)
            said = f"Added that shade to {self.name}."
        else:
            known = colours_before_teaching(profile, [self.name])
            colours, said = learn_colours(image, mirror, {self.name: self.pixel}, known), f"Learned {self.name}."
        profile = profile.with_here(colours=colours)
        Eye(profile)  # This raises if the robot could not load these colours.
        session.change(profile=profile)
        return said


class ForgetColour(Action, frozen=True):
    name: Target

    def apply(self, session: EditSession) -> str:
        session.change(
            profile=session.profile.with_here(colours=replace(colours_of(session.profile), **{self.name: ()}))
        )
        return f"Forgot {self.name}."


class SetAlone(Action, frozen=True):
    alone: bool

    def apply(self, session: EditSession) -> str:
        session.change(profile=replace(session.profile, run=replace(session.profile.run, alone=self.alone)))
        return "The robot plays alone." if self.alone else "The robot plays with a teammate."


class SetTolerance(Action, frozen=True):
    tolerance: Annotated[float, Meta(ge=0.25, le=3)]

    def apply(self, session: EditSession) -> str:
        colours = replace(colours_of(session.profile), tolerance=self.tolerance)
        session.change(profile=session.profile.with_here(colours=colours))
        return f"The tolerance is {self.tolerance:g}."


class PlaceBall(OnPicture, frozen=True):
    side: Literal["ahead", "left"]

    def apply(self, session: EditSession) -> str:
        snapshot, profile = self.picture(session)
        colours_of(profile)
        ball = find_ball(profile, snapshot.frame.image, snapshot.name)
        if self.side == "ahead":
            profile = with_ahead(profile, ball, snapshot.name)
        else:
            profile = with_left(profile, ball, snapshot.name)
        session.change(profile=profile)
        assert profile.forward
        return describe_forward(profile.forward)
