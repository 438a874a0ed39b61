"""A brain's settings in integers and tuples of fixed length, which the robot and the compiled trainer both read."""

import math
from typing import NamedTuple

from onboard.brain.settings import MAX_RING_EDGES, MAX_SECTORS, TARGETS, Action, Brain, Grid

NEVER = 1 << 30


class Cells(NamedTuple):
    bearing_edges: tuple[int, ...]
    ring_edges: tuple[int, ...]
    last_edge: int
    sectors: int
    rings: int
    stride: int


class StateRules(NamedTuple):
    ball: Cells
    goal: Cells
    mate: Cells
    opening: Cells
    first_held: int
    """The first state in which the ball is held, or zero if the state leaves that out."""
    remember_ms: int
    gone_ms: int
    stall_ms: int


class Move(NamedTuple):
    """An action in the units of a Motion. `toward`, `face` and `line_up` index TARGETS."""

    forward: int
    left: int
    turn: int
    toward: int
    face: int
    offset: int
    kick: int
    auto_kick: int
    dribble: int
    faces_path: int = 0
    line_up: int = 0
    clearance: int = 0


def milli(value: float) -> int:
    return round(value * 1000)


def state_rules(brain: Brain) -> StateRules:
    space = brain.state
    shape = space.shape
    strides = [math.prod(shape[axis + 1 :]) if size > 1 else 0 for axis, size in enumerate(shape)]
    if space.held:
        strides[3] = strides[0] * (space.opening_cells > 1)
    widths = tuple(math.radians(width) for width in space.opening.widths_deg)
    grids = (space.ball, space.goal, space.mate, Grid(space.opening.bearings_deg, widths))
    ball, goal, mate, opening = (_cells(grid, stride) for grid, stride in zip(grids, strides, strict=True))
    timers = milli(space.remember_s), milli(space.mate_gone_s) or NEVER, milli(space.stall_s) or NEVER
    return StateRules(ball, goal, mate, opening, space.free_ball_cells * strides[0] * space.held, *timers)


def _cells(grid: Grid, stride: int) -> Cells:
    bearings = [milli(math.radians(edge)) for edge in grid.bearings_deg]
    rings = [milli(edge) for edge in grid.ranges_m]
    # One length for every scenario, so that new edges need no new compilation.
    return Cells(
        (*bearings, *[NEVER] * (MAX_SECTORS - len(bearings))),
        (*rings, *[NEVER] * (MAX_RING_EDGES - len(rings))),
        bearings[-1] if bearings else NEVER,
        max(1, len(bearings)),
        len(rings) + 1,
        stride,
    )


def move_of(action: Action) -> Move:
    return Move(
        milli(action.forward),
        milli(action.left),
        milli(action.turn),
        TARGETS.index(action.toward),
        0 if action.face == "path" else TARGETS.index(action.face),
        milli(math.radians(action.offset_deg)),
        milli(action.kick),
        milli(action.auto_kick),
        int(action.dribble),
        int(action.face == "path"),
        TARGETS.index(action.line_up),
        milli(action.clearance_m),
    )


def face_gain(brain: Brain) -> int:
    """The gain in sixteenths."""
    return max(1, round(brain.face_gain * 16))
