"""REINFORCE with a value baseline and reward shaping (Williams 1992; Abe et al.), on a softmax table.

Each round, both robots play a batch of episodes. Then for each decision, in state s with action a:

    δ = G − V(s)                      G is the λ-return, discounted by elapsed time
    θ(s, ·) += α δ ∇ log π(a | s)     with a step normalised as in RMSProp
    V(s)    += β δ
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from onboard.support.settings import Settings
from trainer.compiler.jit import compiled, f32, i32, u32
from trainer.compiler.maths import exp
from trainer.compiler.records import allocate
from trainer.learners import need_rewards
from trainer.learners.features import SHARED, Groups, add_up, best_of, parents_of
from trainer.scenarios.schema import Scenario, Share
from trainer.scores import Score
from trainer.workers import Workers
from trainer.world.batch import DrillBatch, Episodes
from trainer.world.choosers import CERTAIN, Chooser, even_probabilities
from trainer.world.outcomes import TEAM
from trainer.world.rewards import RewardValues, final_reward, reward_values, shaping

Array = NDArray[Any]
# Fixed, so that the number of threads changes only the speed.
_BATCHES = 4
_EPISODES_APART = 1 << 32


class ReinforceSettings(Settings, frozen=True):
    episodes: Annotated[int, Meta(ge=1, le=10**10)] = 600_000
    episodes_a_round: Annotated[int, Meta(ge=_BATCHES, le=50_000)] = 1024
    alpha: Annotated[float, Meta(gt=0, le=10)] = 0.1
    final_alpha: Annotated[float, Meta(gt=0, le=10)] = 0.03
    beta: Share = 0.1
    gamma_a_second: Share = 0.97
    lambda_a_second: Share = 0.92
    entropy: Share = 0.0007
    """A bonus for keeping choices open, which fades to nothing as training ends."""
    doubt: Annotated[float, Meta(gt=0, le=1e6)] = 0.05
    """Added to the mean square of a weight's gradient, so that a few lucky visits move it little."""
    shared: Groups = SHARED


class Agent(NamedTuple):
    """What one robot has learned. The last column of `weights` is V, and the others are θ."""

    weights: Array
    mean_square: Array
    baseline: Array
    cumulative: Array
    """The cumulative probabilities of each row's actions, out of CERTAIN."""


class Scratch(NamedTuple):
    """Sums over one round, with lists of the entries that are not zero."""

    row_sums: Array
    rows: Array
    gradients: Array
    features: Array
    logits: Array


@compiled
def _add_advantages(
    role: int, played: Episodes, agent: Agent, scratch: Scratch, count: int, rewards: RewardValues, decay: Array
) -> int:
    """Add each decision's δ to its row and action, and return how many rows now have sums."""
    visits = scratch.row_sums.shape[1] - 1
    for outcome in played.outcomes:
        returned = next_value = final_reward(rewards, outcome, role)
        end = outcome.ticks
        for index in range(outcome.first_step[role] + outcome.steps[role] - 1, outcome.first_step[role] - 1, -1):
            step = played.steps[u32(index)]
            row, lasted = u32(step.row), u32(end - step.tick)
            gamma, lam = decay[lasted, 0], decay[lasted, 1]
            returned = shaping(rewards, outcome, role, step.tick, end) + gamma * (
                next_value + lam * (returned - next_value)
            )
            next_value, end = agent.baseline[row], step.tick
            scratch.rows[count] = row
            count += scratch.row_sums[row, visits] == 0
            scratch.row_sums[row, u32(step.action)] += returned - next_value
            scratch.row_sums[row, visits] += f32(1)
    return count


@compiled
def _update_weights(agent: Agent, scratch: Scratch, parents: Array, count: int, rates: tuple[float, ...]) -> None:
    alpha, beta, entropy, doubt = rates
    actions = agent.weights.shape[1] - 1
    gradient, touched = scratch.logits, 0
    for row in scratch.rows[:count]:
        sums, visits = scratch.row_sums[row], scratch.row_sums[row, actions]
        delta, below = f32(0), f32(0)
        for action in range(actions):
            upto = f32(agent.cumulative[row, action] + 1) * f32(1 / CERTAIN) if action < actions - 1 else f32(1)
            gradient[action], below = upto - below, upto
            delta += sums[action]
        for action in range(actions):
            # The bonus is the mean of log π. Unlike the entropy, it still lifts an action whose probability is near 0.
            probability = gradient[action]
            gradient[action] = (
                sums[action] - probability * delta + entropy * visits * (f32(1) / f32(actions) - probability)
            )
            sums[action] = 0
        gradient[actions], sums[actions] = delta, 0
        for feature in parents[row]:
            scratch.features[touched] = feature
            touched += scratch.gradients[feature, actions + 1] == 0
            for column in range(actions + 1):
                scratch.gradients[feature, column] += gradient[column]
            scratch.gradients[feature, actions + 1] += visits
    for feature in scratch.features[:touched]:
        total = scratch.gradients[feature]
        for action in range(actions):
            square, past = total[action] * total[action], agent.mean_square[feature, action]
            mean_square = past + f32(0.1) * (square - past) if past else square
            agent.mean_square[feature, action] = mean_square + f32(1e-20)
            agent.weights[feature, action] += alpha * total[action] / math.sqrt(mean_square + doubt)
            total[action] = 0
        agent.weights[feature, actions] += beta * total[actions] / (total[actions + 1] + f32(4))
        total[actions] = total[actions + 1] = 0


@compiled
def _refresh_policy(agent: Agent, parents: Array, rows: Array, logits: Array, table: Array) -> None:
    """Work out π and V for these rows, which the next round uses as its policy and its baseline."""
    actions = len(logits) - 1
    for row in rows:
        add_up(agent.weights, parents, row, logits)
        table[row] = best_of(logits, actions)
        agent.baseline[row], top, total = logits[actions], logits[table[row]], f32(0)
        for column in range(len(logits)):
            logits[column] = exp(logits[column] - top)
        for action in range(actions):
            total += logits[action]
            logits[action] = total
        scale = f32(CERTAIN) / total
        for action in range(actions - 1):
            agent.cumulative[row, action] = i32(max(logits[action] * scale - f32(1), f32(0)))


class Reinforce:
    def __init__(self, scenario: Scenario, seed: int, workers: Workers) -> None:
        settings = self.settings = scenario.learner_settings("reinforce", ReinforceSettings)
        need_rewards(scenario)
        self._workers, self._rewards = workers, reward_values(scenario.rewards)
        rounds = -(-settings.episodes // settings.episodes_a_round)
        self._rounds, self.stages = rounds, min(rounds, max(20, rounds * settings.episodes_a_round // 200_000))
        self._batches = [DrillBatch(scenario, seed, training=True, record=True) for _ in range(_BATCHES)]
        seconds = np.arange(scenario.tick_limit + 1)[:, None] * scenario.tick
        self._decay = np.power([settings.gamma_a_second, settings.lambda_a_second], seconds).astype(np.float32)

        self._parents = parents_of(scenario.state, settings.shared)
        rows, features, actions = len(self._parents), int(self._parents.max()) + 1, len(scenario.actions)
        cumulative = even_probabilities(rows, actions)
        self._chooser = Chooser(np.zeros((TEAM, rows), np.uint8), cumulative, CERTAIN)
        self._agents = [
            Agent(_zeros(features, actions + 1), _zeros(features, actions), _zeros(rows), cumulative[role])
            for role in range(TEAM)
        ]
        self._scratch = [
            Scratch(
                _zeros(rows, actions + 1),
                np.zeros(rows + 1, np.uint32),
                _zeros(features, actions + 2),
                np.zeros(features + 1, np.uint32),
                _zeros(actions + 1 + 64)[: actions + 1],
            )
            for _ in range(TEAM)
        ]

    def learn(self, stage: int) -> Score:
        settings, score = self.settings, Score()
        for number, batch in enumerate(self._batches):
            batch.schedule((1 + stage * _BATCHES + number) * _EPISODES_APART)
        for round_ in range(self._rounds * stage // self.stages, self._rounds * (stage + 1) // self.stages):
            done = round_ / self._rounds
            alpha = settings.alpha + (settings.final_alpha - settings.alpha) * done
            self._rates = tuple(
                map(f32, (alpha, settings.beta, settings.entropy * max(1 - 1.25 * done, 0), settings.doubt))
            )
            self._played = self._workers.map(self._play, self._batches)
            self._workers.map(self._learn, range(TEAM))
            score += Score.of(np.concatenate([played.outcomes for played in self._played]))
        self._workers.map(self._refresh_all, range(TEAM))
        return score

    def _play(self, batch: DrillBatch) -> Episodes:
        return batch.practise(self._chooser, self.settings.episodes_a_round // _BATCHES)

    def _learn(self, role: int) -> None:
        agent, scratch, count = self._agents[role], self._scratch[role], 0
        for played in self._played:
            count = _add_advantages(role, played, agent, scratch, count, self._rewards, self._decay)
        scratch.rows[:count].sort()  # Neighbouring rows share their weights, which then stay in the cache.
        _update_weights(agent, scratch, self._parents, count, self._rates)
        _refresh_policy(agent, self._parents, scratch.rows[:count], scratch.logits, self._chooser.table[role])

    def _refresh_all(self, role: int) -> None:
        rows = np.arange(len(self._parents), dtype=np.uint32)
        _refresh_policy(self._agents[role], self._parents, rows, self._scratch[role].logits, self._chooser.table[role])

    def tables(self) -> Array:
        return self._chooser.table

    def memory(self) -> dict[str, Array]:
        learned = {f"{name}{role}": a for role in range(TEAM) for name, a in self._agents[role]._asdict().items()}
        return {**learned, "tables": self._chooser.table}

    def notes(self) -> dict[str, float]:
        return {}


def _zeros(*shape: int) -> Array:
    return allocate(np.dtype(np.float32), *shape)
