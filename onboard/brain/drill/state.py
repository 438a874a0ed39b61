"""Finding the state, and keeping to an action until the state changes or stalls."""

from onboard.brain.drill.memory import Memory, Remembered
from onboard.brain.drill.rules import Cells, StateRules
from onboard.brain.signals import UNSEEN

LOST = 0
ROWS_A_STATE = 2
"""A table holds this many actions for each state: the first, and the one after a stall."""
_PATIENCE = 4


def _passed(edges: tuple[int, ...], x: int) -> int:
    # Written out, because a loop here would keep the trainer from running many worlds in one instruction.
    a, b, c, d, e, f, g, h = edges
    return (x >= a) + (x >= b) + (x >= c) + (x >= d) + (x >= e) + (x >= f) + (x >= g) + (x >= h)


def find_cell(cells: Cells, thing: Remembered) -> int:
    """Return LOST, or 1 + sector × rings + ring. Sector 0 is behind the robot, and they run anticlockwise."""
    sector = _passed(cells.bearing_edges[:8], thing.bearing) + _passed(cells.bearing_edges[8:], thing.bearing)
    ring = _passed(cells.ring_edges, thing.range)
    sector = 0 if thing.bearing >= cells.last_edge else sector
    return LOST if thing.range == UNSEEN else 1 + sector * cells.rings + ring


def find_cells(rules: StateRules, memory: Memory) -> None:
    for name in ("ball", "goal", "mate", "opening"):
        thing = getattr(memory, name)
        thing.cell = find_cell(getattr(rules, name), thing)


def find_state(rules: StateRules, memory: Memory) -> int:
    """From each thing's cell."""
    gone = 1 + rules.mate.sectors * rules.mate.rings
    mate = memory.mate.cell
    ball = memory.ball.cell * rules.ball.stride
    opening = memory.opening.cell * rules.opening.stride
    with_ball = rules.first_held + opening if memory.held else ball
    return (
        (with_ball if rules.first_held else ball + opening)
        + memory.goal.cell * rules.goal.stride
        + (gone if memory.mate.unseen_ms >= rules.gone_ms else mate) * rules.mate.stride
    )


def enter_state(memory: Memory, state: int, rules: StateRules, elapsed_ms: int) -> None:
    """Note whether an action is due: after a change of state, or a stall."""
    recent = memory.recent
    a, b, c, d, e, f = recent.a, recent.b, recent.c, recent.d, recent.e, recent.f
    # Going back and forth among recent states is as much a stall as sitting in one.
    new = (state != a) & (state != b) & (state != c) & (state != d) & (state != e) & (state != f)
    if new:
        recent.a, recent.b, recent.c, recent.d, recent.e, recent.f = state, a, b, c, d, e
    waited_ms = memory.waited_ms + elapsed_ms
    stalled = waited_ms >= rules.stall_ms
    memory.due = (state != memory.state) | stalled
    memory.waited_ms = 0 if new | stalled else waited_ms
    memory.stalls = 0 if new else memory.stalls + stalled
    memory.state = state


def table_row(state: int, stalls: int) -> int:
    return state * ROWS_A_STATE + (stalls > 0)


def gave_up(stalls: int) -> bool:
    """Whether the table has had its chance to get somewhere new."""
    return stalls >= _PATIENCE


def escape(action: int, stalls: int, action_count: int) -> int:
    """Return the table's action or, when that has led nowhere, each other action in turn."""
    return (action + 1 + stalls - _PATIENCE) % action_count if gave_up(stalls) else action
