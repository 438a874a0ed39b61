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
from trainer.learners.gaussian.network import TANH, Network, Normaliser, Units
from trainer.learners.gaussian.optimisers import Adam, RMSProp
from trainer.learners.gaussian.policy import MOST_DEVIATION, GaussianPolicy
from trainer.learners.gaussian.worlds import Floats, Outcomes, Shape, Worlds

MAX_BATCH = 200_000  # steps of all worlds together, which keeps an update within a few gigabytes
Layers = Annotated[tuple[Annotated[int, Meta(ge=1, le=4096)], ...], Meta(max_length=8)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Deviation = Annotated[float, Meta(ge=0.01, le=10)]


class GaussianSettings(Settings, frozen=True):
    policy_layers: Layers = (64, 64)
    value_layers: Layers = (64, 64)
    policy_rate: Fraction = 1.5e-3
    value_rate: Fraction = 2e-3
    rmsprop_decay: Annotated[float, Meta(ge=0, lt=1)] = 0.99
    discount: Fraction = 0.95  # γ, for each second
    trace: Fraction = 0.85  # λ, for each step; 1 gives the paper's whole returns
    deviation: Deviation = 0.6  # σ at the start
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


def lambda_returns(rewards: Floats, values: Floats, ended: NDArray[np.bool_], discount: float, trace: float) -> Floats:
    """G(t) = R + γ ((1 − λ) V(t + 1) + λ G(t + 1)), which for λ = 1 is the paper's equation 2."""
    going_on = np.float32(discount) * ~ended
    returns: Floats = rewards + going_on * (1 - trace) * values[1:]
    later, kept = values[-1], going_on * trace
    for t in reversed(range(len(rewards))):
        later = returns[t] = returns[t] + kept[t] * later
    return returns


class Agent:
    """The models of one player, or of all the players if they share them."""

    def __init__(self, shape: Shape, settings: GaussianSettings, rng: np.random.Generator, units: Units) -> None:
        self.settings, self._seen = settings, shape.observations
        self.normalise = Normaliser(shape.observations + shape.privileged, units)
        self.policy = GaussianPolicy(
            [shape.observations, *settings.policy_layers, shape.actions], settings.deviation, rng, units
        )
        self.value = Network([shape.observations + shape.privileged, *settings.value_layers, 1], rng, units)
        self._rmsprop = RMSProp(self.policy.parameters, settings.rmsprop_decay)
        self._adam = Adam(self.value.parameters)

    @property
    def memory(self) -> list[NDArray[Any]]:
        """The live arrays that hold all that has been learned."""
        return [*self._rmsprop.memory, *self._adam.memory, *self.normalise.memory]

    def act(self, observations: Floats, rng: np.random.Generator | None) -> Floats:
        states = self.normalise(_rows(observations))[:, : self._seen]
        actions = self.policy.mean(states) if rng is None else self.policy.sample(states, rng)
        return actions.reshape(*observations.shape[:-1], -1)

    def learn(self, batch: Batch, step_seconds: float, pace: float, most_deviation: float) -> None:
        settings, steps = self.settings, batch.rewards.size
        states = self.normalise(_rows(batch.observations))
        layers = self.value.forward(states)
        values = layers[-1].reshape(batch.observations.shape[:-1])
        returns = lambda_returns(batch.rewards, values, batch.ended, settings.discount**step_seconds, settings.trace)
        # The advantage G − V weighs the policy's gradient, and is also the slope of the value's −(G − V)² / 2.
        weights = ((returns - values[:-1]) * batch.played).ravel() / max(np.count_nonzero(batch.played), 1)

        seen, actions = states[:steps, : self._seen], _rows(batch.actions)
        gradient = self.policy.gradient(seen, actions, weights, settings.entropy_bonus)
        self._rmsprop.step(gradient, pace * settings.policy_rate)
        self.policy.bound_deviation(most_deviation)
        gradient = self.value.backward([layer[:steps] for layer in layers], weights[:, None])
        self._adam.step(gradient, pace * settings.value_rate)
        # Last, so that the gradient was that of the policy which played.
        self.normalise.include(batch.observations[:-1][batch.played])


class GaussianLearner:
    def __init__(self, worlds: Worlds, settings: GaussianSettings, seed: int, units: Units = TANH) -> None:
        if (size := worlds.shape.worlds * settings.batch_steps) > MAX_BATCH:
            raise InputError("the learner", f"`worlds` × `batch_steps` is {size:,}", f"Keep it within {MAX_BATCH:,}.")
        self._worlds, self._settings = worlds, settings
        self.rng = np.random.default_rng(seed)
        shape, players = worlds.shape, worlds.shape.players
        steps = settings.batch_steps, players, shape.worlds
        self._batch = Batch(
            np.empty((steps[0] + 1, *steps[1:], shape.observations + shape.privileged), np.float32),
            np.empty((*steps, shape.actions), np.float32),
            np.empty(steps, np.float32),
            *np.empty((2, *steps), bool),
        )
        self._groups = [slice(players)] if settings.share_networks else [slice(n, n + 1) for n in range(players)]
        self.agents = [Agent(worlds.shape, settings, self.rng, units) for _ in self._groups]

    def agent_of(self, player: int) -> Agent:
        return self.agents[0 if self._settings.share_networks else player]

    def act(self, observations: Floats, rng: np.random.Generator | None = None) -> Floats:
        """Return [player, world, action]: drawn with `rng`, or without one the mean, which lies in -1 to 1."""
        pairs = zip(self.agents, self._groups, strict=True)
        return np.concatenate([agent.act(observations[players], rng) for agent, players in pairs])

    def improve(self, pace: float = 1.0, most_deviation: float = MOST_DEVIATION) -> Outcomes:
        """Learn from one batch, at `pace` times the learning rates, and return the episodes that ended in it."""
        with one_thread():
            batch, outcomes = self._play()
            for agent, players in zip(self.agents, self._groups, strict=True):
                own = Batch._make(array[:, players] for array in batch)
                agent.learn(own, self._worlds.step_seconds, pace, most_deviation)
        return outcomes

    def _play(self) -> tuple[Batch, Outcomes]:
        (observations, actions, rewards, ended, played), outcomes = self._batch, []
        observations[0] = self._worlds.observe()
        for t in range(len(actions)):
            actions[t] = self.act(observations[t], self.rng)
            step = self._worlds.step(actions[t].clip(-1, 1))
            observations[t + 1], rewards[t], ended[t] = self._worlds.observe(), step.rewards, step.ended
            played[t] = True if step.idle is None else ~step.idle
            outcomes.append(step.outcomes.tobytes())  # NumPy is slow to join arrays of records
            if step.ended.all():
                break
        batch = Batch._make([observations[: t + 2], *(array[: t + 1] for array in self._batch[1:])])
        return batch, np.frombuffer(b"".join(outcomes), step.outcomes.dtype)


def _rows(array: Floats) -> Floats:
    return array.reshape(-1, array.shape[-1])
