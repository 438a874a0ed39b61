"""The table as a picture: each role's usual action, by where one thing lies."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES, Grid
from onboard.brain.words import sector_spans
from trainer.pictures.charts import save_figure

_COLOURS = [colormaps["tab20"](index) for index in (*range(0, 20, 2), *range(1, 20, 2))] + ["k", "m", "c", "y"]
_BALL, _GOAL, _MATE = range(3)


def draw_table(path: Path, policy: Policy, spent: NDArray[Any]) -> None:
    space, actions = policy.brain.state, policy.brain.actions
    with_ball = ", holding the ball" * space.held
    panels = [(_BALL, space.ball, "the ball"), (_GOAL, space.goal, "the goal" + with_ball)]
    panels.append((_MATE, space.mate, "the teammate" + with_ball))
    figure = Figure(figsize=(12, 7.6), layout="constrained")
    figure.suptitle(
        "The usual action for each position of a thing. The robot faces up. White cells never occurred in play."
    )
    grid_of_axes = figure.subplots(len(ROLES), len(panels), subplot_kw={"projection": "polar"})
    for role, shares, row_of_axes in zip(ROLES, spent, grid_of_axes, strict=True):
        cells = np.unravel_index(np.arange(len(shares)) // ROWS_A_STATE, space.shape)
        for axes, (part, grid, title) in zip(row_of_axes, panels, strict=True):
            counted = (cells[_BALL] >= space.free_ball_cells) == (space.held and part != _BALL)
            votes = np.zeros((space.shape[part], len(actions)))
            np.add.at(votes, (cells[part], np.frombuffer(policy.tables[role], np.uint8)), shares * counted)
            _draw_cells(axes, grid, votes)
            axes.set_title(f"{role}: {title}", fontsize=11)
    patches = [
        Patch(color=colour, label=a.name.replace("$", r"\$")) for a, colour in zip(actions, _COLOURS, strict=False)
    ]
    figure.legend(handles=patches, loc="outside right center")
    save_figure(path, figure)


def _draw_cells(axes: Any, grid: Grid, votes: NDArray[Any]) -> None:
    rings = len(grid.ranges_m) + 1
    for sector, (low, high) in enumerate(np.radians(sector_spans(grid.bearings_deg))):
        for ring in range(rings):
            cell = votes[1 + sector * rings + ring]
            colour = _COLOURS[cell.argmax()] if cell.any() else "white"
            axes.bar(low, 1, high - low, ring + 0.5, align="edge", color=colour, edgecolor="0.3", linewidth=0.5)
    axes.set_theta_zero_location("N")
    axes.set_xticks([])
    axes.set_yticks(np.arange(1, rings) + 0.5, [f"{edge:g} m" for edge in grid.ranges_m], fontsize=8)
    axes.set(ylim=(0, rings + 0.5), rlabel_position=180)
    axes.grid(False)
