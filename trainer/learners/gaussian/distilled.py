"""`trainer fit --method gaussian`: teach the networks, then have them teach the table."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from trainer.learners import need_rewards
from trainer.learners.gaussian.pitches import Pitches, score_network
from trainer.learners.gaussian.reinforce import GaussianLearner, GaussianSettings, one_thread
from trainer.learners.gaussian.student import Student, TableSettings
from trainer.scenarios import Scenario
from trainer.scores import Score
from trainer.workers import Workers

_EPISODES_A_STAGE = 6_000
_IMITATIONS_A_STAGE = 5
_NETWORK_EPISODES = 10_000


class DistilledSettings(GaussianSettings, frozen=True):
    episodes: Annotated[int, Meta(ge=1, le=10**10)] = 200_000
    worlds: Annotated[int, Meta(ge=1, le=4096)] = 64
    hold_ticks: Annotated[int, Meta(ge=1, le=30)] = 6
    table: TableSettings = TableSettings()


class Distilled:
    """Each stage starts on new worlds with its own chance, so that `memory` is all that a checkpoint needs."""

    def __init__(self, scenario: Scenario, seed: int, workers: Workers) -> None:
        settings = self.settings = scenario.learner_settings("gaussian", DistilledSettings)
        need_rewards(scenario)
        self._scenario, self._seed = scenario, seed
        self._pitches = Pitches(scenario, settings.worlds, settings.hold_ticks, seed)
        self.network = GaussianLearner(self._pitches, settings, seed)
        self._student = Student(scenario, settings.table, self.network)
        self.stages = max(2, round(settings.episodes / _EPISODES_A_STAGE))
        self._network_stages = self.stages - round(settings.table.share * self.stages)

    def learn(self, stage: int) -> Score:
        rng = self.network.rng = np.random.default_rng([self._seed, stage])
        self._student.begin(rng)
        with one_thread():
            if stage >= self._network_stages:
                first, count = self._network_stages, self.stages - self._network_stages
                return self._practise(lambda pace: self._student.improve(pace, judged=True), stage - first, count)
            self._pitches.worlds.reset(int(rng.integers(2**63)))
            score = self._practise(lambda pace: Score.of(self.network.improve(pace)), stage, self._network_stages)
            # The table follows all along, so that stopping early leaves one that plays.
            for _ in range(_IMITATIONS_A_STAGE):
                score += Score(ticks=self._student.improve(1.0, judged=False).ticks)
            return score

    def _practise(self, improve: Callable[[float], Score], stage: int, stages: int) -> Score:
        """Learn for one of `stages`, at a pace that falls to nothing over the second half of them."""
        score, episodes = Score(), self.settings.episodes / self.stages
        while score.episodes < episodes:
            score += improve(min(1.0, 2 * (1 - (stage + score.episodes / episodes) / stages)))
        return score

    def tables(self) -> NDArray[Any]:
        return self._student.tables()

    def memory(self) -> dict[str, NDArray[Any]]:
        arrays = [array for agent in self.network.agents for array in agent.memory]
        networks = {f"network{number}": array for number, array in enumerate(arrays)}
        return {**networks, "weights": self._student.weights, "mean_squares": self._student.mean_squares}

    def notes(self) -> dict[str, float]:
        with one_thread():
            score = score_network(self.network, self._scenario, self.settings.hold_ticks, _NETWORK_EPISODES, self._seed)
        fields = score.fields()
        return {f"network_{name}": fields[name] for name in ("goal_rate", "pass_rate", "collision_rate")}
