"""A spreadsheet's cells as text, from a workbook or from any delimited export."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile

from onboard.support.errors import InputError

MAX_TABLE_BYTES = 2_000_000
MAX_UNPACKED_BYTES = 20_000_000
MAX_ROWS, MAX_COLUMNS, MAX_CELL = 5000, 200, 200
MAX_CELLS, MAX_SHEETS = 100_000, 10

Cells = list[list[str]]

_QUANTITY = re.compile(
    r"[='+]?\"?([-−]?(?:\d[\d.,'\u2019\s]*|[.,]\d+)(?:e[-+]?\d{1,2})?)\s*([a-z]*)\.?\"?", re.IGNORECASE
)
_SAVE_AGAIN = "Save the sheet as CSV (UTF-8) or .xlsx."


def quantity(cell: str) -> tuple[str, str] | None:
    """A cell such as "12,5 cm" as its digits and its unit."""
    found = _QUANTITY.fullmatch(cell)
    return (re.sub(r"['\u2019\s]", "", found[1]).replace("−", "-"), found[2].lower()) if found else None


def read_cells(data: bytes, source: object, sheet: str | None = None) -> tuple[Cells, str | None]:
    """Rows of equal length, numbered as the spreadsheet numbers them, and the name of a workbook's sheet."""
    if data.startswith(b"PK\x03\x04"):
        sheet, rows = _chosen_sheet(data, source, sheet)
    elif sheet:
        raise InputError(source, "is text, and has no sheets", "Do not name a sheet.")
    else:
        rows = _text_rows(data, source)
    if any(any(row) for row in rows[MAX_ROWS:]):
        raise InputError(source, f"has over {MAX_ROWS} rows", "Check that it is the right file.")
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows], sheet


def _tidied(rows: Cells, source: object) -> Cells:
    if sum(len(row) - row.count("") for row in rows) > MAX_CELLS:
        raise InputError(source, f"has over {MAX_CELLS:,} filled cells", "Copy the range table to a file of its own.")
    return [
        [unicodedata.normalize("NFKC", cell.strip()[:MAX_CELL]) if cell else "" for cell in row[:MAX_COLUMNS]]
        for row in rows
    ]


def _rows_of_numbers(rows: Cells) -> int:
    return sum(sum(quantity(cell) is not None for cell in row) >= 2 for row in rows)


def _text_rows(data: bytes, source: object) -> Cells:
    text = data.decode("utf-8-sig", "replace")
    if "\0" in text:
        raise InputError(source, "is binary or UTF-16, not UTF-8 text or .xlsx", _SAVE_AGAIN)
    lines = text.rstrip(",; \t\r\n").splitlines()[: MAX_ROWS + 1]
    readings = [_tidied(_delimited(lines, mark, source), source) for mark in ("\t", ";", "|", ",", " ")]
    counts = list(map(_rows_of_numbers, readings))
    # Decimal commas split as well as separators do, so a comma wins only where it reads far more rows.
    return next((rows for rows, count in zip(readings, counts, strict=True) if count > 0.6 * max(counts)), [])


def _delimited(lines: list[str], mark: str, source: object) -> Cells:
    if mark == " ":
        # A unit stays with the number or heading before it.
        return [re.split(r"\s{2,}|\s(?![(\[]|(?:[cm]?m|px)\b)", line.strip()[:5000]) for line in lines]
    try:
        return list(csv.reader((f"{line}\n" for line in lines), delimiter=mark, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(source, f"is not a table ({error})", _SAVE_AGAIN) from None


def _chosen_sheet(data: bytes, source: object, wanted: str | None) -> tuple[str, Cells]:
    """The sheet that is asked for, or else the active one, or if that has no numbers, the only one that has."""
    names, sheets = _worksheets(data, source, wanted)
    for name, rows in list(sheets.items())[:1]:
        if _rows_of_numbers(rows := _tidied(rows, source)) or wanted or len(names) == 1:
            return name, rows
    tables = [(name, rows) for name in sheets if _rows_of_numbers(rows := _tidied(sheets[name], source))]
    if len(tables) == 1 and len(names) <= MAX_SHEETS:
        return tables[0]
    cause = f"has no sheet named {wanted!r}" if wanted else "has no table on the sheet that was open when it was saved"
    listed = ", ".join(map(repr, names[:MAX_SHEETS]))
    raise InputError(source, f"{cause}. Its sheets are {listed}", "Open the right sheet and save the workbook again.")


def _worksheets(data: bytes, source: object, wanted: str | None) -> tuple[list[str], dict[str, Cells]]:
    """The visible sheets' names, and the cells of the `wanted` one or of the first few, with the active one first."""
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES / 1e6:g} MB")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets.sort(key=lambda sheet: sheet is not book.active)
            read = [sheet for sheet in sheets if not wanted or sheet.title.strip().lower() == wanted.strip().lower()]
            return [sheet.title for sheet in sheets], {
                sheet.title: list(map(_texts, sheet.iter_rows(1, MAX_ROWS + 1, 1, MAX_COLUMNS, values_only=True)))
                for sheet in read[:MAX_SHEETS]
            }
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise InputError(source, f"is not an .xlsx workbook that can be read ({error})", _SAVE_AGAIN) from None


def _texts(row: tuple[object, ...]) -> list[str]:
    """openpyxl pads a sheet with empty rows, which are not worth reading cell by cell."""
    return ["" if value is None else str(value) for value in row] if row.count(None) < len(row) else []
