"""What a drill table keeps between ticks: things that were briefly lost, and its state and action."""

from dataclasses import dataclass, field

from onboard.brain.signals import NO_STATE, UNSEEN, Polar, Senses

_LONG_AGO_MS = 1_000_000


@dataclass(slots=True)
class Remembered:
    bearing: int = 0
    range: int = UNSEEN
    unseen_ms: int = 0
    cell: int = 0


@dataclass(slots=True)
class RecentStates:
    """The last six new states, newest first."""

    a: int = NO_STATE
    b: int = NO_STATE
    c: int = NO_STATE
    d: int = NO_STATE
    e: int = NO_STATE
    f: int = NO_STATE


@dataclass(slots=True)
class Memory:
    ball: Remembered = field(default_factory=Remembered)
    goal: Remembered = field(default_factory=Remembered)
    mate: Remembered = field(default_factory=Remembered)
    opening: Remembered = field(default_factory=Remembered)
    own_goal: Remembered = field(default_factory=Remembered)
    held: bool = False
    state: int = NO_STATE
    recent: RecentStates = field(default_factory=RecentStates)
    waited_ms: int = 0
    """Since the last new state or stall."""
    stalls: int = 0
    """Since the last new state."""
    due: bool = False
    action: int = 0


def _remember(thing: Remembered, seen: Polar, elapsed_ms: int, remember_ms: int) -> None:
    in_sight = seen.range != UNSEEN
    unseen_ms = 0 if in_sight else min(thing.unseen_ms + elapsed_ms, _LONG_AGO_MS)
    last_bearing, last_range = thing.bearing, thing.range
    last_range = last_range if unseen_ms <= remember_ms else UNSEEN
    bearing, distance = seen.bearing, seen.range
    thing.bearing = bearing if in_sight else last_bearing
    thing.range = distance if in_sight else last_range
    thing.unseen_ms = unseen_ms


def remember(memory: Memory, senses: Senses, elapsed_ms: int, remember_ms: int) -> None:
    """A lost thing is taken to be where it was, for a moment."""
    _remember(memory.ball, senses.ball, elapsed_ms, remember_ms)
    _remember(memory.goal, senses.goal, elapsed_ms, remember_ms)
    _remember(memory.mate, senses.mate, elapsed_ms, remember_ms)
    _remember(memory.opening, senses.opening, elapsed_ms, remember_ms)
    _remember(memory.own_goal, senses.own_goal, elapsed_ms, remember_ms)
    memory.held = senses.held
