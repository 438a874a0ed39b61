"""Telling a row that sums up a table from a measurement with a note, such as "max range"."""

import re
from collections.abc import Sequence

import numpy as np

_COMMENT = r"#(?![a-z/0-9]+[!?]?$).*"
_TOTALS = r"(grand |sub)?(total|sum|count)s?"
_LABEL = re.compile(rf"{_COMMENT}|{_TOTALS}\W*", re.IGNORECASE)
_WORD = re.compile(rf"({_TOTALS}|mean|average|avg|median|min(imum)?|max(imum)?)\b", re.IGNORECASE)


def is_labelled_summary(row: list[str]) -> bool:
    """Whether the row's label alone rules out a measurement."""
    return _LABEL.fullmatch(_first(row)) is not None


def is_summary(row: list[str], values: Sequence[float] = (), above: Sequence[Sequence[float]] = ()) -> bool:
    """Whether the label names a statistic, and the `values`, if there are any, are one of the rows `above`."""
    if not _WORD.match(_first(row)):
        return False
    if not values or not above:
        return not values
    rounded = (np.allclose(values, each(above, axis=0), rtol=0.02) for each in (np.sum, np.mean, np.median))
    return any(rounded) or any(np.array_equal(values, each(above, axis=0)) for each in (np.min, np.max))


def _first(row: list[str]) -> str:
    return next((cell for cell in row if cell), "")
