"""A match policy as maps of the field: what each robot usually does, and where it stands."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from numpy.typing import NDArray

from onboard.brain.match.features import MATCH_ROLES
from onboard.brain.match.options import CHOICES
from onboard.brain.match.words import CHOICE_NAMES, roles_called
from onboard.field import Field
from trainer.explaining.decisions import Decisions
from trainer.pictures.charts import save_figure

_COLOURS = [colormaps["tab20"](index) for index in (*range(0, 20, 2), *range(1, 20, 2))]
_CELLS = 14, 10
_FEWEST_IN_A_CELL = 10
_LEAST_SHARE = 0.02
_AT_THE_BALL_M = 0.25
# A robot that has no teammate, or cannot hear it, never knows which of the two is nearer the ball.
_ROBOTS = {
    "the robot nearer the ball": roles_called("nearer the ball than its teammate"),
    "the robot farther from the ball": roles_called("farther from the ball than its teammate"),
    **{f"robot {n}": [role for role, words in enumerate(MATCH_ROLES) if f"robot {n}" in words] for n in range(2)},
}


def draw_match_policy(path: Path, decisions: Decisions, field: Field) -> None:
    robots = _usual_robots(decisions)
    figure = Figure(figsize=(max(4.4 * (len(robots) + 1), 9), 9.6), layout="constrained")
    figure.suptitle("The policy plays against itself, and attacks to the right. The ball was seldom in a white cell.")
    *columns, (aims, kicks) = figure.subplots(2, len(robots) + 1, squeeze=False).T
    for (usual, stands), (robot, own) in zip(columns, robots.items(), strict=True):
        _draw_usual(usual, own, "move", field, f"Usual move of {robot},\nfor each position of the ball")
        located = own.where(own.feature("own_x") != 0)  # A robot that has not found its position yet says zero.
        counts, *edges = _counts(located, "own", field, 3)
        stands.pcolormesh(*edges, counts.T, cmap="Greens", norm=PowerNorm(0.5))
        _draw_field(stands, field, f"Where {robot} stands")
    if decisions.holding.mean() >= _LEAST_SHARE:
        when, with_ball = "while it holds the ball", decisions.where(decisions.holding)
    else:  # A robot with no dribbler may hardly ever hold the ball.
        when, with_ball = "at the ball", decisions.where(decisions.feature("ball_range") < _AT_THE_BALL_M)
    _draw_usual(aims, with_ball, "face", field, f"Where a robot aims\n{when}")
    _draw_usual(kicks, with_ball, "handling", field, f"Whether a robot kicks {when}")
    save_figure(path, figure)


def _usual_robots(decisions: Decisions) -> dict[str, Decisions]:
    """The decisions of the one or two kinds of robot that make most of them."""
    masks = {robot: np.isin(decisions.feature("role"), roles) for robot, roles in _ROBOTS.items()}
    usual = sorted(masks, key=lambda robot: -masks[robot].sum())[:2]
    return {robot: decisions.where(m) for robot, m in masks.items() if robot in usual and m.mean() >= _LEAST_SHARE}


def _counts(decisions: Decisions, thing: str, field: Field, fineness: int = 1) -> tuple[NDArray[Any], ...]:
    """The policy is the same on both wings, so each decision counts on both."""
    x, y = decisions.feature(f"{thing}_x"), decisions.feature(f"{thing}_y")
    box = [(-size / 2 - field.margin, size / 2 + field.margin) for size in (field.length, field.width)]
    return np.histogram2d(np.tile(x, 2), np.concatenate([y, -y]), [fineness * cells for cells in _CELLS], box)


def _draw_usual(axes: Any, decisions: Decisions, choice_name: str, field: Field, title: str) -> None:
    choice = CHOICE_NAMES.index(choice_name)
    names = CHOICES[choice]
    maps = [_counts(decisions.where(decisions.options[:, choice] == n), "ball", field) for n in range(len(names))]
    counts, colours = np.array([each[0] for each in maps]), [_COLOURS[n % len(_COLOURS)] for n in range(len(names))]
    usual = np.ma.masked_where(counts.sum(axis=0) < _FEWEST_IN_A_CELL, counts.argmax(axis=0))
    axes.pcolormesh(*maps[0][1:], usual.T, cmap=ListedColormap(colours), vmin=-0.5, vmax=len(names) - 0.5)
    patches = [Patch(color=colours[n], label=names[n]) for n in np.unique(usual.compressed())]
    axes.legend(handles=patches, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, fontsize=9)
    _draw_field(axes, field, title)


def _draw_field(axes: Any, field: Field, title: str) -> None:
    x = field.length / 2
    boxes = [(-x, field.length, field.width)]
    for end in (-1, 1):
        boxes += [
            (end * x, end * field.goal_depth, field.goal_width),
            (end * x, -end * field.area_length, field.area_width),
        ]
    for left, length, width in boxes:
        axes.add_patch(Rectangle((left, -width / 2), length, width, fill=False, edgecolor="0.15"))
    axes.set(title=title, aspect="equal", xticks=[], yticks=[], anchor="N")
