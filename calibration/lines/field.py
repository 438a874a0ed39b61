"""A field's markings, as closely spaced points."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from onboard.support.errors import InputError
from onboard.support.settings import Settings, convert, read_toml
from onboard.vision.geometry_warp import Floats

Points = NDArray[np.complex128]
"""Places or directions in a plane, as x + iy."""

POINTS_PER_QUARTER = 330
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
class Field:
    places: Points
    normals: Points
    dark: NDArray[np.bool_]
    line: NDArray[np.intp]
    """The line that each point belongs to, as an index into `slack`."""
    slack: Floats

    @property
    def half_size(self) -> tuple[float, float]:
        return float(self.places.real.max()), float(self.places.imag.max())


def load_field(name: str | Path) -> Field:
    """A built-in field by name, or a TOML file."""
    built_in = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
    path = built_in.get(str(name).lower(), Path(name))
    if not path.exists():
        raise InputError(name, "is not a known field", f"Give {', '.join(built_in)}, or a TOML file of your own lines.")
    lines = convert(read_toml(path), FieldFile, path).line
    lengths = np.array([np.abs(np.diff(line.trace(20))).sum() for line in lines])
    counts = np.ceil(POINTS_PER_QUARTER * lengths / lengths.sum()).astype(int) + 2
    traces = [line.trace(count) for line, count in zip(lines, counts, strict=True)]
    normals = np.concatenate([1j * np.gradient(trace) for trace in traces])
    index = np.tile(np.repeat(np.arange(len(lines)), counts), 4)
    return Field(
        places=_four_quarters(np.concatenate(traces)),
        normals=_four_quarters(normals / np.abs(normals)),
        dark=np.array([line.colour == "dark" for line in lines])[index],
        line=index,
        slack=np.array([line.slack for line in lines]),
    )


def _four_quarters(points: Points) -> Points:
    return np.concatenate([points, points.conj(), -points, -points.conj()])
