"""States and actions in words, for a student who must explain them."""

from itertools import pairwise

import numpy as np

from onboard.brain.drill.state import LOST
from onboard.brain.settings import Action, StateSpace

_TARGET_WORDS = {"ball": "the ball", "goal": "the goal", "mate": "the teammate", "opening": "the opening"}


def sector_spans(bearings_deg: tuple[float, ...]) -> list[tuple[float, float]]:
    """Each sector's first and last bearing, in the order of cells. The last bearing may be past 180."""
    edges = bearings_deg or (-180.0,)
    return [(edges[-1], edges[0] + 360), *pairwise(edges)]


def _direction_words(low: float, high: float) -> str:
    if high - low >= 360:
        return "anywhere"
    if low < 0 < high:
        return "ahead"
    if low < 180 < high:
        return "behind"
    return f"{low:g}-{high:g} deg left" if low >= 0 else f"{abs(high):g}-{-low:g} deg right"


def _ring_words(edges: tuple[float, ...], ring: int, unit: str) -> str:
    if not edges:
        return ""
    if ring in (0, len(edges)):
        return f" over {edges[-1]:g} {unit}" if ring else f" under {edges[0]:g} {unit}"
    return f" {edges[ring - 1]:g}-{edges[ring]:g} {unit}"


def cell_words(bearings_deg: tuple[float, ...], rings: tuple[float, ...], cell: int, unit: str = "m") -> str:
    spans = sector_spans(bearings_deg)
    sector, ring = divmod(cell - 1, len(rings) + 1)
    if cell == LOST or sector == len(spans):
        return "lost" if cell == LOST else "gone"
    return _direction_words(*spans[sector]) + _ring_words(rings, ring, unit)


def state_words(space: StateSpace, state: int) -> list[str]:
    """One phrase for each part of the state that this space has."""
    ball, goal, mate, opening = map(int, np.unravel_index(state, space.shape))
    held = ball >= space.free_ball_cells
    ball, opening = (LOST, ball - space.free_ball_cells) if held else (ball, opening)
    things = ("ball", space.ball, ball), ("goal", space.goal, goal), ("teammate", space.mate, mate)
    phrases = [f"{name} {cell_words(grid.bearings_deg, grid.ranges_m, cell)}" for name, grid, cell in things]
    if held:
        phrases[0] = "ball held"
    if space.opening_cells > 1 and held == space.held:
        phrases.append(
            f"opening {cell_words(space.opening.bearings_deg, space.opening.widths_deg, opening, 'deg wide')}"
        )
    return phrases


def action_words(action: Action) -> str:
    target = _TARGET_WORDS.get(action.toward)
    parts = []
    if action.forward:
        ways = (f"toward {target}", f"away from {target}") if target else ("forward", "backward")
        parts.append(f"drive {ways[action.forward < 0]} at {abs(action.forward):g} m/s")
    if action.left:
        across = f", across the line to {target}" if target else ""
        parts.append(f"slide {'left' if action.left > 0 else 'right'} at {abs(action.left):g} m/s{across}")
    if action.line_up != "none":
        parts.append(f"curve into line with {_TARGET_WORDS[action.line_up]}")
    if action.face == "path":
        parts.append("turn to go that way")
    elif action.face != "none":
        side = f"{abs(action.offset_deg):g} deg {'left' if action.offset_deg > 0 else 'right'} of "
        parts.append(f"face {side * bool(action.offset_deg)}{_TARGET_WORDS[action.face]}")
    elif action.turn:
        parts.append(f"turn {'left' if action.turn > 0 else 'right'} at {abs(action.turn):g} rad/s")
    parts += [f"kick a held ball at {action.kick:g} m/s"] * (action.kick > 0)
    parts += [f"kicker armed for {action.auto_kick:g} m/s"] * (action.auto_kick > 0)
    parts += ["dribbler on"] * action.dribble
    return "; ".join(parts) or "stand still"
