"""Finding the state, and keeping to an action until the state changes or stalls."""

from onboard.brain.rules import Cells, StateRules
from onboard.brain.signals import UNSEEN, Polar, Senses

LOST = 0
NO_STATE = -1
CHOICES = 2
"""A table holds this many actions for each state: the first, and the one after a stall."""
RECENT = 6
_PATIENCE = 4


def _passed(edges: tuple[int, ...], x: int) -> int:
    # Written out, because a loop here would keep the trainer from running many worlds in one instruction.
    a, b, c, d, e, f, g, h = edges
    return (x >= a) + (x >= b) + (x >= c) + (x >= d) + (x >= e) + (x >= f) + (x >= g) + (x >= h)


def find_cell(cells: Cells, thing: Polar) -> int:
    """Return LOST, or 1 + sector × rings + ring. Sector 0 is behind the robot, and they run anticlockwise."""
    sector = _passed(cells.bearing_edges[:8], thing.bearing) + _passed(cells.bearing_edges[8:], thing.bearing)
    ring = _passed(cells.ring_edges, thing.range)
    sector = 0 if thing.bearing >= cells.last_edge else sector
    return LOST if thing.range == UNSEEN else 1 + sector * cells.rings + ring


def find_state(rules: StateRules, senses: Senses, mate_unseen_ms: int) -> int:
    gone = 1 + rules.mate.sectors * rules.mate.rings
    mate = find_cell(rules.mate, senses.mate)
    ball = find_cell(rules.ball, senses.ball) * rules.ball.stride
    opening = find_cell(rules.opening, senses.opening) * rules.opening.stride
    with_ball = rules.first_held + opening if senses.held else ball
    return (
        (with_ball if rules.first_held else ball + opening)
        + find_cell(rules.goal, senses.goal) * rules.goal.stride
        + (gone if mate_unseen_ms >= rules.gone_ms else mate) * rules.mate.stride
    )


def is_new(state: int, recent: tuple[int, ...]) -> bool:
    """`recent` is the last RECENT new states. Going back and forth among them is as much a stall as sitting in one."""
    a, b, c, d, e, f = recent
    return (state != a) & (state != b) & (state != c) & (state != d) & (state != e) & (state != f)


def persist(
    changed: bool, new: bool, waited_ms: int, stalls: int, elapsed_ms: int, stall_ms: int
) -> tuple[bool, int, int]:
    """Return whether an action is due, the time since the last new state or stall, and the stalls since that state."""
    waited_ms += elapsed_ms
    stalled = waited_ms >= stall_ms
    return changed | stalled, 0 if new | stalled else waited_ms, 0 if new else stalls + stalled


def table_row(state: int, stalls: int) -> int:
    return state * CHOICES + (stalls > 0)


def gave_up(stalls: int) -> bool:
    """Whether the table has had its chance to get somewhere new."""
    return stalls >= _PATIENCE


def escape(action: int, stalls: int, action_count: int) -> int:
    """Return the table's action or, when that has led nowhere, each other action in turn."""
    return (action + 1 + stalls - _PATIENCE) % action_count if gave_up(stalls) else action
