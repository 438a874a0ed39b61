"""Built-in strategies. Each runs as it is on a robot, and the trainer compiles the same source for long series.

So that it compiles, a script keeps only numbers and named tuples of numbers on `self`, all set in `__init__`, and its
`step` calls functions of this package, not other methods. It asks `len(view.opponents)`, never `if view.opponents`.
"""

SCRIPTS: dict[str, str] = {}
"""By name, the module and class of each."""
