"""Running a learner: stages, snapshots, and the best policy so far."""

import time
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from onboard.brain.policy import AnyPolicy, DrillPolicy, NetworkPolicy, Policy, decode_policy, encode_policy
from onboard.brain.settings import ROLES
from onboard.support.errors import InputError
from trainer.evaluation import evaluate
from trainer.learners import NetworkLearner, learner_named
from trainer.match_fitting import MatchFit
from trainer.saving import Headline
from trainer.scenarios import AnyScenario, MatchScenario, Scenario, as_table
from trainer.scores import Score
from trainer.workers import Workers

_SNAPSHOT_EPISODES = 2_000, 20_000
SCORING_EPISODES = 10_000


class Fit:
    """Learning a drill. Call `advance` until `finished`, then `export`."""

    headline = Headline(
        "goal_rate",
        "goals",
        0.5,
        "Try more --episodes, and see with `trainer watch` whether these starts and actions allow a goal.",
    )

    def __init__(
        self, scenario: Scenario, method: str = "reinforce", seed: int = 0, threads: int | None = None
    ) -> None:
        self.scenario, self.method, self.seed = scenario, method, seed
        self._workers = Workers(threads)
        self.learner = learner_named(method)(scenario, seed, self._workers)
        self.best = self._snapshot().copy()
        """The tables or the weights that have scored best so far."""
        self.curve: list[tuple[float, float, float]] = []
        """After each stage: episodes so far, the goal rate while exploring, and the policy's goal rate."""
        self.ticks, self.seconds = 0, 0.0
        # One episode loads or compiles the world, so that `seconds` leaves out start-up.
        evaluate(self._policy(self.best), scenario, 1, workers=self._workers)

    @property
    def finished(self) -> bool:
        return len(self.curve) >= self.learner.stages

    @property
    def episodes(self) -> int:
        return int(self.curve[-1][0]) if self.curve else 0

    @property
    def best_rate(self) -> float:
        return max((rate for _, _, rate in self.curve), default=0.0)

    @property
    def status(self) -> str:
        return f"{self.episodes:,} episodes, {self.curve[-1][2]:.1%} goals, best {self.best_rate:.1%}"

    def memory(self) -> dict[str, NDArray[Any]]:
        return {**self.learner.memory(), "best": self.best}

    def notes(self) -> dict[str, float]:
        return self.learner.notes()

    def advance(self) -> None:
        """Learn for one stage, then try the policy on practice episodes and keep it if it is the best yet."""
        start = time.perf_counter()
        practice = self.learner.learn(len(self.curve))
        snapshot = self._snapshot()
        least, most = _SNAPSHOT_EPISODES
        count = min(max(practice.episodes // 8, least), most)
        trial = evaluate(self._policy(snapshot), self.scenario, count, self.seed, workers=self._workers, practice=True)
        if trial.goal_rate >= self.best_rate:
            self.best[:] = snapshot
        self.curve.append((self.episodes + practice.episodes, practice.goal_rate, trial.goal_rate))
        self.ticks += practice.ticks + trial.ticks
        self.seconds += time.perf_counter() - start

    def export(self) -> tuple[DrillPolicy, Score]:
        """Return the best policy as a robot would read it from its file, and its score on fresh episodes."""
        policy = decode_policy(encode_policy(self._policy(self.best)), "the new policy")
        assert isinstance(policy, DrillPolicy)
        score = evaluate(policy, self.scenario, SCORING_EPISODES, self.seed, workers=self._workers)
        return replace(policy, score=score.fields()), score

    def _snapshot(self) -> NDArray[Any]:
        return self.learner.weights() if isinstance(self.learner, NetworkLearner) else self.learner.tables()

    def _policy(self, snapshot: NDArray[Any]) -> DrillPolicy:
        origin = as_table(self.scenario), self.method, self.seed
        if isinstance(self.learner, NetworkLearner):
            return NetworkPolicy(self.learner.brain, snapshot, *origin)
        by_role: dict[str, bytes] = {role: table.tobytes() for role, table in zip(ROLES, snapshot, strict=True)}
        return Policy(self.scenario.brain, by_role, *origin)


AnyFit = Fit | MatchFit


def begin_fit(scenario: AnyScenario, method: str = "reinforce", seed: int = 0, threads: int | None = None) -> AnyFit:
    if not isinstance(scenario, MatchScenario):
        return Fit(scenario, method, seed, threads)
    if method != "reinforce":
        raise InputError(scenario.name, f"is a match, which {method} cannot learn", "Leave out --method.")
    return MatchFit(scenario, seed, threads)


def fit(scenario: AnyScenario, method: str = "reinforce", seed: int = 0, threads: int | None = None) -> AnyPolicy:
    run = begin_fit(scenario, method, seed, threads)
    while not run.finished:
        run.advance()
    return run.export()[0]
