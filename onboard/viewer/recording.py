"""What a replay page shows. Places are on the field as it is drawn, with the yellow goal toward +x.

A whole match has millions of numbers. They are kept as columns of small whole steps, which compress well.
"""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np

from onboard.brain.match.words import LEGEND
from onboard.brain.setup import Setup
from onboard.field import Field
from onboard.players import View
from onboard.viewer.reasons import Reasons

_STEPS = {"time": 0.001, "clock": 0.1, "x": 0.002, "y": 0.002, "heading": 0.02, "age": 0.1, "amount": 1 / 16}
_STEPS |= dict.fromkeys(("vx", "vy", "forward", "left", "turn"), 0.05)
"""The precision of a column, by the last part of its name. Any other column holds whole numbers or text."""


class Track:
    """Rows in order of time. A name such as "ball.x" becomes `row.ball.x` in the page. A row may leave names out."""

    def __init__(self, texts: dict[str, int]) -> None:
        self._texts, self._length = texts, 0
        self._columns: dict[str, tuple[bool, array[int], array[float]]] = {}

    def add(self, time: float, row: Mapping[str, float | str]) -> None:
        for name, value in (("time", time), *row.items()):
            if name not in self._columns:
                self._columns[name] = isinstance(value, str), array("i"), array("d")
            _, rows, values = self._columns[name]
            rows.append(self._length)
            values.append(self._texts.setdefault(value, len(self._texts)) if isinstance(value, str) else value)
        self._length += 1

    def packed(self) -> dict[str, Any]:
        columns = {}
        for name, (is_text, rows, values) in self._columns.items():
            step = _STEPS.get(name.rpartition(".")[2], 1)
            whole = np.rint(np.nan_to_num(np.asarray(values) / step).clip(-1e15, 1e15)).astype(np.int64)
            # Numbers change a little from row to row, so their changes are smaller than they are.
            kept = {"texts": whole.tolist()} if is_text else {"changes": np.diff(whole, prepend=0).tolist()}
            columns[name] = {"step": step, "gaps": np.diff(rows, prepend=0).tolist(), **kept}
        return {"length": self._length, "columns": columns}


class Recording:
    def __init__(self, title: str, field: Field, setup: Setup, teams: Sequence[str] = ()) -> None:
        """A log has no `teams`, and no truth."""
        sizes = {"field": msgspec.to_builtins(field), "radius": setup.radius, "ballRadius": setup.ball_radius}
        self._facts = {"title": _encodable(title), "teams": list(map(_encodable, teams)), "legend": LEGEND, **sizes}
        self._texts: dict[str, int] = {}
        self.truth = Track(self._texts)
        self._robots: list[tuple[dict[str, Any], Track]] = []
        self._events: list[dict[str, Any]] = []

    def add_robot(self, name: str, team: int, number: int) -> Track:
        self._robots.append(({"name": _encodable(name), "team": team, "number": number}, Track(self._texts)))
        return self._robots[-1][1]

    def add_event(self, time: float, when: str, text: str, goal: bool = False) -> None:
        self._events.append({"time": round(time, 3), "when": when, "text": _encodable(text), "goal": goal})

    def packed(self) -> dict[str, Any]:
        robots = [facts | {"track": track.packed()} for facts, track in self._robots]
        texts = list(map(_encodable, self._texts))
        return self._facts | {"truth": self.truth.packed(), "robots": robots, "events": self._events, "texts": texts}


def _encodable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return text.encode(errors="replace").decode()


def clock_words(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def belief_row(view: View, end: int) -> dict[str, float | str]:
    """`end` is 1 if the robot attacks the yellow goal, and otherwise -1."""
    row: dict[str, float | str] = {"end": end, "held": view.held}
    things = {"ball": view.ball, "mate": view.mate} | {f"opponents.{n}": seen for n, seen in enumerate(view.opponents)}
    if view.pose:
        row |= {"pose.x": end * view.pose.x, "pose.y": end * view.pose.y}
        row["pose.heading"] = view.pose.heading + np.pi * (end < 0)
    for name, thing in things.items():
        if thing and view.pose:
            row |= {f"{name}.x": end * thing.x, f"{name}.y": end * thing.y}
        elif thing:  # A lost robot still knows where things are from itself.
            row |= {f"{name}.x": thing.range * np.cos(thing.bearing), f"{name}.y": thing.range * np.sin(thing.bearing)}
    if view.ball:
        row["ball.age"] = view.ball.age
    if view.ball and view.pose:
        row |= {"ball.vx": end * view.ball.vx, "ball.vy": end * view.ball.vy}
    return row


def drive_row(forward: int, left: int, turn: int, kick: int, armed: int, dribble: bool) -> dict[str, float | str]:
    """In a command's own units: thousandths, and any power above zero."""
    speeds = {"drive.forward": forward / 1000, "drive.left": left / 1000, "drive.turn": turn / 1000}
    return {**speeds, "drive.kick": kick > 0, "drive.armed": armed > 0, "drive.dribble": dribble}


def reasons_row(choices: Sequence[Reasons]) -> dict[str, float | str]:
    row: dict[str, float | str] = {}
    for number, (chosen, runner_up, lead, votes) in enumerate(choices):
        name = f"choices.{number}"
        row |= {f"{name}.chosen": chosen, f"{name}.runnerUp": runner_up, f"{name}.amount": lead}
        for place, (words, amount) in enumerate(votes):
            row |= {f"{name}.votes.{place}.words": words, f"{name}.votes.{place}.amount": amount}
    return row
