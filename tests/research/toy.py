"""A task small enough to learn in a second."""

import numpy as np

from trainer.learners.gaussian.worlds import OUTCOME, Shape, Step


class Meeting:
    """Two points, seen in millimetres, must both reach home in time. The second one's controls are reversed."""

    step_seconds = 0.1
    STEPS = 20

    def __init__(self, worlds, seed, reversed_controls=True):
        self.shape = Shape(players=2, worlds=worlds, observations=2, actions=2)
        self.rng = np.random.default_rng(seed)
        self.gain = np.array([0.15, -0.15 if reversed_controls else 0.15])[:, None, None]
        self.place = self.rng.uniform(-1, 1, (2, worlds, 2))
        self.home = np.zeros((2, worlds), bool)
        self.age = np.zeros(worlds, int)

    def observe(self):
        return (3000 + 1000 * self.place).astype(np.float32)

    def step(self, actions):
        assert np.abs(actions).max() <= 1
        self.place += self.gain * actions
        self.age += 1
        arrived = (np.linalg.norm(self.place, axis=-1) < 0.25) & ~self.home
        self.home |= arrived
        goal = self.home.all(axis=0)
        ended = goal | (self.age == self.STEPS)
        outcomes = np.zeros(ended.sum(), OUTCOME)
        outcomes["goal"] = goal[ended]
        self.place[:, ended] = self.rng.uniform(-1, 1, (2, ended.sum(), 2))
        self.home[:, ended], self.age[ended] = False, 0
        return Step((arrived + 10.0 * goal).astype(np.float32), ended, outcomes)


def goal_rate(choose):
    worlds = Meeting(500, seed=99)
    return np.concatenate([worlds.step(choose(worlds.observe())).outcomes for _ in range(60)])["goal"].mean()
