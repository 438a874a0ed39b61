"""The paper's task on dm_control's soccer: two teammates, no opponents, and the ball on the centre spot."""

import os
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from onboard.support.settings import Settings
from trainer.learners.gaussian.worlds import OUTCOME, Floats, Shape, Step
from trainer.scenarios.schema import Reward

PLAYERS = 2
GOAL_DEPTH, GOAL_HEIGHT = 1.0, 2.0
CLEAR_OF_BALL = 1.0  # so that no touch is given away at the start
# Without these the observations number 81, as in the paper, which does not list its own.
LEFT_OUT = ("stats_veloc_forward", "teammate_0_ego_end_effectors_pos")


class MujocoSettings(Settings, frozen=True):
    """The paper gives only the last three. The pitch is half dm_control's 24 × 18 m, so that chance finds the ball."""

    length: Annotated[float, Meta(ge=8, le=100)] = 12.0  # wall to wall; the lines lie a goal's depth inside
    width: Annotated[float, Meta(ge=6, le=100)] = 9.0
    goal_share: Annotated[float, Meta(ge=0.15, le=0.6)] = 0.33  # of the width, as in dm_control
    hold_steps: Annotated[int, Meta(ge=1, le=40)] = 4  # control steps of 25 ms for each action
    time_limit: Annotated[float, Meta(ge=1, le=120)] = 30.0
    goal_reward: Reward = 10.0  # to both players, and only once both have touched the ball
    touch_reward: Reward = 1.0  # with shaping, to a player at its first touch


class MujocoSoccer:
    """One world. A ball in either goal ends the episode, whether or not it counts."""

    def __init__(self, settings: MujocoSettings, shaping: bool, seed: int) -> None:
        self.environment = _build(settings, seed)
        self._task = self.environment.task
        self._hold_steps = settings.hold_steps
        self._goal_reward, self._touch_reward = settings.goal_reward, settings.touch_reward * shaping
        self._restart()
        self.step_seconds: float = settings.hold_steps * self._task.control_timestep
        self.shape = Shape(PLAYERS, 1, self.observe().shape[-1], self.environment.action_spec()[0].shape[0])

    def observe(self) -> Floats:
        seen = [np.concatenate([view[name].ravel() for name in sorted(view)]) for view in self._latest.observation]
        return np.array(seen, np.float32)[:, None]

    def step(self, actions: Floats) -> Step:
        rewards = np.zeros((PLAYERS, 1), np.float32)
        for _ in range(self._hold_steps):
            self._latest = self.environment.step(actions[:, 0])
            if (
                self._task.ball.hit
                and (player := self._task.players.index(self._task.ball.last_hit)) not in self._touched
            ):
                self._touched.add(player)
                rewards[player] += self._touch_reward
            if self._latest.last():
                return self._finish(rewards)
        return Step(rewards, np.array([False]), np.empty(0, OUTCOME))

    def _finish(self, rewards: Floats) -> Step:
        touches = len(self._touched)
        goal = touches == PLAYERS and self._task.arena.detected_goal() == self._task.players[0].team
        outcome = (
            touches,
            goal,
            goal * self._goal_reward,
            touches * self._touch_reward,
            self.environment.physics.time(),
        )
        rewards += goal * self._goal_reward
        self._restart()
        return Step(rewards, np.array([True]), np.array([outcome], OUTCOME))

    def _restart(self) -> None:
        self._latest = self.environment.reset()
        self._touched: set[int] = set()


def _build(settings: MujocoSettings, seed: int) -> Any:
    os.environ.setdefault("MUJOCO_GL", "disable")  # read on import; nothing is drawn, so no display is needed
    from dm_control import composer
    from dm_control.locomotion import soccer

    scatter = soccer.UniformInitializer()

    def kick_off(task: Any, physics: Any, random_state: Any) -> None:
        scatter(task, physics, random_state)
        while any(np.hypot(*physics.bind(p.walker.root_body).xpos[:2]) < CLEAR_OF_BALL for p in task.players):
            scatter(task, physics, random_state)
        task.ball.set_pose(physics, [0, 0, 0])

    half_goal = (GOAL_DEPTH / 2, settings.goal_share * settings.width / 2, GOAL_HEIGHT / 2)
    task = soccer.Task(
        players=[soccer.Player(soccer.Team.HOME, soccer.BoxHead(name=f"home{n}")) for n in range(PLAYERS)],
        arena=soccer.Pitch(size=(settings.length / 2, settings.width / 2), goal_size=half_goal),
        initializer=kick_off,
        observables=soccer.MultiObservablesAdder(
            [soccer.CoreObservablesAdder(), soccer.InterceptionObservablesAdder()]
        ),
    )
    for observables in task.observables:
        for name in LEFT_OUT:
            observables[name].enabled = False
        for observable in observables.values():
            # Observing costs more than the physics, so do it only when the players choose.
            observable.update_interval = settings.hold_steps * task.physics_steps_per_control_step
    time_limit = settings.time_limit - task.physics_timestep / 2  # the summed clock falls a hair short of it
    return composer.Environment(task, time_limit, random_state=seed, recompile_mjcf_every_episode=False)
