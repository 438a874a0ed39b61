"""A field's markings, as closely spaced points."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, cast

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from onboard.field import FIELDS, Field, FieldName
from onboard.support.errors import InputError
from onboard.support.settings import Settings, convert, read_toml
from onboard.vision.geometry_warp import Floats

Points = NDArray[np.complex128]
"""Places or directions in a plane, as x + iy."""

POINTS_PER_QUARTER = 330
AREA_SLACK_M = 0.015
"""Teams measure a penalty area to either side of its line."""
Metres = Annotated[float, msgspec.Meta(ge=0, le=50)]


class Line(Settings, frozen=True):
    """A straight line, or the shorter arc round `centre`."""

    start: tuple[Metres, Metres] = msgspec.field(name="from")
    to: tuple[Metres, Metres]
    centre: tuple[Metres, Metres] | None = None
    colour: Literal["white", "dark"] = "white"
    slack: Annotated[float, msgspec.Meta(ge=0, le=0.2)] = 0.002

    def __post_init__(self) -> None:
        if len({self.start, self.to, self.centre}) < 3:
            raise ValueError("a line's `from`, `to` and `centre` must all differ")

    def trace(self, count: int) -> Points:
        share, start, end = (np.arange(count) + 0.5) / count, complex(*self.start), complex(*self.to)
        if self.centre is None:
            return np.asarray(start + share * (end - start), np.complex128)
        centre = complex(*self.centre)
        return np.asarray(centre + (start - centre) * ((end - centre) / (start - centre)) ** share, np.complex128)


class FieldFile(Settings, frozen=True):
    line: Annotated[list[Line], msgspec.Meta(min_length=1, max_length=40)]


@dataclass(frozen=True)
class Markings:
    places: Points
    normals: Points
    dark: NDArray[np.bool_]
    line: NDArray[np.intp]
    """The line that each point belongs to, as an index into `slack`."""
    slack: Floats
    growth: Points
    """If the field's size is being fitted, two rows: how each point moves when its length, or its width, doubles."""
    described: FieldName | Field | None
    """What a profile calls this field. A file of lines does not describe a whole field."""

    @property
    def dimensions(self) -> Field | None:
        return FIELDS[self.described] if isinstance(self.described, str) else self.described

    @property
    def half_size(self) -> tuple[float, float]:
        return float(self.places.real.max()), float(self.places.imag.max())


def load_field(name: str | Path | Field) -> Markings:
    """A built-in field by name, a profile's own field, or a TOML file of lines."""
    if isinstance(name, Field):
        return _traced(_lines_of(name, "The profile's field"), name)
    if (known := str(name).lower()) in FIELDS:
        return _traced(_lines_of(FIELDS[known], f"The field {known}"), cast(FieldName, known))
    if not Path(name).exists():
        marked = ", ".join(known for known, field in FIELDS.items() if field.line_width)
        raise InputError(name, "is not a known field", f"Give {marked}, or a TOML file of your own lines.")
    return _traced(convert(read_toml(Path(name)), FieldFile, name).line, None)


def chosen_field(named: str | None, own: FieldName | Field | None) -> Markings:
    """The field that the user named, or else the profile's own, or else the junior one."""
    return load_field(named or own or "junior")


def chosen_field_if_marked(named: str | None, own: FieldName | Field | None) -> Markings | None:
    """None if the profile's own field does not say where its lines are. A tape and the colours need no lines."""
    size = FIELDS[own] if isinstance(own, str) else own
    return None if not named and size and not size.line_width else chosen_field(named, own)


def of_any_size(field: Field) -> Markings:
    """The same penalty areas and centre circle, on a field whose length and width a fit may change."""
    shapes = field, replace(field, length=2 * field.length), replace(field, width=2 * field.width)
    lines, *variants = (_lines_of(shape, "The field") for shape in shapes)
    return _traced(lines, field, variants)


def _lines_of(field: Field, source: str) -> list[Line]:
    """The middles of the lines in one quarter."""
    if not field.line_width:
        raise InputError(source, "does not say where its lines are", "Give --field a TOML file of your own lines.")
    half = field.line_width / 2
    end, side = field.length / 2 - half, field.width / 2 - half
    lines = [Line((0, side), (end, side)), Line((end, 0), (end, side))]
    if field.area_length and field.area_width:
        front, flank = field.length / 2 - field.area_length + half, field.area_width / 2 - half
        corner = max(field.area_corner - half, 0)
        x, y = front + corner, flank - corner
        parts = [((front, 0), (front, y), None), ((front, y), (x, flank), (x, y)), ((x, flank), (end, flank), None)]
        lines += [Line(start, to, centre, slack=AREA_SLACK_M) for start, to, centre in parts if start != to]
    if radius := field.centre_circle / 2:
        lines.append(Line((radius, 0), (0, radius), (0, 0), colour="dark"))
    return lines


def _traced(lines: list[Line], described: FieldName | Field | None, variants: Sequence[list[Line]] = ()) -> Markings:
    lengths = np.array([np.abs(np.diff(line.trace(20))).sum() for line in lines])
    counts = np.ceil(POINTS_PER_QUARTER * lengths / lengths.sum()).astype(int) + 2
    traces, *others = (list(map(Line.trace, each, counts)) for each in (lines, *variants))
    places = _four_quarters(np.concatenate(traces))
    normals = np.concatenate([1j * np.gradient(trace) for trace in traces])
    index = np.tile(np.repeat(np.arange(len(lines)), counts), 4)
    return Markings(
        places=places,
        normals=_four_quarters(normals / np.abs(normals)),
        dark=np.array([line.colour == "dark" for line in lines])[index],
        line=index,
        slack=np.array([line.slack for line in lines]),
        growth=np.array([_four_quarters(np.concatenate(other)) - places for other in others]).reshape(-1, len(places)),
        described=described,
    )


def _four_quarters(points: Points) -> Points:
    return np.concatenate([points, points.conj(), -points, -points.conj()])
