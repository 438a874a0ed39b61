"""What the page's buttons do. Each action is the typed body of one request, and returns a message for the user."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from calibration.colours import add_colour, learn_colours, remove_colour
from calibration.forward import Pixel, describe_forward, find_ball, with_ahead, with_left
from calibration.knocks import with_mirror
from calibration.mirror import find_mirror
from calibration.page.feed import Still
from calibration.page.verdict import verdict_on_picture
from calibration.page.workshop import Workshop
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.support.settings import Settings
from onboard.vision.eye import Eye
from onboard.vision.settings import Colours, Mirror

Target = Literal["ball", "yellow", "blue", "marker"]


class Action(Settings, frozen=True):
    def apply(self, shop: Workshop) -> str:
        raise NotImplementedError


class OnPicture(Action, frozen=True):
    frame: int

    def picture(self, shop: Workshop) -> tuple[Still, Profile]:
        """The frame that the user saw, and the profile once it is tied to that frame's size and crop."""
        still = shop.feed.still(self.frame)
        return still, shop.profile.for_picture(still.size, still.name, still.frame.crop)


def mirror_of(profile: Profile) -> Mirror:
    profile.require("mirror")
    assert profile.mirror
    return profile.mirror


def colours_of(profile: Profile) -> Colours:
    if profile.here.colours is None:
        raise InputError("This venue", "has no colours yet", "Teach the ball in the Colours step.")
    return profile.here.colours


class Undo(Action, frozen=True):
    def apply(self, shop: Workshop) -> str:
        shop.undo()
        return "Undone."


class Redo(Action, frozen=True):
    def apply(self, shop: Workshop) -> str:
        shop.redo()
        return "Redone."


class Save(Action, frozen=True):
    def apply(self, shop: Workshop) -> str:
        said, ready = shop.save(), verdict_on_picture(shop)
        return f"{said} The robot may {'drive' if ready.may_drive else 'not drive yet: see Check'}."


class SettleOffer(Action, frozen=True):
    file: str
    bring_back: bool

    def apply(self, shop: Workshop) -> str:
        shop.settle_offer(self.file, self.bring_back)
        return "The work is back. Check it, then save." if self.bring_back else "Deleted that work."


class FindMirror(OnPicture, frozen=True):
    def apply(self, shop: Workshop) -> str:
        still, profile = self.picture(shop)
        profile, knocked = with_mirror(profile, find_mirror(still.frame.image, source=still.name), still.frame.image)
        shop.change(profile=profile)
        return f"Found the mirror.\n{knocked}" if knocked else "Found the mirror. Move the ring if it is off."


class SetRing(OnPicture, frozen=True):
    mirror: Mirror

    def apply(self, shop: Workshop) -> str:
        still, profile = self.picture(shop)
        if any(place >= side for place, side in zip(self.mirror.centre, still.size, strict=True)):
            raise InputError("The ring", "has its centre outside the picture", "Drag it back in.")
        shop.change(profile=replace(profile, mirror=self.mirror))
        lost = profile.current_range and not shop.profile.current_range
        return "The centre has moved far, so forward and range must be done again." if lost else "Moved the ring."


class ClickColour(OnPicture, frozen=True):
    pixel: Pixel
    name: Literal[Target, "floor"]
    mode: Literal["teach", "add", "remove"]

    def apply(self, shop: Workshop) -> str:
        still, profile = self.picture(shop)
        image, mirror, known = still.frame.image, mirror_of(profile), profile.here.colours
        if self.mode == "remove":
            colours = remove_colour(colours_of(profile), image, mirror, self.pixel)
            said = "Removed that shade. Check that a far ball is still seen."
        elif self.name == "floor" or (self.mode == "add" and known and known.shades(self.name)):
            colours = add_colour(colours_of(profile), image, mirror, self.name, self.pixel)
            said = f"Added that shade to {self.name}."
        else:
            colours, said = learn_colours(image, mirror, {self.name: self.pixel}, known), f"Learned {self.name}."
        profile = profile.with_here(colours=colours)
        Eye(profile)  # What the robot could not load is refused now.
        shop.change(profile=profile)
        return said


class ForgetColour(Action, frozen=True):
    name: Target

    def apply(self, shop: Workshop) -> str:
        shop.change(profile=shop.profile.with_here(colours=replace(colours_of(shop.profile), **{self.name: ()})))
        return f"Forgot {self.name}."


class SetAlone(Action, frozen=True):
    alone: bool

    def apply(self, shop: Workshop) -> str:
        shop.change(profile=replace(shop.profile, run=replace(shop.profile.run, alone=self.alone)))
        return "The robot plays alone." if self.alone else "The robot plays with a teammate."


class SetTolerance(Action, frozen=True):
    tolerance: Annotated[float, Meta(ge=0.25, le=3)]

    def apply(self, shop: Workshop) -> str:
        colours = replace(colours_of(shop.profile), tolerance=self.tolerance)
        shop.change(profile=shop.profile.with_here(colours=colours))
        return f"The tolerance is {self.tolerance:g}."


class PlaceBall(OnPicture, frozen=True):
    side: Literal["ahead", "left"]

    def apply(self, shop: Workshop) -> str:
        still, profile = self.picture(shop)
        colours_of(profile)
        ball = find_ball(profile, still.frame.image, still.name)
        if self.side == "ahead":
            profile = with_ahead(profile, ball, still.name)
        else:
            profile = with_left(profile, ball, still.name)
        shop.change(profile=profile)
        assert profile.forward
        return describe_forward(profile.forward)
