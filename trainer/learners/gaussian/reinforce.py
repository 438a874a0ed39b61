"""REINFORCE with a baseline: play a batch, find its returns, and take one step on each model."""

import functools
from contextlib import AbstractContextManager
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from onboard.support.errors import InputError
from onboard.support.settings import Settings
from trainer.learners.gaussian.models import GaussianPolicy, Value
from trainer.learners.gaussian.network import Normaliser
from trainer.learners.gaussian.optimisers import Adam, RMSProp
from trainer.learners.gaussian.worlds import Floats, Outcomes, Shape, Worlds

MAX_BATCH = 200_000  # steps of all worlds together, which keeps an update within a few gigabytes
Layers = Annotated[tuple[Annotated[int, Meta(ge=1, le=4096)], ...], Meta(max_length=8)]
Fraction = Annotated[float, Meta(ge=0, le=1)]


class GaussianSettings(Settings, frozen=True):
    policy_layers: Layers = (64, 64)
    value_layers: Layers = (64, 64)
    policy_rate: Fraction = 1.5e-3
    value_rate: Fraction = 2e-3
    rmsprop_decay: Annotated[float, Meta(ge=0, lt=1)] = 0.99
    discount: Fraction = 0.95  # γ, for each second
    trace: Fraction = 0.85  # λ, for each step; 1 gives the paper's whole returns
    deviation: Annotated[float, Meta(ge=0.01, le=10)] = 0.6  # σ at the start
    entropy_bonus: Fraction = 0.0
    batch_steps: Annotated[int, Meta(ge=1, le=100_000)] = 16  # a batch also ends when every world ends at once
    share_networks: bool = False


class Batch(NamedTuple):
    """Each array is [step, player, world, ...]."""

    observations: Floats  # with one more step than the others: where play stopped
    actions: Floats
    rewards: Floats
    ended: NDArray[np.bool_]
    played: NDArray[np.bool_]


_thread_pools = functools.cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """More threads slow down matrices this small, and would make the result depend on the machine's cores."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


def lambda_returns(
    rewards: Floats, values: Floats, ended: NDArray[np.bool_], discount: float, trace: float | Floats
) -> Floats:
    """G(t) = R + γ ((1 − λ) V(t + 1) + λ G(t + 1)), which for λ = 1 is the paper's equation 2."""
    returns = np.empty_like(rewards)
    later = values[-1]
    for t in reversed(range(len(rewards))):
        kept = trace[t] if isinstance(trace, np.ndarray) else trace
        ahead = (1 - kept) * values[t + 1] + kept * later
        later = returns[t] = rewards[t] + discount * np.where(ended[t], 0, ahead)
    return returns


class Agent:
    """The models of one player, or of all the players if they share them."""

    def __init__(self, shape: Shape, settings: GaussianSettings, rng: np.random.Generator) -> None:
        self.settings, self._seen = settings, shape.observations
        self.normalise = Normaliser(shape.observations + shape.secrets)
        self.policy = GaussianPolicy(
            [shape.observations, *settings.policy_layers, shape.actions], settings.deviation, rng
        )
        self.value = Value([shape.observations + shape.secrets, *settings.value_layers], rng)
        self._rmsprop = RMSProp(self.policy.parameters, settings.rmsprop_decay)
        self._adam = Adam(self.value.network.parameters)

    @property
    def memory(self) -> list[NDArray[Any]]:
        """The live arrays that hold all that has been learned."""
        return [*self._rmsprop.memory, *self._adam.memory, *self.normalise.memory]

    def act(self, observations: Floats, rng: np.random.Generator | None) -> Floats:
        states = self.normalise(_rows(observations))[:, : self._seen]
        actions = self.policy.mean(states) if rng is None else self.policy.sample(states, rng)
        return actions.reshape(*observations.shape[:-1], -1)

    def learn(self, batch: Batch, step_seconds: float, pace: float) -> None:
        settings = self.settings
        states = self.normalise(batch.observations)
        values = self.value(_rows(states)).reshape(states.shape[:-1])
        returns = lambda_returns(batch.rewards, values, batch.ended, settings.discount**step_seconds, settings.trace)
        advantages = returns - values[:-1]

        played = batch.played
        visited, actions = states[:-1][played], batch.actions[played]
        gradient = self.policy.gradient(visited[:, : self._seen], actions, advantages[played], settings.entropy_bonus)
        self._rmsprop.climb(gradient, pace * settings.policy_rate)
        self.policy.bound_deviation()
        self._adam.climb(self.value.gradient(visited, returns[played]), pace * settings.value_rate)
        # Last, so that the gradient was that of the policy which played.
        self.normalise.include(batch.observations[:-1][played])


class GaussianLearner:
    def __init__(self, worlds: Worlds, settings: GaussianSettings, seed: int) -> None:
        if (size := worlds.shape.worlds * settings.batch_steps) > MAX_BATCH:
            raise InputError("the learner", f"`worlds` × `batch_steps` is {size:,}", f"Keep it within {MAX_BATCH:,}.")
        self._worlds, self._settings = worlds, settings
        self.rng = np.random.default_rng(seed)
        players = worlds.shape.players
        self._groups = [slice(players)] if settings.share_networks else [slice(n, n + 1) for n in range(players)]
        self.agents = [Agent(worlds.shape, settings, self.rng) for _ in self._groups]

    def agent_of(self, player: int) -> Agent:
        return self.agents[0 if self._settings.share_networks else player]

    def act(self, observations: Floats, rng: np.random.Generator | None = None) -> Floats:
        """Return [player, world, action]: drawn with `rng`, or without one the mean, which lies in -1 to 1."""
        pairs = zip(self.agents, self._groups, strict=True)
        return np.concatenate([agent.act(observations[players], rng) for agent, players in pairs])

    def improve(self, pace: float = 1.0) -> Outcomes:
        """Learn from one batch, at `pace` times the learning rates, and return the episodes that ended in it."""
        with one_thread():
            batch, outcomes = self._play()
            for agent, players in zip(self.agents, self._groups, strict=True):
                agent.learn(Batch._make(array[:, players] for array in batch), self._worlds.step_seconds, pace)
        return outcomes

    def _play(self) -> tuple[Batch, Outcomes]:
        observations = [self._worlds.observe().copy()]
        actions, rewards, ended, played, outcomes = [], [], [], [], []
        for _ in range(self._settings.batch_steps):
            actions.append(self.act(observations[-1], self.rng))
            step = self._worlds.step(actions[-1].clip(-1, 1))
            observations.append(self._worlds.observe().copy())
            rewards.append(step.rewards.copy())
            ended.append(np.tile(step.ended, (len(step.rewards), 1)))
            played.append(np.full(step.rewards.shape, True if step.idle is None else ~step.idle))
            outcomes.append(step.outcomes.copy())
            if step.ended.all():
                break
        batch = Batch(np.stack(observations), np.stack(actions), np.stack(rewards), np.stack(ended), np.stack(played))
        return batch, np.concatenate(outcomes)


def _rows(array: Floats) -> Floats:
    return array.reshape(-1, array.shape[-1])
