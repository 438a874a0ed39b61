"""Playing trials before they are needed, with the same result as playing each when its turn comes.

A trial's random numbers depend only on its number, so it stays valid until a policy changes in a row that it visits.
In a scenario with no randomness, it also stands for every later trial from the same ball place.
"""

from typing import Any, NamedTuple

from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from trainer.compiler.jit import Record, inlined, u32
from trainer.compiler.records import Records
from trainer.scenarios.schema import Scenario
from trainer.workers import Workers
from trainer.world.batch import DrillBatch
from trainer.world.choosers import Chooser

_VECTOR = 16
"""This many worlds tick in little more time than one, and in less than ten."""
_LEAST_FOR_A_THREAD = 256


class Played(NamedTuple):
    outcomes: Records
    steps: Records
    order: NDArray[Any]
    """The index in `outcomes` of trial `first`, of the next, and so on round."""
    first: int
    end: int
    """The first trial that these cannot stand for."""
    since: int
    """How many trials had been learned from when these were played."""


def distinct_trials(scenario: Scenario) -> int:
    """How many different trials fixed policies can play, or zero if randomness makes all differ."""
    # A table does not see other robots.
    errors = replace(scenario.errors, robot_range=0, robots_missed=0, false_robots=0)
    if not scenario.ball.infrared:
        errors = replace(errors, infrared_bearing_deg=0, infrared_range=0)
    starts, (least_delay, most_delay), *spreads = scenario.start, *astuple(errors)
    spans = [*astuple(starts.passer), *astuple(starts.shooter), (least_delay, most_delay)]
    is_random = any(low != high for low, high in spans) or any(spreads)
    training = scenario.training
    keepers_vary = scenario.opponents and (training.opponent_lag or training.keepers)
    mixed = training.alone or training.anywhere or training.late or training.slippery or training.no_stalls
    grip_varies = scenario.dribbler.grip[0] != scenario.dribbler.grip[1]
    return 0 if is_random or mixed or keepers_vary or grip_varies else starts.ball.places


class Lookahead:
    def __init__(self, scenario: Scenario, seed: int, workers: Workers) -> None:
        self._workers, self._distinct = workers, distinct_trials(scenario)
        self._batches = [DrillBatch(scenario, seed, training=True, record=True) for _ in range(workers.threads)]

    def play(self, chooser: Chooser, first: int, sure: int, end: int) -> list[Played]:
        """Play from trial `first`, in order. Policies will hold until trial `sure`, and none is needed from `end`."""
        if not chooser.exploring and 0 < self._distinct <= end - first:
            played = self._play(self._batches[0], chooser, first, self._distinct, first)
            return [played._replace(end=end)]
        count = min(max(sure - first, _VECTOR), end - first)
        share = max(-(-count // len(self._batches)), _LEAST_FOR_A_THREAD)

        def play(offset: int) -> Played:
            return self._play(
                self._batches[offset // share], chooser, first + offset, min(share, count - offset), first
            )

        return self._workers.map(play, range(0, count, share)) if count > share else [play(0)]

    @staticmethod
    def _play(batch: DrillBatch, chooser: Chooser, first: int, count: int, since: int) -> Played:
        batch.schedule(first, max(count, _VECTOR))
        outcomes, steps = batch.practise(chooser, max(count, _VECTOR))
        return Played(outcomes, steps, outcomes["episode"].argsort()[:count], first, first + count, since)


@inlined
def still_stands(played: Played, outcome: Record, role: int, changed_at: NDArray[Any]) -> bool:
    latest = 0
    for index in range(outcome.first_step[role], outcome.first_step[role] + outcome.steps[role]):
        latest = max(latest, changed_at[u32(played.steps[u32(index)].row)])
    return latest <= played.since
