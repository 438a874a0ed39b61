"""Fitting how the ball slows, to every stretch in which nothing touches it."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from trainer.identification.driving import Driving
from trainer.identification.findings import Estimate, Finding, if_sharp
from trainer.identification.pieces import smooth_pieces
from trainer.identification.solver import Solution, Unknown, solve
from trainer.identification.trace import Array, Trace, padded, stretches
from trainer.scenarios.schema import World

_LEAST_SIGHTINGS, _LEAST_ROLLS = 6, 3
_LONGEST_GAP_S = 0.2
STILL = 0.1
"""Metres a second."""
_USUAL_RANGE = 3.0
"""In robot radii. Near sightings are the sharpest, so they count most."""
POSE_NOISE = 0.004
_SLOWING_BIAS = 0.03
"""A mirror that bends the range a little makes a steady ball seem to slow."""


class Roll(NamedTuple):
    frames: Array
    began: float
    ended: float
    place: complex
    velocity: complex
    friction: float
    drag: float

    def at(self, time: Array) -> tuple[Array, Array]:
        """Its place and velocity, also a little before it began or after it ended."""
        moved, velocity = _rolled(np.asarray(self.velocity), self.friction, self.drag, time - self.began)
        return self.place + moved, velocity


class Rolling(NamedTuple):
    seen: Array
    """The ball's place on the field in each frame, or NaN."""
    rolls: list[Roll]
    """In order. A ball that lies still is among them."""
    solution: Solution | None
    slowing: tuple[float, float]
    """Its friction and drag. With no solution, these are the base's."""
    scale_error: float
    """The standard error, as a share, that all of the ball's speeds have in common."""


def _rolled(velocity: Array, friction: float, drag: float, time: Array) -> tuple[Array, Array]:
    """How far a ball has gone that slows by friction + drag × speed, and its velocity then."""
    speed, floor = np.abs(velocity) + 1e-12, (friction + 1e-5) / drag
    time = np.minimum(time, np.log1p(speed / floor) / drag)
    lost, direction = -(speed + floor) * np.expm1(-drag * time), velocity / speed
    return direction * (lost / drag - floor * time), direction * (speed - lost)


def slowing_unknowns(friction: float, drag: float) -> list[Unknown]:
    return [Unknown(friction, 3.0, 0.0, 10.0), Unknown(drag, 5.0, 0.01, 10.0)]


def slowing_estimate(solution: Solution, scale_error: float, of: Callable[[Array], float] | None = None) -> Estimate:
    """At 1 m/s, unless `of` picks one part of it."""
    return solution.estimate(of or (lambda shared: shared[:2].sum()), math.hypot(_SLOWING_BIAS, 2 * scale_error))


def fit_rolling(trace: Trace, driving: Driving, base: World) -> Rolling:
    distance = driving.true_range(trace.ball.range)
    ray = np.exp(1j * (driving.heading + trace.ball.bearing))
    seen = driving.place + distance * ray
    across, along = (np.hypot(share * distance, POSE_NOISE) for share in driving.noise)
    pieces = list(_free_pieces(trace, driving, base, seen, np.maximum(across, along)))
    lines = [np.polyfit(trace.time[piece] - trace.time[piece[0]], seen[piece], 1) for piece in pieces]
    moving = np.array([abs(velocity) > STILL for velocity, _ in lines], bool)
    own = (
        np.array([(place, velocity) for velocity, place in lines], complex).reshape(-1, 2)
        * np.c_[moving | True, moving]
    )
    shared, solution, kept = np.array([base.ball.friction, max(base.ball.drag, 0.01)]), None, np.ones(len(own), bool)

    def residuals(frames: Array, used: Array, shared: Array, own: Array) -> Array:
        place, velocity = own.view(complex).T[..., None]
        fitted = place + _rolled(velocity, shared[0], shared[1], trace.time[frames] - trace.time[frames[:, :1]])[0]
        # The noise grows with the true range. Weights from the seen one would favour the sightings that fell short.
        scale = np.minimum(distance[frames] / np.abs(fitted - driving.place[frames]), 2.0) * used
        error = (seen[frames] - fitted) / ray[frames] * scale
        return np.concatenate([error.real / along[frames], error.imag / across[frames]], 1)

    unknowns = slowing_unknowns(*shared)
    for last in (False, True):
        if len(chosen := np.flatnonzero(moving & kept)) < _LEAST_ROLLS:
            break
        fitting = partial(residuals, *padded([pieces[number] for number in chosen]))
        solution = solve(fitting, unknowns, own[chosen].view(float), shared)
        shared, own[chosen], kept[chosen] = (
            solution.shared,
            solution.own.view(complex),
            solution.ordinary_pieces() | last,
        )
    rolls = [
        Roll(piece, *trace.time[piece[[0, -1]]], *start, *shared)
        for piece, start, keep in zip(pieces, own, kept, strict=True)
        if keep
    ]
    return Rolling(
        seen, rolls, solution, (shared[0], shared[1]), driving.stretch_error(_USUAL_RANGE * base.robot.radius)
    )


def clear_of_walls(place: Array, base: World, gap: float = 0.0) -> Array:
    """Whether the ball is on the flat floor, and at least so far from every wall."""
    field = base.field
    edge = field.margin - max(field.wedge_width, gap)
    return np.asarray((np.abs(place.real) < field.length / 2 + edge) & (np.abs(place.imag) < field.width / 2 + edge))


def _free_pieces(trace: Trace, driving: Driving, base: World, seen: Array, noise: Array) -> Iterator[Array]:
    contact = base.robot.radius + base.ball.radius
    ball, robots = (sightings.range * np.exp(1j * sightings.bearing) for sightings in (trace.ball, trace.robots))
    touched = trace.held | (np.abs(seen - driving.place) < 1.15 * contact)
    touched |= (np.abs(robots - ball[:, None]) < 2 * contact).any(1)
    free = np.isfinite(seen) & ~touched
    for run in stretches(trace.lately(free, _LONGEST_GAP_S) & ~touched):
        frames = np.array(run)[free[run]]
        for piece in smooth_pieces(trace.time[frames], seen[frames], noise[frames]):
            inner = frames[piece][1:-1]  # The sighting next to a cut may belong to either side.
            if len(inner) >= _LEAST_SIGHTINGS:
                time = trace.time[inner] - trace.time[inner[0]]
                smooth = np.polyval(np.polyfit(time, seen[inner], 2), time)
                on_the_flat = stretches(clear_of_walls(smooth, base))
                yield from (inner[part] for part in on_the_flat if len(part) >= _LEAST_SIGHTINGS)


def slowing_findings(solution: Solution | None, scale_error: float) -> Iterator[Finding]:
    """Friction and drag can stand in for each other, so each is less sure than their sum, and they go together."""
    slowing = Finding("slowing at 1 m/s", "m/s²", None, "the ball rolled freely too seldom")
    if solution:
        found = slowing_estimate(solution, scale_error)
        slowing = if_sharp(slowing.name, slowing.unit, found, 0.35 * found.value, slowing.note)
    yield slowing
    for number, (name, unit) in enumerate((("ball.friction", "m/s²"), ("ball.drag", "1/s"))):
        each = slowing_estimate(solution, scale_error, itemgetter(number)) if solution and slowing.estimate else None
        yield Finding(name, unit, each and each.within(0.0), slowing.note)
