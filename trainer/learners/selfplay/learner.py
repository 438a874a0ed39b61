"""Self-play. Both robots share one policy, which plays itself and frozen snapshots of itself that are renewed.

The method joins two papers: REINFORCE with a baseline and fading shaping (Abe et al.), and learning against a policy
that is held still and renewed (Ikenoue, Asada and Hosoda).
"""

import math
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from onboard.brain.match.options import OPTIONS
from onboard.brain.match.settings import MatchBrain
from trainer.compiler.jit import f32
from trainer.compiler.records import LANES, allocate
from trainer.learners.selfplay.actors import Actor, Network, Tables
from trainer.learners.selfplay.baseline import ROBOTS, improve, new_baselines
from trainer.learners.selfplay.credit import SCRATCH_ROWS, Rates, assign_credit
from trainer.learners.selfplay.design import tables_for
from trainer.learners.selfplay.settings import USUAL_EPISODES, SelfPlaySettings
from trainer.learners.selfplay.tuning import Doubles, Tuner, skills_at
from trainer.methods import SELF_PLAY
from trainer.scenarios import MatchScenario
from trainer.workers import Workers
from trainer.world.batch import MatchBatch
from trainer.world.choosers import match_chooser, skill_records
from trainer.world.outcomes import TEAM

# Fixed, so that the number of threads changes only the speed.
_SHARDS, _BATCHES = 4, 8
_DECISIONS_A_ROUND = 24
_PAIRS_AN_OPPONENT = 6
"""Rounds come in pairs, which try opposite changes to the steering."""
_MOST_STAGES, _LEAST_PAIRS = 40, 12
_EPISODES_APART = 1 << 32


class Progress(NamedTuple):
    ticks: int
    rating: float
    """On Elo's scale, by goals: 400 points more means ten goals for one. The untrained policy has 0."""


class SelfPlay:
    def __init__(self, scenario: MatchScenario, seed: int, workers: Workers) -> None:
        settings = self.settings = scenario.learner_settings(SELF_PLAY, SelfPlaySettings)
        self._seed, self._workers, fps = seed, workers, scenario.camera.fps
        tables = tables_for(scenario.setup(), any(setup.catch_speed for setup in scenario.setups))
        self._scenario = scenario
        by_tables = settings.model == "table"
        self._brain = MatchBrain(
            tables if by_tables else (), () if by_tables else settings.hidden, guard=scenario.limits
        )
        self.actor: Actor = Tables(self._brain, settings) if by_tables else Network(self._brain, settings, tables, seed)
        chooser = match_chooser(self._brain, self.actor.exported(), fps, tables)
        self._chooser = chooser._replace(weights=self.actor.weights, exploring=1)

        self.ticks_a_round = _BATCHES * LANES * _DECISIONS_A_ROUND * chooser.period
        episodes = settings.episodes or USUAL_EPISODES[settings.model]
        self._pairs = math.ceil(episodes * scenario.training.episode_s * fps / (2 * self.ticks_a_round))
        self.stages = min(max(self._pairs // _LEAST_PAIRS, 1), _MOST_STAGES)
        self._batches = [
            MatchBatch(scenario, seed, training=True, recorded=_DECISIONS_A_ROUND + 1, tables=len(tables))
            for _ in range(_BATCHES)
        ]
        self._baselines = new_baselines(tables, scenario.setup(), _SHARDS)
        self._gradients = allocate(np.dtype(np.float32), _SHARDS, len(self.actor.weights))
        self._snapshots = allocate(np.dtype(np.float32), settings.snapshots, len(self.actor.weights))
        self._snapshots[0], self._ratings = self.actor.weights, np.zeros(settings.snapshots)
        self._tuner = Tuner(alike=scenario.setup(1)._replace(number=0) == scenario.setup(0))
        self._old_skills = np.zeros((settings.snapshots, *self._tuner.logs.shape))
        self._away = [self._chooser] * _BATCHES
        self._opponents: list[int | None] = []
        """For each batch, the snapshot that it plays, or None for the policy itself."""

    @property
    def brain(self) -> MatchBrain:
        skills = self._tuner.exported()
        for number, own in enumerate(skills):
            if self._scenario.for_robot(number).kicker.powers == 1:  # Every pass in practice had full power.
                own["pass_power"] = 1.0
        return replace(self._brain, skills=skills)

    def learn(self, stage: int) -> Progress:
        settings, random = self.settings, np.random.default_rng([self._seed, stage])
        kept = min(stage + 1, settings.snapshots)
        self._goals = np.zeros((_BATCHES, settings.snapshots + 1, 2), np.int64)
        pairs = range(self._pairs * stage // self.stages, self._pairs * (stage + 1) // self.stages)
        for count, pair in enumerate(pairs):
            if count % _PAIRS_AN_OPPONENT == 0:
                self._draw_opponents(random, kept)
            for number, batch in enumerate(self._batches if count == 0 else ()):
                batch.schedule((1 + stage * _BATCHES + number) * _EPISODES_APART)
                self._seat(number, self._tuner.logs)
                batch.run(self._chooser.period)
            changes, done = self._tuner.draw(random, _BATCHES), pair / self._pairs
            gains = self._round(2 * count + 1, done, changes) - self._round(2 * count + 2, done, -changes)
            self._tuner.step(changes, gains, settings.skills_alpha * self._step_share(done))
        rating = self._rating()
        slot = (stage + 1) % settings.snapshots
        self._snapshots[slot], self._ratings[slot] = self.actor.weights, rating
        self._old_skills[slot] = self._tuner.logs
        return Progress(2 * len(pairs) * self.ticks_a_round, rating)

    def _draw_opponents(self, random: np.random.Generator, kept: int) -> None:
        itself = min(round(self.settings.newest_share * _BATCHES), _BATCHES - 1)
        self._opponents = [None] * itself + random.integers(kept, size=_BATCHES - itself).tolist()
        for number, snapshot in enumerate(self._opponents):
            # The last batch gives the rating, so its snapshot plays as it was.
            strength = self.settings.quirks * random.random() * (number < _BATCHES - 1)
            biases = random.normal(0, strength, (2, OPTIONS)).astype(np.float32)
            away = self.actor.weights if snapshot is None else self.actor.biased(self._snapshots[snapshot], biases)
            logs = self._tuner.logs if snapshot is None else self._old_skills[snapshot]
            self._away[number] = self._chooser._replace(weights=away, skills=skill_records(skills_at(logs)))

    def _seat(self, number: int, logs: Doubles) -> None:
        self._batches[number].choose_by(
            self._chooser._replace(skills=skill_records(skills_at(logs))), self._away[number]
        )

    def _step_share(self, done: float) -> float:
        return 1 + (self.settings.final_alpha_share - 1) * done

    def _round(self, count: int, done: float, changes: Doubles) -> Doubles:
        """Play and learn, with these changes to the steering. Return how well each batch's home team did."""
        settings, newest = self.settings, count * _DECISIONS_A_ROUND % (_DECISIONS_A_ROUND + 1)
        faded = {
            "entropy": settings.entropy * max(1 - 1.1 * done, 0),
            "progress": settings.progress * max(1 - 1.5 * done, 0.1),
        }
        rates = Rates(*(f32(faded.get(name, getattr(settings, name))) for name in Rates._fields))

        surprises = np.zeros(_BATCHES)
        for number in range(_BATCHES):
            self._seat(number, self._tuner.logs + changes[number])

        def play(shard: int) -> None:
            scratch = np.empty((SCRATCH_ROWS, LANES), np.float32)
            for number in range(shard, _BATCHES, _SHARDS):
                batch, snapshot = self._batches[number], self._opponents[number]
                learners, goals = (
                    (ROBOTS, self._goals[number, -1]) if snapshot is None else (TEAM, self._goals[number, snapshot])
                )
                batch.run(_DECISIONS_A_ROUND * self._chooser.period)
                surprises[number] = assign_credit(
                    batch.trail, newest, learners, rates, self._baselines[shard], scratch, goals
                )
                self.actor.add_gradient(batch.trail, newest, learners, self._gradients[shard])

        self._workers.map(play, range(_SHARDS))
        share = self._step_share(done)
        self._workers.map(lambda part: self.actor.step(self._gradients, share, part, 2), range(2))
        improve(self._baselines, settings.beta)
        return surprises

    def _rating(self) -> float:
        """From this stage's goals against the snapshots, whose own ratings are known."""
        scored, conceded = self._goals[-1, :-1].T + 0.5
        weights = scored * conceded / (scored + conceded) * (scored + conceded > 1)
        ratings = self._ratings + 400 * np.log10(scored / conceded)
        return float(np.average(ratings, weights=weights)) if weights.any() else 0.0

    def memory(self) -> dict[str, NDArray[Any]]:
        learned = {"weights": self.actor.weights, "moments": self.actor.moments, "baseline": self._baselines[0].values}
        skills = {"skills": self._tuner.logs, "skills_square": self._tuner.square, "old_skills": self._old_skills}
        return {**learned, **skills, "snapshots": self._snapshots, "ratings": self._ratings}
