"""The paper's task in our own world: its rewards, and its rule that a goal counts once both have touched the ball."""

import numpy as np

from onboard.support.errors import InputError
from trainer.environment.batched import Worlds
from trainer.learners.gaussian.worlds import OUTCOME, Floats, Outcomes, Shape, Step
from trainer.papers.abe.controls import Controls
from trainer.scenarios.schema import Scenario
from trainer.world.outcomes import NOT_YET, TEAM, Ending

_IN_THE_GOAL = (Ending.GOAL, Ending.UNEARNED)  # the paper asks for no pass of any length, nor for a kick


class OurSoccer:
    """A world that ends waits for the others, so that a batch holds whole episodes and its returns are the paper's."""

    def __init__(self, scenario: Scenario, worlds: int, hold_ticks: int, shaping: bool, seed: int) -> None:
        rewards = scenario.rewards
        if rewards.completed_pass or rewards.collision or rewards.foul:
            remedy = "Change only `rewards.goal` and `rewards.first_touch`."
            raise InputError(scenario.name, "this experiment pays for nothing but goals and first touches", remedy)
        self._goal_reward, self._touch_reward = rewards.goal, rewards.first_touch * shaping
        self._controls = Controls(scenario)
        self.worlds = Worlds(scenario, worlds, seed, continuous=True, hold=hold_ticks)
        self.shape = Shape(TEAM, worlds, self.observe().shape[-1], self._controls.count)
        self.step_seconds = hold_ticks * scenario.tick
        self._touched, self._idle = np.zeros((TEAM, worlds), bool), np.zeros(worlds, bool)
        self._outcomes = np.zeros(worlds, OUTCOME)

    def observe(self) -> Floats:
        return self.worlds.observations

    def step(self, actions: Floats) -> Step:
        step, idle = self.worlds.step(self._controls.orders(actions, self.worlds)), self._idle
        restarted = step.terminated | step.truncated
        touched, scored = self.worlds.of_robots("drill", "first_touch") != NOT_YET, np.zeros_like(idle)
        touched[:, restarted] = step.outcomes["first_touch"].T != NOT_YET
        scored[restarted] = np.isin(step.outcomes["ending"], _IN_THE_GOAL)
        goal, first_touch = scored & touched.all(axis=0) & ~idle, touched & ~self._touched & ~idle
        rewards = (self._goal_reward * goal + self._touch_reward * first_touch).astype(np.float32)
        self._touched |= first_touch
        self._outcomes["goal"] += goal
        self._outcomes["seconds"][restarted & ~idle] = (
            step.outcomes["ticks"][~idle[restarted]] * self.worlds.scenario.tick
        )
        self._idle = ended = idle | restarted
        return Step(rewards, ended, self._finish() if ended.all() else np.empty(0, OUTCOME), idle)

    def _finish(self) -> Outcomes:
        """Report in the order of worlds. In the order of ending, the last batch would count its quick goals first."""
        outcomes, self._outcomes = self._outcomes, np.zeros_like(self._outcomes)
        outcomes["touches"] = self._touched.sum(axis=0)
        outcomes["goal_reward"] = self._goal_reward * outcomes["goal"]
        outcomes["shaping_reward"] = self._touch_reward * outcomes["touches"]
        self._touched, self._idle = np.zeros_like(self._touched), np.zeros_like(self._idle)
        self.worlds.reset()
        return outcomes
