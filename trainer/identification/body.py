"""How a robot follows its commands. This is the world's model, for frames of any length and a delay of any size."""

import cmath
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.wheels import Wheels
from trainer.compiler.jit import compiled

Array = NDArray[Any]


class Body(NamedTuple):
    gain: float
    """The speed that it drives at, for each metre a second that it is told."""
    top_command: float
    """Told to go faster than this, it goes no faster."""
    turn_gain: float
    top_turn_command: float
    acceleration: float
    lag: float
    delay: float
    wheels: Wheels = Wheels()
    """Those of a robot with a top speed of 1 m/s."""
    half_track: float = 0.0
    """Above zero, `acceleration` limits each motor of a differential drive, whose wheels are this far out."""


class Path(NamedTuple):
    """By dead reckoning from the first frame, so only the changes within a few seconds mean anything."""

    place: Array
    heading: Array
    velocity: Array
    """Forward + i × left."""
    turn: Array


def follow(body: Body, time: Array, drive: Array, turn: Array) -> Path:
    """A command holds from its frame's time plus the delay, until the next one arrives."""
    wanted = body.gain * drive * (body.top_command / np.maximum(np.abs(drive), body.top_command))
    wanted_turn = body.turn_gain * np.clip(turn, -body.top_turn_command, body.top_turn_command)
    if body.wheels.per_turn:
        per_forward, per_left = np.array(body.wheels[:-1]).T[..., None]
        rims = per_forward * wanted.real + per_left * wanted.imag + body.wheels.per_turn * wanted_turn
        load = np.maximum(np.abs(rims).max(0) / (body.gain * body.top_command), 1.0)
        wanted, wanted_turn = wanted / load, wanted_turn / load
    steps = np.diff(time)

    def arriving(commands: Array) -> Array:
        total = np.append(0, np.cumsum(commands[:-1] * steps))
        return np.asarray(np.diff(np.interp(time - body.delay, time, total)) / steps)

    path = Path(*(np.zeros(len(time), kind) for kind in (complex, float, complex, float)))
    limits = float(body.lag), float(body.acceleration), float(body.half_track)
    _integrate(steps, arriving(wanted), arriving(wanted_turn), *limits, *path)
    return path


@compiled
def _integrate(
    steps: Array,
    wanted: Array,
    wanted_turn: Array,
    lag: float,
    acceleration: float,
    half_track: float,
    place: Array,
    heading: Array,
    velocity: Array,
    turn: Array,
) -> None:
    for i in range(len(steps)):
        dt = steps[i]
        left = math.exp(-dt / lag)
        mean_left = lag / dt * (1 - left)
        if half_track:
            reach = acceleration * dt / (1 - left)
            along, across = (wanted[i] - velocity[i]).real, (wanted_turn[i] - turn[i]) * half_track
            one, other = min(max(along - across, -reach), reach), min(max(along + across, -reach), reach)
            wanted[i], wanted_turn[i] = velocity[i].real + (one + other) / 2, turn[i] + (other - one) / (2 * half_track)
        turn[i + 1] = wanted_turn[i] + (turn[i] - wanted_turn[i]) * left
        heading[i + 1] = heading[i] + dt * (wanted_turn[i] + (turn[i] - wanted_turn[i]) * mean_left)
        facing, new_facing = cmath.rect(1.0, heading[i]), cmath.rect(1.0, heading[i + 1])
        old, new = velocity[i] * facing, (wanted[i] + (velocity[i] - wanted[i]) * left) * new_facing
        mean = (wanted[i] + (velocity[i] - wanted[i]) * mean_left) * 0.5 * (facing + new_facing)
        if not half_track and abs(new - old) > acceleration * dt:
            new = old + (new - old) * (acceleration * dt / abs(new - old))
            mean = 0.5 * (old + new)
        place[i + 1], velocity[i + 1] = place[i] + mean * dt, new * new_facing.conjugate()
