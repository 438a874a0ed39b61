"""What a match policy's state and actions are. A policy file carries these."""

from itertools import pairwise
from math import prod
from typing import Annotated

from msgspec import Meta, field

from onboard.brain.match.features import FEATURES
from onboard.brain.match.skills import MOST_CHANGE, USUAL_SKILLS, Skills
from onboard.brain.settings import Guard
from onboard.support.settings import Settings

MAX_TABLES = 24
MAX_EDGES = 15
MAX_ROWS = 250_000

Edges = Annotated[tuple[float, ...], Meta(min_length=1, max_length=MAX_EDGES)]
Table = Annotated[dict[str, Edges], Meta(min_length=1, max_length=8)]
"""The features that choose a row, each with the edges of its cells. The last feature changes fastest."""


def rows_of(table: Table) -> int:
    return prod(len(edges) + 1 for edges in table.values())


class MatchBrain(Settings, frozen=True):
    tables: Annotated[tuple[Table, ...], Meta(max_length=MAX_TABLES)] = ()
    """None for a network."""
    hidden: Annotated[tuple[Annotated[int, Meta(ge=1, le=256)], ...], Meta(max_length=4)] = ()
    """The width of each of a network's hidden layers. None for tables."""
    decision_s: Annotated[float, Meta(ge=0.01, le=2)] = 0.1
    guard: Guard | None = None
    skills: tuple[dict[str, float], dict[str, float]] = field(default_factory=lambda: ({}, {}))
    """For each robot, the steering's numbers. One that is left out has its default."""

    def skills_of(self, number: int) -> Skills:
        return USUAL_SKILLS._replace(**self.skills[number])

    def __post_init__(self) -> None:
        if bool(self.tables) == bool(self.hidden):
            raise ValueError("a match policy has either `tables` or `hidden` layers")
        for name, edges in (part for table in self.tables for part in table.items()):
            if name not in FEATURES:
                raise ValueError(f"a table uses the unknown feature {name[:40]!r}")
            if any(low >= high for low, high in pairwise(edges)):
                raise ValueError(f"the edges of `{name}` must rise from first to last")
        for name, value in (part for own in self.skills for part in own.items()):
            if name not in Skills._fields:
                raise ValueError(f"`skills` has the unknown name {name[:40]!r}")
            if not 0.99 / MOST_CHANGE <= value / getattr(USUAL_SKILLS, name) <= 1.01 * MOST_CHANGE:
                raise ValueError(f"the skill `{name}` must be within {MOST_CHANGE:g} times its default")
        if sum(map(rows_of, self.tables)) > MAX_ROWS:
            raise ValueError(f"these edges make over {MAX_ROWS:,} rows: use fewer")
