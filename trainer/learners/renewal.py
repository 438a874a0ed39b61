"""When a robot takes a new policy from its table."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from trainer.world.jit import kernel

SCHEDULES = ("renewal", "turns", "none")
_RENEWAL, _TURNS = 0, 1


class Schedule(NamedTuple):
    kind: int
    """An index into SCHEDULES."""
    theta: float
    trials_a_sample: int
    trials_a_turn: int


@kernel
def slope(ring: NDArray[Any], written: int) -> float:
    """The least-squares slope of a full ring of evenly spaced samples, per sample."""
    size, moment = len(ring), 0.0
    for age in range(size):
        moment += (age - (size - 1) / 2) * ring[(written + age) % size]
    return moment * 12 / (size * (size * size - 1))


@kernel
def is_learning(schedule: Schedule, role: int, trial: int) -> bool:
    """Under a central scheduler, one robot learns while the other holds still in its ways."""
    return schedule.kind != _TURNS or trial // schedule.trials_a_turn % 2 == role


@kernel
def is_due(schedule: Schedule, sigmas: NDArray[Any], written: int) -> bool:
    """`sigmas` is a ring of σ, with `written` samples since the last renewal."""
    if schedule.kind != _RENEWAL:
        return True
    return written >= len(sigmas) and abs(slope(sigmas, written)) < schedule.theta * schedule.trials_a_sample
