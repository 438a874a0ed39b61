"""How the ball bounces off this robot, fitted to every time that the robot drove into it.

A robot often touches the ball several times in one push. So each push is simulated from start to end.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from trainer.compiler.jit import compiled
from trainer.identification.driving import Driving, undisturbed
from trainer.identification.findings import Finding, if_sharp
from trainer.identification.rolling import (
    POSE_NOISE,
    STILL,
    Rolling,
    clear_of_walls,
    slowing_estimate,
    slowing_findings,
    slowing_unknowns,
)
from trainer.identification.solver import Solution, Unknown, solve
from trainer.identification.trace import Array, Trace, padded, stretches
from trainer.scenarios.schema import World

_NEAR = 1.3
"""In distances at which robot and ball touch."""
_BEFORE_S, _AFTER_S, _LONGEST_S = 0.5, 0.9, 1.5
_LEAST_SIGHTINGS, _LEAST_PUSHES = 5, 2
_LEAST_CLOSING = 0.3
"""Metres a second."""
_STEPS_A_FRAME = 8
_FIRST_BOUNCES = (0.1, 0.3, 0.5, 0.7, 0.9)
_KNOWN = 1e-4
_BIAS, _SLOWING_BIAS = 0.04, 0.06
"""Standard errors, as shares. A real robot is no circle, and it gives way a little when it hits the ball."""


def slowing_and_bounce_findings(trace: Trace, driving: Driving, rolling: Rolling, base: World) -> Iterator[Finding]:
    """A ball that stops within a few frames has no long rolls. Then the pushes tell its slowing better."""
    bounce, solution = Unknown(0.5, 1.0, 0.0, 1.0), rolling.solution
    pushes = _fit(trace, driving, rolling, base, [*slowing_unknowns(*rolling.slowing), bounce])
    rough = math.hypot(rolling.scale_error, _SLOWING_BIAS / 2)
    if pushes and (not solution or _width(pushes, rough) < _width(solution, rolling.scale_error)):
        yield from slowing_findings(pushes, rough)
    else:
        yield from slowing_findings(solution, rolling.scale_error)
        known = [Unknown(number, _KNOWN) for number in rolling.slowing]
        pushes = _fit(trace, driving, rolling, base, [*known, bounce])
    if pushes is None:
        yield Finding("ball.robot_bounce", "", None, "the robot drove into the ball too seldom")
        return
    gain = pushes.estimate(lambda shared: 1 + float(shared[2]), math.hypot(_BIAS, rolling.scale_error))
    yield if_sharp("ball.robot_bounce", "", gain.shifted(-1), 0.2, "the pushes differ too much", most=1.0)


def _width(solution: Solution, scale_error: float) -> float:
    return slowing_estimate(solution, scale_error).half_width


def _fit(trace: Trace, driving: Driving, rolling: Rolling, base: World, unknowns: list[Unknown]) -> Solution | None:
    contact, path = base.robot.radius + base.ball.radius, driving.path
    # Dead reckoning is smooth, and good enough for the two seconds of a push.
    ray = np.exp(1j * (path.heading + trace.ball.bearing))
    seen = path.place + driving.true_range(trace.ball.range) * ray

    def residuals(frames: Array, used: Array, shared: Array, own: Array) -> Array:
        fitted, robot = np.zeros(frames.shape, complex), path.place[frames]
        _simulate(trace.time[frames], robot, own.view(complex), contact, shared, fitted)
        across, along = (np.hypot(share * np.abs(fitted - robot), POSE_NOISE) for share in driving.noise)
        error = np.nan_to_num((seen[frames] - fitted) * ray[frames].conj()) * used
        return np.concatenate([error.real / along, error.imag / across], 1)

    pushes = list(_pushes(trace, driving, rolling, base, seen))
    if len(pushes) < _LEAST_PUSHES:
        return None
    (frames, used), own = padded([frames for frames, _ in pushes]), np.array([start for _, start in pushes]).view(float)
    # With a wrong bounce the touches fall at other times, and the fit can settle there. So it starts several times.
    starts = (np.array([*rolling.slowing, bounce]) for bounce in _FIRST_BOUNCES)
    tries = (solve(partial(residuals, frames, used), unknowns, own, start) for start in starts)
    best = min(tries, key=lambda solution: solution.misfit)
    kept = best.ordinary_pieces()
    if kept.sum() < _LEAST_PUSHES:
        return None
    return solve(partial(residuals, frames[kept], used[kept]), unknowns, best.own[kept], best.shared)


def _pushes(
    trace: Trace, driving: Driving, rolling: Rolling, base: World, seen: Array
) -> Iterator[tuple[Array, tuple[complex, complex]]]:
    """Each one's frames, and the ball's place and velocity in the first of them."""
    time, path = trace.time, driving.path
    near = trace.lately(np.abs(seen - path.place) < _NEAR * (base.robot.radius + base.ball.radius), 0.1)
    armed = trace.lately(trace.dribble | (trace.kick > 0), driving.body.delay + 0.1)
    at_a_wall = np.isfinite(rolling.seen) & ~clear_of_walls(rolling.seen, base, base.ball.radius)
    plain = undisturbed(trace, base) & ~(armed & near) & ~at_a_wall
    for touch in stretches(near):
        before = _while(plain & ~near, np.arange(touch.start)[::-1], time, _BEFORE_S)[::-1]
        after = _while(plain & ~near, np.arange(touch.stop, len(time)), time, _AFTER_S)
        before, after = (frames[np.isfinite(seen[frames])] for frames in (before, after))
        clean = plain[touch].all() and time[touch[-1]] - time[touch[0]] < _LONGEST_S
        if clean and min(len(before), len(after)) >= _LEAST_SIGHTINGS:
            velocity, place = np.polyfit(time[before] - time[before[0]], seen[before], 1)
            if abs(velocity) < STILL:
                velocity, place = 0j, seen[before].mean()
            if abs(path.velocity[touch.start] * np.exp(1j * path.heading[touch.start]) - velocity) > _LEAST_CLOSING:
                yield np.arange(before[0], after[-1] + 1), (place, velocity)


def _while(flags: Array, frames: Array, time: Array, seconds: float) -> Array:
    """These frames, up to the first without its flag or for so long."""
    return np.asarray(
        frames[np.logical_and.accumulate(flags[frames] & (abs(time[frames] - time[frames[:1]]) < seconds))]
    )


@compiled
def _simulate(time: Array, robot: Array, starts: Array, contact: float, shared: Array, out: Array) -> None:
    friction, drag, bounce = shared
    for push in range(len(starts)):
        place, velocity = starts[push]
        out[push] = place
        for frame in range(1, time.shape[1]):
            dt = (time[push, frame] - time[push, frame - 1]) / _STEPS_A_FRAME
            if dt == 0:
                break
            stride = (robot[push, frame] - robot[push, frame - 1]) / _STEPS_A_FRAME
            for step in range(_STEPS_A_FRAME):
                slower = velocity * max(1 - (friction / (abs(velocity) + 1e-9) + drag) * dt, 0.0)
                place, velocity = place + 0.5 * (velocity + slower) * dt, slower
                offset = place - robot[push, frame - 1] - (step + 1) * stride
                closing = stride / dt - velocity
                inward, sunk = (closing * offset.conjugate()).real, contact**2 - abs(offset) ** 2
                if sunk > 0 and inward > 0:
                    # The exact moment of the touch, or the fit would stumble at every step's end.
                    since = min(sunk / (inward + math.sqrt(inward**2 + sunk * abs(closing) ** 2)), dt)
                    normal = (offset + closing * since) / abs(offset + closing * since)
                    gained = (1 + bounce) * (closing * normal.conjugate()).real * normal
                    place, velocity = place + gained * since, velocity + gained * (1 - drag * since)
            out[push, frame] = place
