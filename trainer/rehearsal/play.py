"""Rehearsing many episodes, on every core."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from trainer.processes import on_local_cores
from trainer.rehearsal.eyesight import Pairs, sighting_pairs
from trainer.rehearsal.stage import Plan, Stage
from trainer.scores import Score
from trainer.workers import usable_cores

_EPISODES_A_JOB = 10
"""Setting a stage takes about as long as one episode."""
_WORTH_A_PROCESS = 5


class Take(NamedTuple):
    """One rehearsed episode."""

    episode: int
    score: Score
    sightings: Pairs
    stops: Counter[str]
    """Ticks in which a loop stood still, by its reason."""
    began: float
    ended: float


def play(stage: Stage, episode: int, watch: Callable[[], None] = lambda: None) -> Take:
    """Play one episode to its end, calling `watch` after each tick."""
    began, stops = time.time(), Counter[str]()
    stage.kick_off(episode)
    pairs: list[object] = []
    while True:
        outcomes = stage.tick()
        pairs += sighting_pairs(stage)
        for tick in stage.ticks.values():
            if stop := tick.situation.stop:
                stops[": ".join([stop, *tick.detail.splitlines()[-1:]])] += 1
        watch()
        if len(outcomes):
            return Take(episode, Score.of(outcomes), np.array(pairs, np.int32), stops, began, time.time())


def rehearse(plan: Plan, episodes: range, processes: int | None = None) -> Iterator[Take]:
    """Yield episodes in order. Each depends only on the plan and its number."""
    count = max(min(processes or usable_cores(), len(episodes) // _WORTH_A_PROCESS), 1)
    size = max(min(-(-len(episodes) // count), _EPISODES_A_JOB), 1)
    jobs = [partial(_play_all, plan, episodes[first : first + size]) for first in range(0, len(episodes), size)]
    for takes in on_local_cores(jobs, count, ordered=True):
        yield from takes


def _play_all(plan: Plan, episodes: range) -> list[Take]:
    cv2.setNumThreads(1)  # The cores are already shared out, by episode.
    with closing(Stage(plan)) as stage:
        return [play(stage, episode) for episode in episodes]
