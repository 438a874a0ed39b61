"""Built-in strategies. Each runs as it is on a robot, and the trainer compiles the same source for long series.

So that it compiles, a script keeps only numbers and named tuples of numbers on `self`, all set in `__init__`, and its
`step` calls functions of this package, not other methods. It asks `len(view.opponents)`, never `if view.opponents`.
"""

SCRIPTS = {
    "striker-keeper": f"{__name__}.striker_keeper:StrikerKeeper",
    "chasers": f"{__name__}.chasers:Chasers",
    "wall": f"{__name__}.wall:Wall",
    "hider": f"{__name__}.hider:Hider",
}
"""By name, the module and class of each."""
