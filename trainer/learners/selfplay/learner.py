"""Self-play. Both robots share one policy, which plays itself and frozen snapshots of itself that are renewed.

The method joins two papers: REINFORCE with a baseline and fading shaping (Abe et al.), and learning against a policy
that is held still and renewed (Ikenoue, Asada and Hosoda).
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match.settings import MatchBrain
from onboard.brain.match.steering import OPTIONS
from trainer.compiler.jit import f32
from trainer.compiler.records import LANES, allocate
from trainer.learners.selfplay.actors import Actor, Network, Tables
from trainer.learners.selfplay.baseline import ROBOTS, improve, new_baselines
from trainer.learners.selfplay.credit import SCRATCH_ROWS, Rates, assign_credit
from trainer.learners.selfplay.design import tables_for
from trainer.learners.selfplay.settings import USUAL_EPISODES, SelfPlaySettings
from trainer.methods import SELF_PLAY
from trainer.scenarios import MatchScenario
from trainer.workers import Workers
from trainer.world.batch import MatchBatch
from trainer.world.choosers import match_chooser
from trainer.world.outcomes import TEAM

# Fixed, so that the number of threads changes only the speed.
_SHARDS, _BATCHES = 4, 8
_DECISIONS_A_ROUND = 24
_ROUNDS_AN_OPPONENT = 12
_MOST_STAGES, _LEAST_ROUNDS = 40, 24
_EPISODES_APART = 1 << 32


class Progress(NamedTuple):
    ticks: int
    rating: float
    """On Elo's scale, by goals: 400 points more means ten goals for one. The untrained policy has 0."""


class SelfPlay:
    def __init__(self, scenario: MatchScenario, seed: int, workers: Workers) -> None:
        settings = self.settings = scenario.learner_settings(SELF_PLAY, SelfPlaySettings)
        self._seed, self._workers, tables, fps = seed, workers, tables_for(scenario.setup()), scenario.camera.fps
        by_tables = settings.model == "table"
        self.brain = MatchBrain(
            tables if by_tables else (), () if by_tables else settings.hidden, guard=scenario.limits
        )
        self.actor: Actor = Tables(self.brain, settings) if by_tables else Network(self.brain, settings, tables, seed)
        chooser = match_chooser(self.brain, self.actor.exported(), fps, tables)
        self._chooser = chooser._replace(weights=self.actor.weights, exploring=1)

        self.ticks_a_round = _BATCHES * LANES * _DECISIONS_A_ROUND * chooser.period
        episodes = settings.episodes or USUAL_EPISODES[settings.model]
        self._rounds = math.ceil(episodes * scenario.training.episode_s * fps / self.ticks_a_round)
        self.stages = min(max(self._rounds // _LEAST_ROUNDS, 1), _MOST_STAGES)
        self._batches = [
            MatchBatch(scenario, seed, training=True, recorded=_DECISIONS_A_ROUND + 1, tables=len(tables))
            for _ in range(_BATCHES)
        ]
        self._baselines = new_baselines(tables, scenario.setup(), _SHARDS)
        self._gradients = allocate(np.dtype(np.float32), _SHARDS, len(self.actor.weights))
        self._snapshots = allocate(np.dtype(np.float32), settings.snapshots, len(self.actor.weights))
        self._snapshots[0], self._ratings = self.actor.weights, np.zeros(settings.snapshots)
        self._opponents: list[int | None] = []
        """For each batch, the snapshot that it plays, or None for the policy itself."""

    def learn(self, stage: int) -> Progress:
        settings, random = self.settings, np.random.default_rng([self._seed, stage])
        kept = min(stage + 1, settings.snapshots)
        self._goals = np.zeros((_BATCHES, settings.snapshots + 1, 2), np.int64)
        rounds = range(self._rounds * stage // self.stages, self._rounds * (stage + 1) // self.stages)
        for count, round_ in enumerate(rounds):
            if count % _ROUNDS_AN_OPPONENT == 0:
                self._draw_opponents(random, kept)
            for number, batch in enumerate(self._batches if count == 0 else ()):
                batch.schedule((1 + stage * _BATCHES + number) * _EPISODES_APART)
                batch.run(self._chooser.period)
            self._round(count + 1, round_ / self._rounds)
        rating = self._rating()
        slot = (stage + 1) % settings.snapshots
        self._snapshots[slot], self._ratings[slot] = self.actor.weights, rating
        return Progress(len(rounds) * self.ticks_a_round, rating)

    def _draw_opponents(self, random: np.random.Generator, kept: int) -> None:
        itself = min(round(self.settings.newest_share * _BATCHES), _BATCHES - 1)
        self._opponents = [None] * itself + random.integers(kept, size=_BATCHES - itself).tolist()
        for batch, snapshot in zip(self._batches, self._opponents, strict=True):
            # The last batch gives the rating, so its snapshot plays as it was.
            strength = self.settings.quirks * random.random() * (batch is not self._batches[-1])
            biases = random.normal(0, strength, (2, OPTIONS)).astype(np.float32)
            away = self.actor.weights if snapshot is None else self.actor.biased(self._snapshots[snapshot], biases)
            batch.choose_by(self._chooser, self._chooser._replace(weights=away))

    def _round(self, count: int, done: float) -> None:
        settings, newest = self.settings, count * _DECISIONS_A_ROUND % (_DECISIONS_A_ROUND + 1)
        faded = {
            "entropy": settings.entropy * max(1 - 1.1 * done, 0),
            "progress": settings.progress * max(1 - 1.5 * done, 0.1),
        }
        rates = Rates(*(f32(faded.get(name, getattr(settings, name))) for name in Rates._fields))

        def play(shard: int) -> None:
            scratch = np.empty((SCRATCH_ROWS, LANES), np.float32)
            for number in range(shard, _BATCHES, _SHARDS):
                batch, snapshot = self._batches[number], self._opponents[number]
                learners, goals = (
                    (ROBOTS, self._goals[number, -1]) if snapshot is None else (TEAM, self._goals[number, snapshot])
                )
                batch.run(_DECISIONS_A_ROUND * self._chooser.period)
                assign_credit(batch.trail, newest, learners, rates, self._baselines[shard], scratch, goals)
                self.actor.add_gradient(batch.trail, newest, learners, self._gradients[shard])

        self._workers.map(play, range(_SHARDS))
        share = 1 + (settings.final_alpha_share - 1) * done
        self._workers.map(lambda part: self.actor.step(self._gradients, share, part, 2), range(2))
        improve(self._baselines, settings.beta)

    def _rating(self) -> float:
        """From this stage's goals against the snapshots, whose own ratings are known."""
        scored, conceded = self._goals[-1, :-1].T + 0.5
        weights = scored * conceded / (scored + conceded) * (scored + conceded > 1)
        ratings = self._ratings + 400 * np.log10(scored / conceded)
        return float(np.average(ratings, weights=weights)) if weights.any() else 0.0

    def memory(self) -> dict[str, NDArray[Any]]:
        learned = {"weights": self.actor.weights, "moments": self.actor.moments, "baseline": self._baselines[0].values}
        return {**learned, "snapshots": self._snapshots, "ratings": self._ratings}
