"""A match policy's tables or network as players."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match import features, moves, skills, steering
from onboard.brain.match.models import INPUT_LIMIT, SPANS, Floats
from onboard.brain.match.skills import Skills
from onboard.brain.setup import Setup
from onboard.brain.signals import Motion
from trainer.compiler.jit import Record, f32, i32, inlined, kernel, share, u32
from trainer.compiler.maths import ONE, ZERO, clamp, exp
from trainer.compiler.records import LANES, allocate, assign, lane, local, unpack
from trainer.compiler.vectors import filled, plus, store, transpose
from trainer.world import draws
from trainer.world.choosers import COLUMNS, MatchChooser, Trail, find_rows
from trainer.world.outcomes import TEAM

for _module in (features, moves, skills, steering):
    share(_module)

_WIDEST = 256
_FACE, _HANDLING = SPANS[1][0], SPANS[2][0]
_INPUT_LIMIT = f32(INPUT_LIMIT)


class Policies(NamedTuple):
    choosers: tuple[MatchChooser, MatchChooser]
    trail: Trail
    scratch: Floats
    """Two layers of a network, by output and lane."""


def policies_of(choosers: tuple[MatchChooser, MatchChooser], trail: Trail) -> Policies:
    return Policies(choosers, trail, allocate(np.dtype(np.float32), 2, _WIDEST, LANES))


@inlined
def look(pitch: Record, robot: Record, policies: Policies) -> None:
    """A match policy reads nothing but the belief."""


@kernel
def _add_tables(weights: Floats, rows: NDArray[Any], tables: int, sums: Floats, out: Floats, lanes: int) -> None:
    for i in range(lanes):
        total = filled(ZERO, COLUMNS)
        for table in range(tables):
            total = plus(total, ONE, weights, rows[table, i] * COLUMNS)
        store(total, sums, i * COLUMNS)
    transpose(sums, out, LANES, COLUMNS)


@kernel
def _layer(weights: Floats, inputs: Floats, count: int, out: Floats, width: int, floor: float) -> None:
    for output in range(width):
        total = filled(weights[u32(count * width + output)], LANES)
        for given in range(count):
            total = plus(total, weights[u32(given * width + output)], inputs, given * LANES)
        store(total, out, output * LANES)
        for i in range(LANES):
            out[output, i] = max(out[output, i], floor)


@kernel
def _run_network(chooser: MatchChooser, values: Floats, scratch: Floats, out: Floats) -> None:
    weights, widths = chooser.weights, chooser.widths
    for feature in range(widths[0]):
        middle, scale = weights[feature], weights[widths[0] + feature]
        for i in range(LANES):
            scratch[0, feature, i] = clamp((values[feature, i] - middle) * scale, _INPUT_LIMIT)
    first = 2 * widths[0]
    for layer in range(1, len(widths)):
        count, width, last = widths[layer - 1], widths[layer], layer == len(widths) - 1
        result = out if last else scratch[layer & 1]
        _layer(weights[first:], scratch[1 - (layer & 1)], count, result, width, f32(-np.inf) if last else ZERO)
        first += (count + 1) * width


@kernel
def _take_best(preferences: Floats, span: tuple[int, int], best: Floats, taken: NDArray[Any], lanes: int) -> None:
    for i in range(lanes):
        best[i], taken[i] = preferences[span[0], i], span[0]
    for option in range(span[0] + 1, span[1]):
        for i in range(lanes):
            better = preferences[option, i] > best[i]
            best[i], taken[i] = max(preferences[option, i], best[i]), i32(option) if better else taken[i]


@kernel
def _draw(
    robot: Record, which: int, out: Floats, span: tuple[int, int], work: Floats, taken: NDArray[Any], lanes: int
) -> None:
    """Turn preferences into probabilities by the softmax, and draw an option. `work[0]` holds the best preference."""
    best, total, left = work[0], work[1], work[2]
    for i in range(lanes):
        total[i], taken[i] = ZERO, span[0]
    for option in range(span[0], span[1]):
        for i in range(lanes):
            out[option, i] = exp(out[option, i] - best[i])
            total[i] += out[option, i]
    for i in range(lanes):
        total[i], left[i] = ONE / total[i], f32(i32(draws.draw(robot, i, which) >> u32(8))) * f32(2.0**-24)
    for option in range(span[0], span[1]):
        more = option + 1 < span[1]
        for i in range(lanes):
            out[option, i] *= total[i]
            left[i] -= out[option, i]
            taken[i] += (left[i] >= ZERO) & more


@kernel
def choose(pitch: Record, robot: Record, seat: Record, number: int, policies: Policies) -> None:
    chooser, trail, scratch = policies.choosers[number // TEAM], policies.trail, policies.scratch
    lanes, frame, setup = pitch.counters.lanes, pitch.counters.frame, unpack(Setup, seat.setup)
    if not len(chooser.weights) or frame % chooser.period:
        return
    at = frame // chooser.period % len(trail.rows)
    described, values, rows = trail.features[at, number], trail.values[at, number], trail.rows[at, number]
    out, options = trail.probabilities[at, number], trail.options[at, number]
    for i in range(lanes):
        features.describe(lane(described, i), local(lane(robot.belief, i)), setup)
    find_rows(chooser.indexer, values, rows, scratch[0], scratch[1, 0])
    if len(chooser.widths):
        _run_network(chooser, values, scratch, out)
    else:
        _add_tables(chooser.weights, rows, len(chooser.indexer.first_rows), scratch[0], out, lanes)
    for choice in range(len(SPANS)):
        _take_best(out, SPANS[choice], scratch[0, 0], options[choice], lanes)
        if chooser.exploring:
            _draw(robot, i32(draws.EXPLORING + choice), out, SPANS[choice], scratch[0], options[choice], lanes)
    for i in range(lanes):
        chosen = lane(robot.choice, i)
        chosen.move, chosen.face, chosen.handling = options[0, i], options[1, i] - _FACE, options[2, i] - _HANDLING
        chosen.mirror = features.mirror_of(lane(robot.belief, i))
    for i in range(lanes):
        trail.on_field[at, number, i], trail.calls[at, number, i] = robot.present[i], robot.match.calls[i]
        robot.match.calls[i] = 0
    pose, ball, truth = trail.poses[at, number], pitch.ball, trail.balls[at]
    for i in range(lanes):
        pose.x[i], pose.y[i], pose.cos[i], pose.sin[i] = robot.x[i], robot.y[i], robot.cos[i], robot.sin[i]
    for i in range(lanes if number == 0 else 0):
        truth.x[i], truth.y[i], truth.vx[i], truth.vy[i] = ball.x[i], ball.y[i], ball.vx[i], ball.vy[i]
        truth.holder[i], trail.results[at, i], pitch.match.result[i] = ball.holder[i], pitch.match.result[i], 0


@kernel
def steer(pitch: Record, robot: Record, seat: Record, number: int, policies: Policies) -> None:
    chooser = policies.choosers[number // TEAM]
    if len(chooser.weights):
        steer_lanes(robot, seat, unpack(Skills, chooser.skills[number % TEAM]), pitch.counters.lanes)


@kernel
def steer_lanes(robot: Record, seat: Record, own: Skills, lanes: int) -> None:
    setup = unpack(Setup, seat.setup)
    for i in range(lanes):
        motion = steering.steer(local(lane(robot.choice, i)), local(lane(robot.belief, i)), setup, own)
        assign(lane(robot.motion, i), motion)
    for i in range(0 if setup.sideways else lanes):
        asked = lane(robot.motion, i)
        assign(asked, steering.on_two_wheels(unpack(Motion, asked), local(lane(robot.belief, i)), setup, own))
