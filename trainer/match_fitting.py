"""Running self-play: stages, ratings, and the exported policy's score against a script that it never met."""

import time
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from onboard.brain.policy import MatchPolicy, decode_policy, encode_policy
from onboard.players.teams import Team, open_team
from trainer.learners.selfplay.learner import SelfPlay
from trainer.matches import Series, play_series
from trainer.methods import SELF_PLAY
from trainer.saving import Headline
from trainer.scenarios import MatchScenario, as_table
from trainer.workers import Workers

YARDSTICK = "chasers"
_SCORING_MATCHES = 64


class MatchFit:
    """Call `advance` until `finished`, then `export`."""

    method = SELF_PLAY
    headline = Headline(
        "win_rate", f"wins against {YARDSTICK}", 0.5, "Try more --episodes, and watch it with `trainer play --video`."
    )

    def __init__(self, scenario: MatchScenario, seed: int = 0, threads: int | None = None) -> None:
        self.scenario, self.seed, self._workers = scenario, seed, Workers(threads)
        self.learner = SelfPlay(scenario, seed, self._workers)
        self.curve: list[tuple[float, ...]] = []
        """After each stage: episodes so far, and the rating."""
        self.ticks, self.seconds = 0, 0.0

    @property
    def finished(self) -> bool:
        return len(self.curve) >= self.learner.stages

    @property
    def episodes(self) -> int:
        return round(self.ticks * self.scenario.tick / self.scenario.training.episode_s)

    @property
    def status(self) -> str:
        return f"{self.episodes:,} episodes, rating {self.curve[-1][1]:+.0f} against its earlier snapshots"

    def memory(self) -> dict[str, NDArray[Any]]:
        return self.learner.memory()

    def notes(self) -> dict[str, float]:
        return {"rating": round(self.curve[-1][1])}

    def advance(self) -> None:
        start = time.perf_counter()
        progress = self.learner.learn(len(self.curve))
        self.ticks += progress.ticks
        self.curve.append((self.episodes, progress.rating))
        self.seconds += time.perf_counter() - start

    def export(self) -> tuple[MatchPolicy, Series]:
        """Return the policy as a robot would read it from its file, and how it does against the yardstick."""
        learned = MatchPolicy(
            self.learner.brain, self.learner.actor.exported(), as_table(self.scenario), SELF_PLAY, self.seed
        )
        policy = decode_policy(encode_policy(learned), "the new policy")
        assert isinstance(policy, MatchPolicy)
        teams = Team("the new policy", policy), open_team(YARDSTICK)
        series = play_series(teams, self.scenario, _SCORING_MATCHES, self.seed, self._workers)
        return replace(policy, score=series.fields()), series
