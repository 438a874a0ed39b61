"""The actions of the page's Range step."""

import itertools
import math
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from calibration.forward import Pixel
from calibration.heights import describe_heights, with_field_heights, with_heights
from calibration.lines.checks import MAX_VIEWS
from calibration.lines.fit import fit_lines
from calibration.lines.model import Pose, View
from calibration.lines.report import describe_lines
from calibration.page.actions import Action, OnPicture, mirror_of
from calibration.page.draft import item_at, spliced
from calibration.page.session import EditSession
from calibration.tape.curve import describe_tape, fit_tape
from calibration.tape.sheet import MAX_TABLE_BYTES
from calibration.tape.table import MAX_SAMPLES, Sample, parse_table
from onboard.support.errors import InputError
from onboard.vision.geometry_settings import Heights, MeasuredTo

Metres = Annotated[float, Meta(ge=-50, le=50)]
Centimetres = Annotated[float, Meta(ge=0, le=5000)]
Degrees = Annotated[float, Meta(ge=-720, le=720)]


class SetHeights(Action, frozen=True):
    heights: Heights = Heights()
    robot: Literal["junior", "midsize"] | None = None

    def apply(self, session: EditSession) -> str:
        session.change(profile=with_heights(replace(session.profile, heights=self.heights), self.robot))
        return describe_heights(session.profile.heights)


class AddView(OnPicture, frozen=True):
    x: Metres
    y: Metres
    heading_deg: Degrees

    def apply(self, session: EditSession) -> str:
        (snapshot, profile), views = self.picture(session), session.draft.views
        if len(views) == MAX_VIEWS:
            raise InputError("The fit", f"takes at most {MAX_VIEWS} photos", "Remove one first.")
        taken = {view.name for view in views}
        names = (f"Photo {number}" for number in itertools.count(1))
        name = snapshot.name if session.feed.photos else next(name for name in names if name not in taken)
        if any(np.array_equal(view.image, snapshot.frame.image) for view in views):
            raise InputError(snapshot.name, "is already in the list", "Use another photo, taken at another place.")
        view = View(name, snapshot.frame.image, Pose(self.x, self.y, math.radians(self.heading_deg)))
        session.change(profile=profile, views=(*views, view), awaits_fit=True)
        return (
            "Kept the photo. Move the robot to the next place." if len(views) < 2 else "Kept the photo. Now press Fit."
        )


class EditView(Action, frozen=True):
    index: int
    x: Metres
    y: Metres
    heading_deg: Degrees

    def apply(self, session: EditSession) -> str:
        view = item_at(session.draft.views, self.index)._replace(
            pose=Pose(self.x, self.y, math.radians(self.heading_deg))
        )
        session.change(views=spliced(session.draft.views, self.index, view), awaits_fit=True)
        return f"Changed the pose of {view.name}. Now press Fit."


class AddMark(OnPicture, frozen=True):
    pixel: Pixel
    distance_cm: Centimetres

    def apply(self, session: EditSession) -> str:
        (_, profile), marks = self.picture(session), session.draft.marks
        if len(marks) == MAX_SAMPLES:
            raise InputError("The tape", f"takes at most {MAX_SAMPLES} marks", "Press Fit.")
        session.change(profile=profile, marks=(*marks, (self.pixel, self.distance_cm / 100)), awaits_fit=True)
        return f"Marked {self.distance_cm:g} cm."


class EditMark(Action, frozen=True):
    index: int
    distance_cm: Centimetres

    def apply(self, session: EditSession) -> str:
        pixel, _ = item_at(session.draft.marks, self.index)
        session.change(marks=spliced(session.draft.marks, self.index, (pixel, self.distance_cm / 100)), awaits_fit=True)
        return f"Changed mark {self.index + 1} to {self.distance_cm:g} cm. Now press Fit."


class Drop(Action, frozen=True):
    what: Literal["views", "marks"]
    index: int

    def apply(self, session: EditSession) -> str:
        items = getattr(session.draft, self.what)
        item_at(items, self.index)
        session.change(**{self.what: spliced(items, self.index)})
        return "Removed. Undo brings it back."


class FitLines(Action, frozen=True):
    def apply(self, session: EditSession) -> str:
        field = session.require_field()
        fit = fit_lines(with_field_heights(session.profile, field), field, session.draft.views)
        session.change(profile=fit.profile, awaits_fit=False)
        return describe_lines(fit, session.draft.views)


class FitMarks(Action, frozen=True):
    measured_to: MeasuredTo

    def apply(self, session: EditSession) -> str:
        centre, marks = mirror_of(session.profile).centre, enumerate(session.draft.marks, 1)
        samples = [Sample(f"mark {number}", math.dist(pixel, centre), metres) for number, (pixel, metres) in marks]
        fit = fit_tape(session.profile, samples, "The tape", self.measured_to)
        session.change(profile=fit.profile, awaits_fit=False)
        return describe_tape(fit)


class FitTable(Action, frozen=True):
    name: Annotated[str, Meta(max_length=300)]
    data: Annotated[bytes, Meta(max_length=MAX_TABLE_BYTES)]
    measured_to: MeasuredTo
    unit: Literal["m", "cm", "mm"] | None = None

    def apply(self, session: EditSession) -> str:
        samples, notes = parse_table(self.data, self.name, self.unit)
        fit = fit_tape(session.profile, samples, self.name, self.measured_to)
        session.change(profile=fit.profile)
        return "\n".join([*notes, describe_tape(fit)])
