"""A drill's networks as a picture: the paths of both robots and the ball in a few episodes."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from onboard.brain.policy import NetworkPolicy
from onboard.brain.settings import ROLES
from trainer.explaining.network import first_episodes
from trainer.pictures.charts import save_figure
from trainer.pictures.field import TEAM_COLOURS, FieldView
from trainer.scenarios import Scenario

_ROWS, _COLUMNS = 2, 3
_COLOURS = [*(np.divide(blue_green_red[::-1], 255) for blue_green_red in TEAM_COLOURS), "darkorange"]


def draw_network(path: Path, policy: NetworkPolicy, scenario: Scenario) -> None:
    view = FieldView(scenario, width=600)
    episodes = first_episodes(policy, scenario, _ROWS * _COLUMNS)
    pictures = [view.draw(states[-1])[..., ::-1] for states in episodes]
    height, width, _ = pictures[0].shape
    figure = Figure(figsize=(4 * _COLUMNS, _ROWS * (4 * height / width + 0.3) + 0.7), layout="constrained")
    figure.suptitle("The first episodes, each at its end. A dot shows where a path began.")
    for axes, states, picture in zip(figure.subplots(_ROWS, _COLUMNS).flat, episodes, pictures, strict=True):
        axes.imshow(picture)
        paths = [[(s.robots[n].x, s.robots[n].y) for s in states if s.robots[n].present] for n in range(len(ROLES))]
        paths.append([(state.ball.x, state.ball.y) for state in states])
        for name, metres, colour in zip((*ROLES, "ball"), paths, _COLOURS, strict=True):
            if metres:
                axes.plot(*view.pixels(metres).T, "o-", markevery=[0], color=colour, label=name)
        axes.set(title=view.news(states[-1]), xticks=[], yticks=[], xlim=(0, width), ylim=(height, 0))
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(_COLOURS))
    save_figure(path, figure)
