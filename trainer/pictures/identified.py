"""The logged motion beside the fitted one."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from trainer.identification import Identified
from trainer.identification.driving import goals_from, wrapped
from trainer.identification.trace import Array
from trainer.pictures.charts import save_figure
from trainer.scenarios.schema import World

_SHOWN_S = 25.0
_MOST_ROLLS = 12
_LOGGED = {"color": "0.45", "marker": ".", "markersize": 3, "linestyle": "", "label": "logged"}


def draw_identified(path: Path, found: Identified, base: World) -> None:
    trace, driving = found.trace, found.driving
    figure = Figure(figsize=(11, 9), layout="constrained")
    figure.suptitle("The fit is good where the lines run through the dots")
    panels = figure.subplot_mosaic([["bearing", "bearing"], ["range", "range"], ["speed", "ball"]])
    known = np.isfinite(driving.heading)
    ends = np.searchsorted(trace.time, trace.time + _SHOWN_S)
    activity = np.append(0, np.cumsum(known * (np.abs(driving.path.velocity) + 0.3 * np.abs(driving.path.turn))))
    first = int((activity[ends] - activity[:-1]).argmax())
    shown = slice(first, ends[first])
    time = trace.time[shown]
    bearing, distance, _ = goals_from(base.field, driving.place[shown], driving.heading[shown])
    bearing = np.degrees(wrapped(bearing[:, 0]))
    bearing[1:][np.abs(np.diff(bearing)) > 180] = np.nan
    _compare(
        panels["bearing"], time, np.degrees(trace.goals.bearing[shown, 0]), bearing, "Bearing of a goal", "degrees"
    )
    seen = driving.true_range(trace.goals.range[shown, 0])
    _compare(panels["range"], time, seen, distance[:, 0], "Range of that goal", "m")

    speed = panels["speed"]
    speed.step(time, np.abs(trace.drive[shown]), where="post", color="0.6", linewidth=1, label="commanded")
    speed.plot(time, np.abs(driving.path.velocity[shown]), label="fitted")
    speed.set(title="The robot's speed", xlabel="s", ylabel="m/s")
    speed.margins(y=0.15)
    speed.legend(loc="upper center", ncols=2)
    _draw_rolls(panels["ball"], found)
    save_figure(path, figure)


def _compare(axes: Axes, time: Array, logged: Array, fitted: Array, title: str, unit: str) -> None:
    axes.plot(time, logged, **_LOGGED)  # type: ignore[arg-type]
    axes.plot(time, fitted, linewidth=1, label="fitted")
    axes.set(title=title, xlabel="s", ylabel=unit)
    axes.legend(loc="upper right")


def _draw_rolls(axes: Axes, found: Identified) -> None:
    rolls = [roll for roll in found.rolling.rolls if roll.velocity and found.rolling.solution]
    for roll in sorted(rolls, key=lambda roll: -abs(roll.velocity) * len(roll.frames))[:_MOST_ROLLS]:
        time, way = found.trace.time[roll.frames], np.conj(roll.velocity) / abs(roll.velocity)
        axes.plot(time - roll.began, ((found.rolling.seen[roll.frames] - roll.place) * way).real, **_LOGGED)  # type: ignore[arg-type]
        axes.plot(time - roll.began, np.abs(roll.at(time)[0] - roll.place), linewidth=1, color="tab:orange")
    axes.set(title="The ball's longest rolls" if rolls else "The ball never rolled freely", xlabel="s", ylabel="m")
