"""Rehearsing many episodes or matches, on every core."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from trainer.compiler.records import Records
from trainer.processes import on_local_cores
from trainer.rehearsal.match_world import MatchWorld
from trainer.rehearsal.plan import Plan
from trainer.rehearsal.vision_errors import Pairs
from trainer.rehearsal.world import DrillWorld, RehearsalWorld
from trainer.workers import usable_cores

_EPISODES_A_JOB = 10
"""Making a world takes about as long as one episode of a drill."""
_WORTH_A_PROCESS = 5


class EpisodeResult(NamedTuple):
    """One rehearsed episode, or one match."""

    episode: int
    outcome: Records
    sightings: Pairs
    pose_errors: NDArray[np.float32]
    stops: Counter[str]
    began: float
    ended: float


def world_of(plan: Plan) -> RehearsalWorld:
    return MatchWorld(plan) if plan.against else DrillWorld(plan)


def play(world: RehearsalWorld, episode: int, watch: Callable[[Records], None] | None = None) -> EpisodeResult:
    """Play one episode to its end. `watch` is the batch's."""
    began = time.time()
    world.begin(episode)
    outcome = world.batch.play(1, watch)
    errors = np.array(world.sightings, np.int32), np.array(world.pose_errors, np.float32).reshape(-1, 2)
    return EpisodeResult(episode, outcome, *errors, world.stops, began, time.time())


def rehearse(plan: Plan, episodes: range, processes: int | None = None) -> Iterator[EpisodeResult]:
    """Yield episodes in order. Each depends only on the plan and its number."""
    worth_a_process, most = (1, 1) if plan.against else (_WORTH_A_PROCESS, _EPISODES_A_JOB)
    count = max(min(processes or usable_cores(), len(episodes) // worth_a_process), 1)
    size = max(min(-(-len(episodes) // count), most), 1)
    jobs = [partial(_play_all, plan, episodes[first : first + size]) for first in range(0, len(episodes), size)]
    for results in on_local_cores(jobs, count, ordered=True):
        yield from results


def _play_all(plan: Plan, episodes: range) -> list[EpisodeResult]:
    cv2.setNumThreads(1)  # The cores are already shared out, by episode.
    with closing(world_of(plan)) as world:
        return [play(world, episode) for episode in episodes]
