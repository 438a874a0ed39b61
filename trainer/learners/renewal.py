"""When a robot takes a new policy from its table. Under "renewal" it judges by its own σ and rewards alone."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from trainer.compiler.jit import Record, inlined

SCHEDULES = ("renewal", "turns", "none")
_RENEWAL, _TURNS = 0, 1
AUTOMATIC = -1.0


class Schedule(NamedTuple):
    kind: int
    """An index into SCHEDULES."""
    theta: float
    """In σ a trial, or AUTOMATIC."""
    trials_a_sample: int
    trials_a_turn: int


@inlined
def slope(ring: NDArray[Any], written: int) -> float:
    """The least-squares slope of a full ring of evenly spaced samples, per sample."""
    size, moment, place = len(ring), 0.0, written % len(ring)
    oldest = ring[place]
    for age in range(size):
        moment += (age - (size - 1) / 2) * (ring[place] - oldest)
        place = place + 1 if place + 1 < size else 0
    return moment * 12 / (size * (size * size - 1))


@inlined
def is_learning(schedule: Schedule, role: int, trial: int) -> bool:
    """Under a central scheduler, one robot learns while the other keeps its policy."""
    return schedule.kind != _TURNS or trial // schedule.trials_a_turn % 2 == role


@inlined
def is_due(schedule: Schedule, sigmas: NDArray[Any], tally: Record) -> bool:
    """Note σ in the ring `sigmas`, which starts afresh after a renewal, and return whether to renew now."""
    if schedule.kind != _RENEWAL:
        return True
    sigmas[tally.samples % len(sigmas)] = tally.sigma
    tally.samples += 1
    if tally.samples < len(sigmas):
        return False
    steepness = abs(slope(sigmas, tally.samples)) / schedule.trials_a_sample
    # Leave a policy once σ changes no faster than it recently has on average. After n slopes, this running mean
    # remembers about √n of them, so it has no rate to tune.
    tally.slopes += 1
    tally.usual_steepness += (steepness - tally.usual_steepness) / math.sqrt(tally.slopes)
    # Optimism would make a robot leave a policy that wins every trial, and its teammate would have to start again.
    winning = tally.wins_in_a_row >= len(sigmas) * schedule.trials_a_sample
    automatic = steepness <= tally.usual_steepness and not winning
    due: bool = automatic if schedule.theta == AUTOMATIC else steepness < schedule.theta
    tally.samples *= not due
    return due
