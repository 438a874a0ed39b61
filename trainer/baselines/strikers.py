"""A short script for robots that cannot hold the ball: curve in behind it, and drive through with the kicker armed."""

from cmath import phase, rect
from math import asin
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trainer.baselines.scripts import Body, Order, Script, Sight, limited, play_lanes, unit
from trainer.compiler.jit import Record, compiled, inlined
from trainer.compiler.records import Records
from trainer.world.outcomes import PASSER


class Tuning(NamedTuple):
    """Distances are in robot radii, and angles in radians."""

    curve: float = 0.841
    clearance: float = 2.27
    turn_gain: float = 3.87
    widest_error: float = 1.17
    pass_lead: float = 3.28
    kick_error: float = 0.622
    mate_gap: float = 3.51
    receive_range: float = 6.13


_NOTES = np.dtype([("touched", bool), ("receiving", bool)])


@inlined
def _strike(sight: Sight, target: complex, body: Body, tuning: Tuning) -> Order:
    ball, aim = sight.ball, target - sight.ball
    tangent = asin(min(tuning.clearance * body.radius / abs(ball), 1.0))
    error = phase(ball * rect(1.0, limited(tuning.curve * phase(ball * aim.conjugate()), tangent)))
    forward = body.speed * max(1 - abs(error) / tuning.widest_error, 0.0)
    if sight.mate and sight.mate.real > 0 and abs(sight.mate) < tuning.mate_gap * body.radius:
        forward = min(forward, body.speed * 0.3 * (abs(phase(sight.mate)) > 1.0))
    armed = abs(phase(aim)) < tuning.kick_error
    return Order(complex(forward), tuning.turn_gain * error, 0.0, body.hard_kick * armed)


@inlined
def _think(sight: Sight, notes: Record, role: int, body: Body, tuning: Tuning) -> Order:
    ball, mate, goal = sight.ball, sight.mate, sight.goal
    if not ball:
        return Order(complex(0.5 * body.speed * (abs(phase(mate)) > 1.0)), 0.5 * body.turn_rate, 0.0, 0.0)
    notes.touched |= abs(ball) < 1.3 * body.contact
    ball_is_mine = bool(mate) and abs(ball) < min(abs(ball - mate), tuning.receive_range * body.radius)
    ball_is_loose = abs(ball - mate) > 1.5 * body.pass_distance and abs(ball) < abs(mate)
    notes.receiving |= role != PASSER and (ball_is_mine or ball_is_loose)
    if (sight.alone or notes.receiving) and goal:
        return _strike(sight, goal, body, tuning)
    has_passed = notes.touched and abs(ball) > 0.7 * body.pass_distance
    if role == PASSER and mate and not has_passed:
        return _strike(sight, mate + tuning.pass_lead * body.radius * unit(goal - mate), body, tuning)
    return Order(0j, tuning.turn_gain * phase(unit(ball) + unit(goal)), 0.0, 0.0)


@compiled
def _play(robots: Records, ticks: NDArray[Any], notes: Records, body: Body, tuning: Tuning) -> None:
    play_lanes(_think, robots, ticks, notes, body, tuning)


SCRIPT = Script(_play, _NOTES, Tuning())
