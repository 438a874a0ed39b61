"""Which cells of a sheet are radii and distances, and in what unit."""

import re
from typing import NamedTuple

from calibration.tape.sheet import Cells, quantity, read_cells
from calibration.tape.summaries import is_labelled_summary, is_summary
from onboard.support.errors import InputError

MIN_SAMPLES, MAX_SAMPLES = 4, 500
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
_UNIT_WORDS = {
    "m": r"m|met(?:er|re|ro)s?",
    "cm": r"cms?|centimet(?:er|re|ro)s?",
    "mm": r"mm|millimet(?:er|re|ro)s?",
    "in": r"in$|inch|inches",
    "ft": r"ft|feet|foot",
    "px": r"px|pix|p[ií]xel(?:e?s)?",
}
# Nobody measures to a thousandth of a millimetre, or a mark one pixel from the centre, so there 1.250 is 1250.
_THOUSANDS = {"mm": re.compile(r"[1-9]\d?[.,]\d{3}"), "px": re.compile(r"[12][.,]\d{3}")}
_RADIUS = re.compile(r"\b(radius|radii|raio|radio|rayon|r)\b")
_DISTANCE = re.compile(r"\b(dist\w*|range|real|tape|floor|d|abstand|entfernung)\b")
_NO_VALUE = re.compile(r"|[-\u2013\u2014?]+|#?n/?a|nan|null|none", re.IGNORECASE)


class Sample(NamedTuple):
    place: str
    """Such as "row 7"."""
    radius: float
    distance: float


class Table(NamedTuple):
    samples: list[Sample]
    notes: list[str]
    """What was left out or worked out, for the user to check."""


class Column(NamedTuple):
    number: int
    heading: str
    cells: list[str]

    @property
    def words(self) -> str:
        return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.heading).lower()))

    @property
    def units(self) -> set[str]:
        return _units(self.words).union(*(_units(found[1]) for found in map(quantity, self.cells) if found))

    def __str__(self) -> str:
        return f"{self.number} ({self.heading[:30]!r})" if self.heading else str(self.number)


def parse_table(
    data: bytes,
    source: object,
    unit: str | None = None,
    chosen: tuple[int, int] | None = None,
    sheet: str | None = None,
) -> Table:
    """`chosen` numbers the radius's and the distance's columns from 1, for a table whose headings do not tell."""
    (cells, sheet), along = read_cells(data, source, sheet), "row"
    notes = [f"Read the sheet {sheet!r}."] if sheet else []
    source = f"{source}, sheet {sheet!r}" if sheet else source
    turned = [list(column) for column in zip(*cells, strict=True)]
    if len(_numeric_rows(cells)) < MIN_SAMPLES <= len(_numeric_rows(turned)):
        cells, along = turned, "column"
    rows = _numeric_rows(cells)
    if not MIN_SAMPLES <= len(rows) <= MAX_SAMPLES:
        remedy = f"Give {MIN_SAMPLES} to {MAX_SAMPLES}, each with a radius in pixels and a distance."
        raise InputError(source, f"has {len(rows)} rows of numbers", remedy)
    start, columns = _columns(cells, rows)
    radius, distance = _numbered(columns, chosen, source) if chosen else _recognised(columns, unit, source, notes)
    placed = {f"{along} {number}": row for number, row in enumerate(cells[start:], start + 1)}
    samples, skipped = _samples(placed, radius, distance, _unit(distance, unit, source), source)
    return Table(samples, notes + skipped)


def _samples(rows: dict[str, list[str]], radius: Column, distance: Column, unit: str, source: object) -> Table:
    samples: list[Sample] = []
    notes = []
    new_heading, reached_m = None, 0.0
    for place, row in rows.items():
        pair = row[radius.number - 1], row[distance.number - 1]
        found = [quantity(cell) for cell in pair]
        if not any(found):
            if all(cell and cell in column.heading for cell, column in zip(pair, (radius, distance), strict=True)):
                new_heading, reached_m = place, max((sample.distance for sample in samples), default=0)
            elif all(re.search(r"\d", cell) for cell in pair):
                notes.append(f"Skipped {place}, which has no plain numbers.")
        elif is_labelled_summary(row) or (not all(found) and is_summary(row)):
            notes.append(f"Skipped {place}, which is a summary or a comment.")
        elif any(_NO_VALUE.fullmatch(cell) for cell in pair):
            notes.append(f"Skipped {place}, because a value is missing.")
        else:
            pixels, length = (_number(*cell, place, source) for cell in zip(pair, ("px", unit), strict=True))
            sample = Sample(place, pixels, length * METRES[unit])
            if is_summary(row, sample[1:], [above[1:] for above in samples]):
                notes.append(f"Skipped {place}, which sums up the rows before it.")
            elif new_heading and samples and samples[0].distance <= sample.distance < reached_m:
                raise InputError(source, f"has a second table from {new_heading}", "Keep one table in the sheet.")
            else:
                samples.append(sample)
    return Table(samples, notes)


def _units(words: str) -> set[str]:
    return {unit for unit, pattern in _UNIT_WORDS.items() if re.search(rf"\b(?:{pattern})\b", words)}


def _numeric_rows(cells: Cells) -> list[int]:
    counts = (sum(quantity(cell) is not None for cell in row) for row in cells)
    return [index for index, count in enumerate(counts) if count >= 2 and not is_labelled_summary(cells[index])]


def _columns(cells: Cells, rows: list[int]) -> tuple[int, list[Column]]:
    """The row where the values start, and each column that holds mostly numbers."""
    numeric = [at for at in range(len(cells[0])) if sum(bool(quantity(cells[row][at])) for row in rows) > len(rows) / 2]
    start = next((row for row in rows if sum(bool(quantity(cells[row][at])) for at in numeric) >= 2), rows[0])
    headings: Cells = []
    for index in reversed(range(start)):
        filled = [cell for at in numeric if (cell := cells[index][at].strip("-=: "))]
        if not headings and len(numeric) > 1 and any(map(quantity, filled)) and (len(filled) > 1 or start == index + 1):
            start = index  # a first row with a typo in it
        elif filled and all(_units(cell.lower()) and len(cell.split()) == 1 and "_" not in cell for cell in filled):
            headings.insert(0, cells[index])  # a row of units, perhaps under the names
            if len(headings) == 2:
                break
        elif len(filled) > 1:
            headings.insert(0, cells[index])
            break
    return start, [
        Column(at + 1, " ".join(row[at] for row in headings).strip(), [row[at] for row in cells[start:]])
        for at in numeric
    ]


def _numbered(columns: list[Column], chosen: tuple[int, int], source: object) -> tuple[Column, Column]:
    by_number = {column.number: column for column in columns}
    if chosen[0] == chosen[1] or not set(chosen) <= set(by_number):
        raise InputError(source, f"has numbers in columns {', '.join(map(str, columns))}", "Choose two of those.")
    return by_number[chosen[0]], by_number[chosen[1]]


def _recognised(columns: list[Column], unit: str | None, source: object, notes: list[str]) -> tuple[Column, Column]:
    if len(columns) > 2 and columns[0].heading and not columns[-1].heading:
        remedy = (
            "If your numbers have decimal commas, save the file with semicolons between the columns. "
            "If not, give every column a heading."
        )
        raise InputError(source, "has more numbers than headings in its rows", remedy)
    lengths = [column for column in columns if column.units - {"px"}]
    others = [column for column in columns if column not in lengths]
    radii = [c for c in others if c.units] or [c for c in others if _RADIUS.search(c.words)]
    lengths = lengths or [column for column in others if column not in radii and _DISTANCE.search(column.words)]
    if len(radii) > 1:
        radii = [column for column in radii if _RADIUS.search(column.words)]
    if len(lengths) > 1:
        lengths = [column for column in lengths if _DISTANCE.search(column.words)]
    if len(columns) == 2 and not radii and not lengths:
        lengths = [
            column for column, other in (columns, columns[::-1]) if _grows_faster(column, other, unit or "m", source)
        ]
        notes += [f"Took column {column} for the distance, because it grows faster and faster." for column in lengths]
    if len(columns) == 2 and len(radii) + len(lengths) == 1:
        rest = [column for column in columns if column not in radii + lengths]
        radii, lengths = radii or rest, lengths or rest
    if len(radii) != 1 or len(lengths) != 1:
        cause = f"does not say which of columns {', '.join(map(str, columns))} are the radius and the distance"
        raise InputError(
            source, cause, "Name the columns radius_px and distance_cm, or give their numbers with --columns 1 2."
        )
    return radii[0], lengths[0]


def _grows_faster(column: Column, other: Column, unit: str, source: object) -> bool:
    """In a mirror, each pixel farther out covers more floor."""
    cells = [pair for pair in zip(other.cells, column.cells, strict=True) if all(map(quantity, pair))]
    pairs = sorted((_number(x, "px", "a row", source), _number(y, unit, "a row", source)) for x, y in cells)
    if len(pairs) < MIN_SAMPLES:
        return False
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = (pairs[at] for at in (0, len(pairs) // 3, -1 - len(pairs) // 3, -1))
    return (y3 - y2) * (x1 - x0) > 1.5 * (y1 - y0) * (x3 - x2) > 0


def _unit(distance: Column, given: str | None, source: object) -> str:
    stated = sorted(distance.units - {"px"})
    if len(stated) > 1:
        raise InputError(source, f"gives distances in both {' and '.join(stated)}", "Use one unit in all rows.")
    if stated and given and given != stated[0]:
        raise InputError(source, f"gives distances in {stated[0]}, not in {given}", "Leave out --unit, or correct it.")
    if unit := stated[0] if stated else given:
        return unit
    remedy = "Give --unit m, cm or mm, or put the unit in the heading, as in distance_cm."
    raise InputError(source, f"does not give the unit of the distances in column {distance}", remedy)


def _number(cell: str, unit: str, place: str, source: object) -> float:
    digits, suffix = quantity(cell) or ("", "")
    if unit in _THOUSANDS and _THOUSANDS[unit].fullmatch(digits):
        digits = re.sub(r"[.,]", "", digits)
    digits = re.sub(r"[.,](?=\d{3}[.,])", "", digits).replace(",", ".")
    try:
        value = float(digits)
    except ValueError:
        value = -1
    if not 0 <= value < 1e6 or (suffix and unit not in _units(suffix)):
        raise InputError(source, f"{place} has {cell[:30]!r} where a number of {unit} should be", "Correct that cell.")
    return value
