"""Train a match team with Stable-Baselines3's PPO, through SuperSuit. The same file then plays it.

python examples/ppo.py [STEPS]
trainer play examples/ppo.py chasers --matches 10

The network is kept in ppo.zip, in the current folder.
"""

import sys
from functools import cache

import supersuit
import torch
from pettingzoo.utils import BaseParallelWrapper
from stable_baselines3 import PPO
from stable_baselines3.common.utils import set_random_seed
from stable_baselines3.common.vec_env import VecMonitor

from onboard.players import Agent
from trainer.environment.parallel import parallel_env

HOLD = 6  # Each action lasts for six camera frames.
SETTINGS = {"n_steps": 32, "batch_size": 512, "n_epochs": 4, "learning_rate": 3e-3, "gamma": 0.9, "gae_lambda": 0.8}
torch.set_num_threads(1)  # More threads only slow down a network that is this small.


class Shaped(BaseParallelWrapper):
    """Goals are rare at first. So also pay for driving to the ball, and for a ball that rolls the right way."""

    def step(self, actions):
        observations, rewards, terminations, truncations, infos = super().step(actions)
        worlds = self.unwrapped.worlds
        ball_vx = self.state()[worlds.state_names.index("ball_vx")]
        for agent, observation in observations.items():
            progress = ball_vx if agent.startswith("home") else -ball_vx
            approach = observation[worlds.observation_names.index("speed_along")]
            rewards[agent] += 0.1 * progress + 0.03 * approach - 0.5 * infos[agent]["sent_off"]
        return observations, rewards, terminations, truncations, infos


def train(steps=300_000, seed=0):
    """One network plays all four robots, in 16 matches at once. Each robot's action counts as a step."""
    match = Shaped(parallel_env("junior-match", multi_discrete=True, hold=HOLD, training=True))
    robots = supersuit.pettingzoo_env_to_vec_env_v1(match)
    matches = supersuit.concat_vec_envs_v1(robots, 16, base_class="stable_baselines3")
    # PPO's own `seed` fails on SuperSuit's environments, so seed the two separately.
    matches.venv.reset(seed=1000 * seed)
    set_random_seed(seed)
    model = PPO("MlpPolicy", VecMonitor(matches), verbose=1, device="cpu", **SETTINGS)
    model.learn(steps, log_interval=20).save("ppo.zip")


@cache
def trained():
    return PPO.load("ppo.zip", device="cpu")


class Strategy(Agent):
    """An Agent is given the environment's observation, and answers with the environment's action."""

    decision_s = HOLD / 30

    def act(self, observation):
        action, _ = trained().predict(observation, deterministic=True)
        return action


if __name__ == "__main__":
    train(*map(int, sys.argv[1:]))
