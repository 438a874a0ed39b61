"""Built-in strategies. Each runs as it is on a robot, and the trainer compiles the same source for long series.

So that it compiles, a script keeps only numbers and named tuples of numbers on `self`, all set in `__init__`, and its
`step` calls functions of this package, not other methods. It asks `len(view.opponents)`, never `if view.opponents`.
"""

from pkgutil import resolve_name
from typing import Any

SCRIPTS = {
    "striker-keeper": f"{__name__}.striker_keeper:StrikerKeeper",
    "chasers": f"{__name__}.chasers:Chasers",
    "wall": f"{__name__}.wall:Wall",
    "hider": f"{__name__}.hider:Hider",
    "dribblers": f"{__name__}.dribblers:Dribblers",
    "strikers": f"{__name__}.strikers:Strikers",
}
"""By name, the module and class of each."""


def script_class(name: str) -> Any:
    """Each takes a Setup and, to replace its `TUNING`, a `tuning`."""
    return resolve_name(SCRIPTS[name])
