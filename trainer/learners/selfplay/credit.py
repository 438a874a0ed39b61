"""From a trail of decisions to the gradient of each one's preferences: REINFORCE with a value baseline.

For each decision, with option a taken out of probabilities π and the baseline V:

    δ = G − V                         G is the λ-return
    ∇ = δ (1[a] − π) + entropy (1/n − π)
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from onboard.brain.match.models import SPANS, Floats
from trainer.compiler.jit import compiled, f32, i32, kernel
from trainer.compiler.maths import ONE, ZERO, signed
from trainer.compiler.records import LANES
from trainer.learners.selfplay.baseline import ROBOTS, Baseline, find_value, note_errors
from trainer.world.choosers import Trail
from trainer.world.outcomes import TEAM, TIME_UP, Call

_SENT_OFF = i32(Call.OUT_OF_BOUNDS | Call.DAMAGED)
SCRATCH_ROWS = 5 + ROBOTS
"""Two values, delta, the advantage, each robot's penalty, and the surprise."""


class Rates(NamedTuple):
    gamma: float
    lambda_: float
    entropy: float
    progress: float
    sent_off: float
    foul: float
    own_goal: float


@kernel
def _to_gradient(trail: Trail, at: int, number: int, advantage: Floats, entropy: float) -> None:
    out, on_field = trail.probabilities[at, number], trail.on_field[at, number]
    for choice in range(len(SPANS)):
        (first, end), taken = SPANS[choice], trail.options[at, number, choice]
        even = ONE / f32(end - first)
        for option in range(first, end):
            for i in range(LANES):
                chosen, probability = ONE if taken[i] == i32(option) else ZERO, out[option, i]
                gradient = advantage[i] * (chosen - probability) + entropy * (even - probability)
                out[option, i] = gradient if on_field[i] else ZERO


@compiled
def assign_credit(
    trail: Trail,
    newest: int,
    learners: int,
    rates: Rates,
    baseline: Baseline,
    scratch: Floats,
    goals: NDArray[Any],
) -> float:
    """Turn the probabilities of the first `learners` robots into gradients, for all decisions but the newest.

    The baseline notes its errors, and `goals` gains each team's goals. Return how much better than the baseline
    expected the home team did, which is the sum of its one-step errors and penalties.
    """
    length = len(trail.rows)
    value, next_value, delta, advantage, penalties = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4:]
    scratch[:] = ZERO
    surprise = scratch[-1]
    find_value(baseline, trail, newest, value)
    for back in range(1, length):
        at, after = (newest - back) % length, (newest - back + 1) % length
        for i in range(LANES):
            next_value[i] = value[i]
        find_value(baseline, trail, at, value)
        results = trail.results[after]
        for i in range(LANES):
            result = results[i]
            scored = signed(ONE - rates.own_goal if abs(result) > 1 else ONE, f32(result))
            moved = rates.progress * (trail.balls[after].x[i] - trail.balls[at].x[i])
            error = (
                ZERO if result == TIME_UP else (scored if result else moved + rates.gamma * next_value[i]) - value[i]
            )
            delta[i] = error if result else error + rates.gamma * rates.lambda_ * delta[i]
            surprise[i] += error
        for i in range(LANES):
            goals[0] += 0 < results[i] < TIME_UP
            goals[1] += results[i] < 0
        note_errors(baseline, trail, at, delta)
        for number in range(learners):
            sign, penalty = ONE if number < TEAM else -ONE, penalties[number]
            for i in range(LANES):
                calls = trail.calls[after, number, i]
                called = rates.sent_off if calls & _SENT_OFF else rates.foul if calls else ZERO
                penalty[i] = ZERO if results[i] else called + rates.gamma * rates.lambda_ * penalty[i]
                advantage[i] = sign * delta[i] + penalty[i]
                surprise[i] += called if number < TEAM else ZERO
            _to_gradient(trail, at, number, advantage, rates.entropy)
    return float(surprise.sum())
