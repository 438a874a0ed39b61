"""A scenario as the Gaussian learner plays it, with the scenario's own rewards."""

import numpy as np

from trainer.environment.batched import Worlds
from trainer.learners.gaussian.controls import Controls
from trainer.learners.gaussian.privileged import PRIVILEGED, with_privileged
from trainer.learners.gaussian.reinforce import GaussianLearner
from trainer.learners.gaussian.worlds import Floats, Shape, Step
from trainer.scenarios.schema import Scenario
from trainer.scores import Score
from trainer.world.outcomes import TEAM

_SCORING_WORLDS = 500


class Pitches:
    def __init__(self, scenario: Scenario, worlds: int, hold_ticks: int, seed: int, training: bool = True) -> None:
        self._controls = Controls(scenario)
        self.worlds = Worlds(scenario, worlds, seed, continuous=True, hold=hold_ticks, training=training)
        self.shape = Shape(TEAM, worlds, self.worlds.observations.shape[-1], self._controls.count, PRIVILEGED)
        self.step_seconds = hold_ticks * scenario.tick

    def observe(self) -> Floats:
        return with_privileged(self.worlds)

    def step(self, actions: Floats) -> Step:
        step = self.worlds.step(self._controls.orders(actions, self.worlds))
        return Step(step.rewards, step.terminated | step.truncated, step.outcomes)


def score_network(learner: GaussianLearner, scenario: Scenario, hold_ticks: int, episodes: int, seed: int) -> Score:
    """Play the mean action on fresh episodes. Each world counts a fixed number, or short ones would be favoured."""
    pitches = Pitches(scenario, min(episodes, _SCORING_WORLDS), hold_ticks, seed, training=False)
    wanted = np.bincount(np.arange(episodes) % pitches.shape.worlds)
    counted = []
    while (wanted > 0).any():
        step = pitches.step(learner.act(pitches.observe()))
        counted.append(step.outcomes[wanted[step.ended] > 0])
        wanted -= step.ended
    return Score.of(np.concatenate(counted))
