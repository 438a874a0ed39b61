"""Distilling the networks into a table, on the states that the table itself visits (DAgger; Ross et al. 2011).

At each of the table's decisions, both networks teach its softmax π(· | s):

    the policy network    pulls π toward the actions that drive most like its own mean action
    the value network     judges the action that was taken, by its λ-return less V

Imitation alone is not enough. One cell holds places that need different actions, and the commonest may be the worst.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from onboard.brain.drill.state import table_row
from onboard.brain.signals import NO_STATE
from onboard.support.settings import Settings
from trainer.environment.batched import Worlds
from trainer.learners.features import SHARED, Groups, parents_of
from trainer.learners.gaussian.controls import Controls
from trainer.learners.gaussian.privileged import Effects, with_privileged
from trainer.learners.gaussian.reinforce import Agent, Fraction, GaussianLearner, lambda_returns
from trainer.learners.gaussian.worlds import Floats
from trainer.scenarios.schema import Scenario
from trainer.scores import Score
from trainer.world.outcomes import TEAM

Array = NDArray[Any]
_WORLDS, _HOLD_TICKS, _STEPS = 256, 2, 64
_SHARPNESS = 4.0  # of the imitated odds, in the squared distance between two drives
_DOUBT = 0.3  # added to a weight's mean square gradient, so that a few visits move it little


class TableSettings(Settings, frozen=True):
    share: Fraction = 0.3  # of the episodes; they come last, when the networks have stopped learning
    rate: Annotated[float, Meta(gt=0, le=10)] = 0.1
    imitation: Annotated[float, Meta(ge=0, le=1000)] = 0.2
    judgement: Annotated[float, Meta(ge=0, le=1000)] = 30.0
    trace: Fraction = 0.9  # λ, for each decision
    shared: Groups = SHARED


class Lesson(NamedTuple):
    """Each array is [step, robot, world, ...]."""

    decided: Array
    rows: Array
    drives: Floats
    actions: Array
    rewards: Floats
    ended: Array
    observations: Floats  # with one more step than the others


class Student:
    def __init__(self, scenario: Scenario, settings: TableSettings, teacher: GaussianLearner) -> None:
        self._scenario, self._settings, self._teacher = scenario, settings, teacher
        self._controls = Controls(scenario)
        self._parents = parents_of(scenario.state, settings.shared)
        features = int(self._parents.max()) + 1
        self.weights = np.zeros((TEAM, features, len(scenario.actions)), np.float32)
        self.mean_squares = np.zeros((TEAM, features), np.float32)

    def tables(self) -> Array:
        return np.array([self._logits(role, slice(None)).argmax(axis=1) for role in range(TEAM)], np.uint8)

    def begin(self, rng: np.random.Generator) -> None:
        """Start on new worlds, with all chance drawn from `rng`."""
        self._rng = rng
        self._worlds = Worlds(self._scenario, _WORLDS, int(rng.integers(2**63)), hold=_HOLD_TICKS, training=True)
        self._effects = Effects(self._worlds)
        self._states, self._stalls, self._actions = np.zeros((3, TEAM, _WORLDS), np.int32)
        self._states[:] = NO_STATE

    def improve(self, pace: float, judged: bool) -> Score:
        """Play a while and learn from it. Unless `judged`, the table plays its best and only imitates."""
        lesson, score = self._play(exploring=judged)
        for role in range(TEAM):
            mine, agent = Lesson._make(array[:, role] for array in lesson), self._teacher.agent_of(role)
            if not mine.decided.any():
                continue
            rows = mine.rows[mine.decided]
            odds = _softmax(self._logits(role, rows))
            slopes = self._imitated(mine, agent) - odds
            if judged:
                taken = np.eye(odds.shape[1])[mine.actions[mine.decided]]
                judgement = self._advantages(mine, agent)[:, None] * (taken - odds)
                slopes = self._settings.imitation * slopes + self._settings.judgement * judgement
            self._climb(role, rows, slopes, pace * self._settings.rate)
        return score

    def _logits(self, role: int, rows: Array | slice) -> Floats:
        parents = self._parents[rows].T
        logits: Floats = self.weights[role].take(parents[0], axis=0)
        for features in parents[1:]:
            logits += self.weights[role].take(features, axis=0)
        return logits

    def _play(self, exploring: bool) -> tuple[Lesson, Score]:
        worlds, steps, outcomes = self._worlds, [], []
        observations = [with_privileged(worlds)]
        for _ in range(_STEPS):
            states, stalls = worlds.states, worlds.of_robots("table", "stalls")
            decided = ((states != self._states) | (stalls != self._stalls)) & (worlds.of_robots("present") != 0)
            rows: Any = table_row(states, stalls)  # type: ignore[arg-type]
            for role, due in enumerate(decided):
                logits = self._logits(role, rows[role, due])
                noise = self._rng.gumbel(size=logits.shape) if exploring else 0
                self._actions[role, due] = (logits + noise).argmax(axis=1)
            drives = self._effects()
            step = worlds.step(self._actions)
            ended = np.tile(step.terminated | step.truncated, (TEAM, 1))
            self._states, self._stalls = np.where(ended, NO_STATE, states), stalls
            steps.append((decided, rows, drives, self._actions.copy(), step.rewards, ended))
            observations.append(with_privileged(worlds))
            outcomes.append(step.outcomes)
        lesson = Lesson._make(map(np.stack, (*zip(*steps, strict=True), observations)))
        return lesson, Score.of(np.concatenate(outcomes))

    def _imitated(self, lesson: Lesson, agent: Agent) -> Floats:
        wanted = self._controls.drive(agent.act(lesson.observations[:-1][lesson.decided], None))
        return _softmax(-_SHARPNESS * np.square(lesson.drives[lesson.decided] - wanted[:, None]).sum(axis=2))

    def _advantages(self, lesson: Lesson, agent: Agent) -> Array:
        # An action lasts until the next decision, so only there does a return lean on V.
        judged = np.vstack([lesson.decided, np.ones_like(lesson.decided[:1])])
        values = np.zeros(judged.shape, np.float32)
        values[judged] = agent.value(agent.normalise(lesson.observations[judged]))
        discount = agent.settings.discount ** (_HOLD_TICKS * self._scenario.tick)
        traces = np.where(judged, self._settings.trace, 1).astype(np.float32)
        returns = lambda_returns(lesson.rewards, values, lesson.ended, discount, traces[1:])
        advantages = (returns - values[:-1])[lesson.decided]
        # The table plays worse than V expects, and more so in some rows.
        _, row = np.unique(lesson.rows[lesson.decided], return_inverse=True)
        return np.asarray(advantages - (np.bincount(row, advantages) / (np.bincount(row) + 1))[row])

    def _climb(self, role: int, rows: Array, slopes: Array, rate: float) -> None:
        """RMSProp on only the weights that these rows use."""
        features, feature = np.unique(self._parents[rows].ravel(), return_inverse=True)
        repeated = slopes.T.repeat(self._parents.shape[1], axis=1)
        gradient = np.stack([np.bincount(feature, column) for column in repeated], axis=1)
        square, past = np.square(gradient).sum(axis=1), self.mean_squares[role, features]
        square = self.mean_squares[role, features] = np.where(past > 0, 0.9 * past + 0.1 * square, square)
        self.weights[role, features] += rate * gradient / np.sqrt(square + _DOUBT)[:, None]


def _softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
