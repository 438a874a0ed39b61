"""Fitting the robot's body and its camera's range to the sightings of the two goals.

The log is cut into windows. In each, the commands are played through the body, from a pose that is fitted too.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from onboard.brain.wheels import USUAL_WHEEL_DISTANCE
from onboard.field import Field
from onboard.support.errors import InputError
from trainer.identification.body import Body, Path, follow
from trainer.identification.findings import Estimate, Finding, if_sharp
from trainer.identification.solver import Solution, Unknown, solve
from trainer.identification.trace import Array, Trace, padded, stretches
from trainer.scenarios.schema import UNLIMITED, World

GAIN, TOP, TURN_GAIN, TOP_TURN, LOG_ACCELERATION, LAG, DELAY, RANGE_SCALE, RANGE_BEND = range(9)
_WINDOWS_S = (0.4, 2.0, 2.0)
"""Short windows find the numbers roughly from any first guess, and long ones then sharpen them."""
_SETTLING_S = 0.4
_SPEEDING_UP_S = 0.1
_LEAST_WINDOWS = 5
_FIRST_NOISE, _LEAST_NOISE, _MOST_NOISE = (0.1, 0.1), (0.003, 0.005), (0.2, 0.2)
"""Standard deviations: of a bearing in radians, and of a range as a share."""
_WHOLE_GOAL = 0.85
_LEAST_GAIN = 0.2
_CLEARLY_BETTER = 20.0
"""In variances."""
_MIRROR_BIAS = 0.015
"""A mirror's errors of range that no smooth curve describes. All speeds share them."""
_TIMING_BIAS = 0.003
_ENDS = np.array([1, -1])
_MEASURE = "Run `onboard measure` with the robot on the field, and give its log."


class Driving(NamedTuple):
    solution: Solution
    body: Body
    path: Path
    place: Array
    """In each frame, like `heading`. NaN where the fit does not know."""
    heading: Array
    bearing_errors: Array
    """Of the goals, in each window. NaN is no reading."""
    range_errors: Array
    noise: tuple[float, float]
    usual_range: float

    def true_range(self, seen: Array) -> Array:
        scale, bend = self.solution.shared[[RANGE_SCALE, RANGE_BEND]]
        return np.asarray(self.usual_range * (seen / scale / self.usual_range) ** (1 / (1 + bend)))

    def stretch_error(self, distance: float) -> float:
        """The standard error, as a share, of a short length at this distance. It grows away from the goals' ranges."""
        lever = 1 + math.log(distance / self.usual_range)
        stretch = self.solution.estimate(lambda shared: math.log(shared[RANGE_SCALE]) + lever * shared[RANGE_BEND])
        return stretch.half_width / 2


def goals_from(field: Field, place: Array, heading: Array) -> tuple[Array, Array, Array]:
    """The bearing, range and width that a perfect camera gives to each goal, along a new last axis."""
    place, post = place[..., None] * _ENDS, field.goal_width / 2
    low, high = (np.angle(field.length / 2 + side * 1j * post - place) for side in (-1, 1))
    middle = (low + high) / 2
    to_back = (field.goal_x - place.real) / np.maximum(np.cos(middle), 1e-6)
    to_side = (post - np.sign(middle) * place.imag) / np.maximum(np.abs(np.sin(middle)), 1e-6)
    distance = np.maximum(np.minimum(np.abs(to_back), np.abs(to_side)), 1e-3)
    return middle + (_ENDS < 0) * math.pi - heading[..., None], distance, high - low


def wrapped(angle: Array) -> Array:
    return np.asarray((angle + math.pi) % math.tau - math.pi)


def undisturbed(trace: Trace, base: World) -> Array:
    """The frames in which no hand and no other robot can have moved this one."""
    return ~trace.lately(~trace.playing | (trace.robots.range < 2.4 * base.robot.radius).any(1), _SETTLING_S)


class _Windows:
    def __init__(
        self, trace: Trace, base: World, frames: Array, used: Array, whole: Array, half_track: float = 0.0
    ) -> None:
        self.trace, self.field, self.frames, self.used = trace, base.field, frames, used
        self.wheels = replace(base, robot=replace(base.robot, speed=1.0)).setup().wheels
        self.half_track = half_track
        hidden = ~(used[..., None] & whole[frames])
        self.bearings, self.ranges = (np.where(hidden, math.nan, readings[frames]) for readings in trace.goals)

    def body(self, shared: Array) -> Body:
        gain, top, turn_gain, top_turn, log_acceleration, lag, delay = shared[:RANGE_SCALE]
        return Body(
            gain, top, turn_gain, top_turn, math.exp(log_acceleration), lag, delay, self.wheels, self.half_track
        )

    def poses(self, shared: Array, starts: Array) -> tuple[Array, Array]:
        path = follow(self.body(shared), self.trace.time, self.trace.drive, self.trace.turn)
        place, heading = path.place[self.frames], path.heading[self.frames]
        x, y, turned = starts.T[..., None] - np.array([0, 0, 1])[:, None, None] * heading[:, :1]
        return x + 1j * y + (place - place[:, :1]) * np.exp(1j * turned), heading + turned

    def errors(self, shared: Array, starts: Array) -> tuple[Array, Array]:
        bearing, distance, _ = goals_from(self.field, *self.poses(shared, starts))
        expected = shared[RANGE_SCALE] * distance * (distance / self.field.goal_x) ** shared[RANGE_BEND]
        return wrapped(self.bearings - bearing), self.ranges / expected - 1

    def residuals(self, noise: tuple[float, float], shared: Array, starts: Array) -> Array:
        """The range's error is a share of the range, so its logarithm has the same noise everywhere."""
        bearings, ranges = self.errors(shared, starts)
        both = np.concatenate([bearings / noise[0], np.log1p(ranges) / noise[1]], 1).reshape(len(starts), -1)
        return np.where(np.isnan(both), 0.0, both)

    def first_starts(self, shared: Array) -> Array:
        """Turn and shift each window so that its sightings land on the goals."""
        place, heading = self.poses(shared, np.zeros((len(self.frames), 3)))
        bearings, ranges = (readings[self.frames] for readings in self.trace.goals)
        rest = 2 * self.field.goal_x - np.nan_to_num(ranges[..., ::-1], nan=self.field.goal_x)
        seen = place[..., None] + np.where(np.isnan(ranges), rest, ranges) * np.exp(
            1j * (bearings + heading[..., None])
        )
        ahead, behind = np.nanmean(seen, axis=1).T
        turned = -np.angle(ahead - behind)
        start = -(ahead + behind) / 2 * np.exp(1j * turned)
        return np.stack([start.real, start.imag, turned], 1)


def _most_asked(trace: Trace) -> tuple[float, float]:
    """The highest speed and turn rate that were commanded for more than a moment."""
    drive, turn = (max(float(np.sort(np.abs(asked))[-10]), 0.01) for asked in (trace.drive, trace.turn))
    return drive, turn


def _unknowns(trace: Trace, base: World) -> list[Unknown]:
    drive, turn = (Unknown(0.95 * most, most, 0.1 * most, most) for most in _most_asked(trace))
    gain, lag = Unknown(1.0, 0.3, _LEAST_GAIN, 3.0), Unknown(base.robot.lag, 0.3, 0.002, 2.0)
    # A limit that starts too high is never met, and so is never found.
    acceleration = Unknown(math.log(min(base.robot.acceleration, 3.0)), 2.0, math.log(0.1), math.log(100))
    delay = Unknown(base.setup().delay, 0.2, 0.0, 0.5)
    return [
        gain,
        drive,
        gain,
        turn,
        acceleration,
        lag,
        delay,
        Unknown(1.0, 0.3, 0.3, 3.0),
        Unknown(0.0, 0.1, -0.5, 0.5),
    ]


def _cut(trace: Trace, usable: Array, seconds: float) -> tuple[Array, Array]:
    size, moving = max(round(seconds / np.median(np.diff(trace.time))), 4), (trace.drive != 0) | (trace.turn != 0)
    parts = [part for run in stretches(usable) for part in np.array_split(run, max(round(len(run) / size), 1))]
    parts = [part for part in parts if 3 * len(part) > size and np.isfinite(trace.goals.bearing[part]).sum(0).min() > 1]
    if sum(moving[part].any() for part in parts) < _LEAST_WINDOWS:
        cause = "has too little time in which the robot drives clear of other robots and sees both goals"
        raise InputError(trace.source, cause, _MEASURE)
    return padded(parts)


def fit_driving(trace: Trace, base: World) -> Driving:
    if np.count_nonzero(trace.playing) < 10 * _LEAST_WINDOWS:
        raise InputError(trace.source, "has almost no frames in which the robot plays", _MEASURE)
    unknowns, usable, field = _unknowns(trace, base), undisturbed(trace, base), base.field
    shared, noise = np.array([unknown.guess for unknown in unknowns]), _FIRST_NOISE
    whole = np.ones(trace.goal_widths.shape, bool)
    for seconds in _WINDOWS_S:
        windows = _Windows(trace, base, *_cut(trace, usable, seconds), whole)
        solution = solve(partial(windows.residuals, noise), unknowns, windows.first_starts(shared), shared)
        shared, whole = solution.shared, _whole_goals(windows, solution)
        bearing_noise, range_noise = np.maximum(list(map(_scatter, windows.errors(shared, solution.own))), _LEAST_NOISE)
        noise = bearing_noise, range_noise
    if not base.setup().sideways:
        # The tyres' grip limits only how fast the speed changes. Weak motors also leave less for turning.
        by_grip = solve(partial(windows.residuals, noise), unknowns, solution.own, shared)
        windows.half_track = base.robot.wheel_distance or USUAL_WHEEL_DISTANCE * base.robot.radius
        solution = solve(partial(windows.residuals, noise), unknowns, solution.own, shared)
        if solution.misfit > by_grip.misfit - _CLEARLY_BETTER:
            solution, windows.half_track = by_grip, 0.0
    kept = solution.ordinary_pieces()
    windows = _Windows(trace, base, windows.frames[kept], windows.used[kept], whole, windows.half_track)
    solution = solve(partial(windows.residuals, noise), unknowns, solution.own[kept], solution.shared)
    _check(trace, base, solution.shared, noise)

    place, heading = np.full(len(trace.time), complex(math.nan)), np.full(len(trace.time), math.nan)
    place[windows.frames], heading[windows.frames] = windows.poses(solution.shared, solution.own)
    body, errors = windows.body(solution.shared), windows.errors(solution.shared, solution.own)
    path = follow(body, trace.time, trace.drive, trace.turn)
    return Driving(solution, body, path, place, heading, *errors, noise, field.goal_x)


def _scatter(errors: Array) -> float:
    """A standard deviation that a few wild readings do not move."""
    sizes = np.abs(errors[np.isfinite(errors)])
    return float(np.quantile(sizes, 0.8) / 1.28) if len(sizes) else math.inf


def _whole_goals(windows: _Windows, solution: Solution) -> Array:
    """A robot that hides one end of a goal moves its bearing. It shows as a goal that is too narrow."""
    shown = np.full(windows.trace.goal_widths.shape, math.nan)
    widths = goals_from(windows.field, *windows.poses(solution.shared, solution.own))[2]
    shown[windows.frames] = windows.trace.goal_widths[windows.frames] / widths
    usual = np.quantile(shown[shown > 0], 0.75) if (shown > 0).any() else 0.0
    return np.asarray(~((shown > 0) & (shown < _WHOLE_GOAL * usual)))


def _check(trace: Trace, base: World, shared: Array, noise: tuple[float, float]) -> None:
    if min(shared[GAIN], shared[TURN_GAIN]) < 1.1 * _LEAST_GAIN or np.greater(noise, _MOST_NOISE).any():
        remedy = "The wheels must be on the field. If they were, check the directions with `onboard bringup`."
        raise InputError(trace.source, "shows a robot that does not move as it is commanded", remedy)
    if not 0.75 < shared[RANGE_SCALE] < 1.33:
        cause = f"has goals that do not stand {2 * base.field.goal_x:.2f} m apart, as they do in {base.name}"
        raise InputError(trace.source, cause, "Give a --base with the right `field`, or calibrate the range again.")


def driving_findings(trace: Trace, driving: Driving, base: World) -> Iterator[Finding]:
    estimate, known = driving.solution.estimate, np.isfinite(driving.heading)
    (most_drive, most_turn), path = _most_asked(trace), driving.path
    for name, unit, words, gain, top, most, asked, reached, bias in (
        ("speed", "m/s", "drove", GAIN, TOP, most_drive, trace.drive, path.velocity, _MIRROR_BIAS),
        ("turn_rate", "rad/s", "turned", TURN_GAIN, TOP_TURN, most_turn, trace.turn, path.turn, 0.002),
    ):
        # Only a robot that is told to go faster than it can, and has had time to speed up, shows its limit.
        urged = np.abs(asked) >= min(0.97 * most, 1.1 * driving.solution.shared[top])
        flat_out, expected = known & ~trace.lately(~urged, _SPEEDING_UP_S), getattr(base.robot, name)
        best = estimate(partial(_product, gain, top), bias)
        held_back = estimate(partial(_pick, top)).high > 0.95 * most
        too_slow = f"the robot never {words} at its best for long enough"
        finding = if_sharp(f"robot.{name}", unit, best, 0.15 * best.value, too_slow)
        if np.abs(reached[flat_out]).max(initial=0) < 0.85 * best.value:
            finding = finding._replace(estimate=None, note=too_slow)
        elif held_back and most < 0.9 * expected:
            note = f"the robot was never told to go over {most:.2g} {unit}; see [limits] in its profile"
            finding = finding._replace(estimate=None, note=note)
        elif held_back and finding.estimate:
            finding = finding._replace(note="the most that the robot was told to do. It may be able to do more")
        yield finding
        yield if_sharp(f"{words} ÷ told", "", estimate(partial(_pick, gain), bias), 0.15, "it only moved at its best")
    yield (acceleration := _acceleration(trace, driving, base))
    if driving.body.half_track:
        yield acceleration._replace(name="robot.motor_acceleration")
    unsteady = "the robot's speed changed too seldom"
    for name, parts in (("robot.lag", [LAG]), ("delay", [DELAY]), ("lag + delay", [LAG, DELAY])):
        found = estimate(partial(_pick, parts))
        yield if_sharp(name, "s", Estimate(*np.add(found, [0, -_TIMING_BIAS, _TIMING_BIAS]).tolist()), 0.05, unsteady)


def _pick(which: int | list[int], shared: Array) -> float:
    return float(shared[which].sum())


def _product(one: int, other: int, shared: Array) -> float:
    return float(shared[one] * shared[other])


def _acceleration(trace: Trace, driving: Driving, base: World) -> Finding:
    found = driving.solution.estimate(lambda shared: math.exp(shared[LOG_ACCELERATION]), 2 * _MIRROR_BIAS)
    widest = found.value * (0.6 if driving.body.half_track else 0.3)  # Weak motors have already proved their limit.
    finding = if_sharp("robot.acceleration", "m/s²", found, widest, "the wheels never met their limit")
    changes = np.abs(np.diff(driving.path.velocity * np.exp(1j * driving.path.heading))) / np.diff(trace.time)
    reached = float(np.quantile(changes, 0.995))
    if finding.estimate is None and 0.7 * reached > base.robot.acceleration:
        return finding._replace(estimate=Estimate(reached, 0.7 * reached, UNLIMITED), note="the most that was needed")
    return finding
