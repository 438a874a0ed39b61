"""The actions of the page's Range step."""

import math
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from calibration.forward import Pixel
from calibration.heights import describe_heights, with_field_heights, with_heights
from calibration.lines.checks import MAX_VIEWS
from calibration.lines.fit import fit_lines
from calibration.lines.model import Pose, View
from calibration.lines.report import describe_lines
from calibration.page.actions import Action, OnPicture, mirror_of
from calibration.page.workshop import Workshop
from calibration.tape.curve import describe_tape, fit_tape
from calibration.tape.sheet import MAX_TABLE_BYTES
from calibration.tape.table import MAX_SAMPLES, Sample, parse_table
from onboard.support.errors import InputError
from onboard.vision.geometry_settings import Heights, MeasuredTo


class SetHeights(Action, frozen=True):
    heights: Heights = Heights()
    robot: Literal["junior", "midsize"] | None = None

    def apply(self, shop: Workshop) -> str:
        shop.change(profile=with_heights(replace(shop.profile, heights=self.heights), self.robot))
        return describe_heights(shop.profile.heights)


class AddView(OnPicture, frozen=True):
    x: float
    y: float
    heading_deg: Annotated[float, Meta(ge=-720, le=720)]

    def apply(self, shop: Workshop) -> str:
        (still, profile), views = self.picture(shop), shop.draft.views
        if len(views) == MAX_VIEWS:
            raise InputError("The fit", f"takes at most {MAX_VIEWS} photos", "Remove one first.")
        name = still.name if shop.feed.photos else f"Photo at {self.x:g},{self.y:g},{self.heading_deg:g}"
        view = View(name, still.frame.image, Pose(self.x, self.y, math.radians(self.heading_deg)))
        shop.change(profile=profile, views=(*views, view), awaits_fit=True)
        return "Kept the photo. Move the robot to the next place." if len(views) < 2 else "Kept the photo. Now fit."


class AddMark(OnPicture, frozen=True):
    pixel: Pixel
    distance_m: Annotated[float, Meta(ge=0, le=50)]

    def apply(self, shop: Workshop) -> str:
        _, profile = self.picture(shop)
        if len(shop.draft.marks) == MAX_SAMPLES:
            raise InputError("The tape", f"takes at most {MAX_SAMPLES} marks", "Fit it now.")
        shop.change(profile=profile, marks=(*shop.draft.marks, (self.pixel, self.distance_m)), awaits_fit=True)
        return f"Marked {self.distance_m:g} m."


class Drop(Action, frozen=True):
    what: Literal["views", "marks"]
    index: int

    def apply(self, shop: Workshop) -> str:
        kept = tuple(item for index, item in enumerate(getattr(shop.draft, self.what)) if index != self.index)
        shop.change(**{self.what: kept})
        return "Removed."


class FitLines(Action, frozen=True):
    def apply(self, shop: Workshop) -> str:
        fit = fit_lines(with_field_heights(shop.profile, shop.field), shop.field, shop.draft.views)
        shop.change(profile=fit.profile, awaits_fit=False)
        return describe_lines(fit, shop.draft.views)


class FitMarks(Action, frozen=True):
    measured_to: MeasuredTo

    def apply(self, shop: Workshop) -> str:
        centre, marks = mirror_of(shop.profile).centre, enumerate(shop.draft.marks, 1)
        samples = [Sample(f"mark {number}", math.dist(pixel, centre), metres) for number, (pixel, metres) in marks]
        fit = fit_tape(shop.profile, samples, "The tape", self.measured_to)
        shop.change(profile=fit.profile, awaits_fit=False)
        return describe_tape(fit)


class FitTable(Action, frozen=True):
    name: Annotated[str, Meta(max_length=300)]
    data: Annotated[bytes, Meta(max_length=MAX_TABLE_BYTES)]
    measured_to: MeasuredTo
    unit: Literal["m", "cm", "mm"] | None = None

    def apply(self, shop: Workshop) -> str:
        samples, notes = parse_table(self.data, self.name, self.unit)
        fit = fit_tape(shop.profile, samples, self.name, self.measured_to)
        shop.change(profile=fit.profile)
        return "\n".join([*notes, describe_tape(fit)])
