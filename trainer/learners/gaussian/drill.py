"""`trainer fit --method gaussian`: the networks learn a drill, and the robot plays the policy network's mean."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from onboard.brain.network.inputs import INPUTS
from onboard.brain.network.outputs import OUTPUTS
from onboard.brain.network.settings import Hidden, NetworkBrain
from trainer.learners import need_rewards
from trainer.learners.gaussian.network import ON_ROBOT
from trainer.learners.gaussian.reinforce import Agent, Deviation, GaussianLearner, GaussianSettings
from trainer.learners.gaussian.shaping import Progress
from trainer.learners.gaussian.worlds import Floats, Shape, Step
from trainer.scenarios import Scenario
from trainer.scores import Score
from trainer.workers import Workers
from trainer.world.outcomes import TEAM, Ending
from trainer.world.practice import TRUE_STATE, Practice

_EPISODES_A_STAGE = 8_000
_SHAPING_FADES, _LEARNING_SETTLES = (0.4, 0.8), (0.5, 1.0)
"""From when to when, as shares of the run."""
_HERE = len(INPUTS) + TRUE_STATE.index("own_here")


class DrillSettings(GaussianSettings, frozen=True):
    episodes: Annotated[int, Meta(ge=1, le=10**10)] = 120_000
    policy_layers: Hidden = (64, 64)
    worlds: Annotated[int, Meta(ge=1, le=4096)] = 64
    batch_steps: Annotated[int, Meta(ge=1, le=100_000)] = 8
    hold_ticks: Annotated[int, Meta(ge=1, le=30)] = 6
    share_networks: bool = True
    shaping: Annotated[float, Meta(ge=0, le=100)] = 1.0  # multiplies the rewards for progress
    final_deviation: Deviation = 0.1  # the most that σ may be at the end


class DrillWorlds:
    """The learner acts with only those of the network's outputs that the robots have a use for."""

    def __init__(self, scenario: Scenario, settings: DrillSettings) -> None:
        self._scenario, self._settings = scenario, settings
        actions = *scenario.actions, *scenario.second_actions
        self.auto_kick = max(action.auto_kick for action in actions)
        kicks = not self.auto_kick and any(action.kick for action in actions)
        used = {"left": any(setup.sideways for setup in scenario.setups), "kick": kicks, "power": kicks}
        self.columns = [column for column, name in enumerate(OUTPUTS) if used.get(name, True)]
        self.shape = Shape(TEAM, settings.worlds, len(INPUTS), len(self.columns), len(TRUE_STATE))
        self.step_seconds = settings.hold_ticks * scenario.tick
        self.shaping = 0.0
        """What `Progress` is multiplied by. Once it is zero, it must stay so until `begin`."""
        self._outputs = np.zeros((TEAM, settings.worlds, len(OUTPUTS)))

    def begin(self, seed: int) -> None:
        settings = self._settings
        self._practice = Practice(self._scenario, settings.worlds, settings.hold_ticks, self.auto_kick, seed)
        self._progress = Progress(self._scenario, self.observe())

    def observe(self) -> Floats:
        return self._practice.observations

    def step(self, actions: Floats) -> Step:
        practice, absent = self._practice, self.observe()[..., _HERE] == 0
        self._outputs[..., self.columns] = actions
        practice.step(self._outputs)
        rewards, ended = practice.rewards, practice.outcomes["ending"] != Ending.RUNNING.value
        if self.shaping:
            rewards += self._progress.made(self.observe()) * (self.shaping * ~ended)
        return Step(rewards, ended, practice.outcomes[ended], absent)


class GaussianDrill:
    """Each stage starts on new worlds with its own random numbers, so that `memory` is all that a checkpoint needs."""

    def __init__(self, scenario: Scenario, seed: int, workers: Workers) -> None:
        settings = self.settings = scenario.learner_settings("gaussian", DrillSettings)
        need_rewards(scenario)
        self._seed, self._shaping = seed, settings.shaping * max(scenario.rewards.goal, 0)
        worlds = self._worlds = DrillWorlds(scenario, settings)
        self.learner = GaussianLearner(worlds, settings, seed, ON_ROBOT)
        self.brain = NetworkBrain(settings.policy_layers, worlds.step_seconds, worlds.auto_kick, scenario.limits)
        self.stages = max(2, round(settings.episodes / _EPISODES_A_STAGE))
        worlds.begin(seed)  # This compiles, which must not count as learning time.

    def learn(self, stage: int) -> Score:
        rng = self.learner.rng = np.random.default_rng([self._seed, stage])
        self._worlds.begin(int(rng.integers(2**63)))
        settings, episodes = self.settings, self.settings.episodes / self.stages
        outcomes, played = [], 0
        while played < episodes:
            done = (stage + played / episodes) / self.stages
            self._worlds.shaping = self._shaping * _left_of(_SHAPING_FADES, done)
            pace = _left_of(_LEARNING_SETTLES, done)
            # The robot plays the mean. With much noise left, the policy relies on it to kick or to get unstuck.
            most_deviation = settings.deviation**pace * settings.final_deviation ** (1 - pace)
            outcomes.append(self.learner.improve(pace, most_deviation))
            played += len(outcomes[-1])
        return Score.of(np.concatenate(outcomes))

    def weights(self) -> Floats:
        return np.stack([self._exported(self.learner.agent_of(role)) for role in range(TEAM)])

    def _exported(self, agent: Agent) -> Floats:
        network, seen = agent.policy.network, len(INPUTS)
        *hidden, used = map(np.vstack, zip(network.weights, network.biases, strict=True))
        last = np.zeros(self.brain.shapes[-1], np.float32)
        last[:, self._worlds.columns] = used
        return np.concatenate([agent.normalise.mean[:seen], agent.normalise.scale[:seen], *hidden, last], axis=None)

    def memory(self) -> dict[str, NDArray[Any]]:
        arrays = [array for agent in self.learner.agents for array in agent.memory]
        return {f"network{number}": array for number, array in enumerate(arrays)}

    def notes(self) -> dict[str, float]:
        return {}


def _left_of(span: tuple[float, float], done: float) -> float:
    """1 before the span, 0 after it, and a straight line between."""
    return float(np.interp(done, span, (1, 0)))
