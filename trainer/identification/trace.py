"""What a robot saw and commanded, as arrays with one row a frame. A place on the floor is a complex number, x + iy."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from firmware_protocol.messages import FULL_POWER, Command
from onboard.brain.senses import senses_from
from onboard.brain.signals import FAR, UNSEEN, Polar, Senses
from onboard.logs.reader import LogReader
from onboard.support.errors import InputError

MAX_FRAMES = 120_000
_KEPT_OF_A_STOP = 30
"""Frames. By then the robot stands still."""

Array = NDArray[Any]


class Frame(NamedTuple):
    elapsed_ms: int
    senses: Senses
    command: Command
    playing: bool = True
    """False while the robot may be in somebody's hand, and after a gap in the log."""


class Sightings(NamedTuple):
    """Both are NaN for a thing that is not in sight, and the range alone for one beyond the calibrated curve."""

    bearing: Array
    range: Array


class Trace(NamedTuple):
    source: str
    time: Array
    playing: Array
    drive: Array
    """Forward + i × left."""
    turn: Array
    kick: Array
    """The share of full power, whether it was fired or armed."""
    dribble: Array
    held: Array
    ball: Sightings
    goals: Sightings
    """A column for the goal at +x, and one for that at -x."""
    goal_widths: Array
    robots: Sightings

    def lately(self, flags: Array, seconds: float) -> Array:
        """Whether a flag was set in each frame, or so long before it."""
        return np.asarray(self.time - np.maximum.accumulate(np.where(flags, self.time, -np.inf)) <= seconds)


def trace_of(frames: Iterable[Frame], source: str) -> Trace:
    rows: list[tuple[int, ...]] = []
    things = []
    for elapsed_ms, senses, command, playing in frames:
        if len(rows) == MAX_FRAMES:
            raise InputError(source, f"has over {MAX_FRAMES:,} frames of play", "Give fewer logs.")
        flags = playing, command.dribbler, senses.held
        speeds = max(elapsed_ms, 1), command.forward, command.left, command.turn
        rows.append((*speeds, senses.goal_width, senses.own_goal_width, max(command.kick, command.auto_kick), *flags))
        things.append(np.array([senses.ball, senses.goal, senses.own_goal, senses.mate, *senses.robots], np.int32))
    table = np.array(rows, float).reshape(-1, 10)
    elapsed, forward, left, turn = table[:, :4].T / 1000
    playing_flags, dribble, held = table[:, 7:].T > 0
    bearings, ranges = np.array(things).reshape(-1, 7, len(Polar._fields)).transpose(2, 0, 1)
    bearings = np.where(ranges == UNSEEN, math.nan, bearings / 1000)
    ranges = np.where((ranges == UNSEEN) | (ranges >= FAR), math.nan, ranges / 1000)
    ball, goals, robots = (Sightings(bearings[:, part], ranges[:, part]) for part in (0, slice(1, 3), slice(3, None)))
    commands = forward + 1j * left, turn, table[:, 6] / FULL_POWER, dribble
    return Trace(source, elapsed.cumsum(), playing_flags, *commands, held, ball, goals, table[:, 4:6] / 1000, robots)


def read_trace(paths: Sequence[Path]) -> Trace:
    source = str(paths[0]) + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    return trace_of((frame for path in paths for frame in _frames_in(path)), source)


def _frames_in(path: Path) -> Iterator[Frame]:
    number, stopped = None, 0
    for _, tick, _ in LogReader(path).entries():
        stopped, follows, number = stopped + 1 if tick.stop else 0, tick.number - 1 == number, tick.number
        if stopped <= _KEPT_OF_A_STOP:
            senses = senses_from(tick.situation().scene, "yellow", tick.status.ball_held, None)
            yield Frame(tick.elapsed_ms, senses, tick.command.command(), follows and not (tick.stop or tick.in_doubt))


def stretches(flags: Array) -> list[range]:
    """The runs of frames in which a flag is set."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [range(first, end) for first, end in edges.reshape(-1, 2)]


def padded(pieces: Sequence[Any]) -> tuple[Array, Array]:
    """Frame numbers with a row for each piece, and which of them are not padding."""
    lengths = np.array([len(piece) for piece in pieces])
    frames = np.array([np.pad(piece, (0, lengths.max() - len(piece)), "edge") for piece in pieces])
    return frames, np.arange(lengths.max()) < lengths[:, None]
