"""VMAS football as a real field. One of its steps counts as 10 ms, and our robots are its blue team."""

from typing import Any

import numpy as np
import torch
import vmas
from numpy.typing import NDArray

from onboard.brain.signals import Motion
from trainer.scenarios.schema import World

STEP_S = 0.01
_SPEED_UNIT = 10.0
"""Metres a second. VMAS itself calls a step 0.1 s."""
_GOAL_DEPTH = 0.2
"""VMAS takes a robot's radius off this. With a shallower goal, nobody can score."""
_FULL_THROTTLE_SPEED, _FULL_THROTTLE_ERROR = 2.0, 0.8
"""The board's speed control, in metres a second. VMAS's own team corrects an error just as hard."""
_TURN_RATE, _TURN_LAG_S = 6.0, 0.06

Array = NDArray[Any]


class VmasField:
    """Many games at once. Places and velocities are complex numbers, x + iy, with a row for each game.

    VMAS's robots are discs that a force pushes. So each of ours gets a motor board, which turns a commanded
    velocity into that force, and a heading, which only its camera and its commands depend on.
    """

    def __init__(self, scenario: World, games: int, seed: int, alone: bool = False) -> None:
        torch.set_num_threads(1)
        field, robots = scenario.field, 1 if alone else 2
        self._env = vmas.make_env(
            "football",
            games,
            seed=seed,
            n_blue_agents=robots,
            n_red_agents=0 if alone else robots,
            observe_teammates=False,
            observe_adversaries=False,
            dense_reward=False,
            pitch_length=field.length,
            pitch_width=field.width,
            goal_size=field.goal_width,
            goal_depth=_GOAL_DEPTH,
            agent_size=scenario.robot.radius,
            ball_size=scenario.ball.radius,
        )
        game = self._env.scenario
        self._ours, self._theirs, self._ball = game.blue_agents, game.red_agents, game.ball
        self.their_brain = game.red_controller
        _give_each_game_its_own_targets(self.their_brain)
        self._steps_a_frame = round(scenario.tick / STEP_S)
        self.headings, self._turns, self._wanted_turns = np.zeros((3, games, robots))
        self._wanted = np.zeros((games, robots), complex)

    @property
    def ours(self) -> Array:
        return np.stack([_complex(robot.state.pos) for robot in self._ours], 1)

    @property
    def theirs(self) -> Array:
        return np.stack([_complex(robot.state.pos) for robot in self._theirs], 1)

    @property
    def ball(self) -> Array:
        return _complex(self._ball.state.pos)

    @property
    def ball_velocity(self) -> Array:
        return _SPEED_UNIT * _complex(self._ball.state.vel)

    def kick_off(self, game: int) -> None:
        """VMAS puts the ball on the centre spot, and each robot anywhere in its own half."""
        self._env.reset_at(game)
        self.headings[game] = self._turns[game] = self._wanted_turns[game] = self._wanted[game] = 0

    def centre_robot(self) -> None:
        self._ours[0].set_pos(torch.zeros(2), None)

    def roll_ball(self, game: int, x: float, y: float, vx: float = 0.0, vy: float = 0.0) -> None:
        self._ball.set_pos(torch.tensor([x, y]), game)
        self._ball.set_vel(torch.tensor([vx, vy]) / _SPEED_UNIT, game)

    def command(self, game: int, number: int, motion: Motion) -> None:
        self._wanted[game, number] = complex(motion.forward, motion.left) / 1000
        self._wanted_turns[game, number] = min(max(motion.turn / 1000, -_TURN_RATE), _TURN_RATE)

    def play_frame(self) -> Array:
        """Return 1 for each game in which VMAS gave us a goal, -1 where it gave them one, and otherwise 0."""
        goals = np.zeros(len(self.headings), int)
        for _ in range(self._steps_a_frame):
            _, rewards, _, _ = self._env.step(self._throttles())
            goals = np.where(goals, goals, rewards[0].sign().numpy().astype(int))
            turns = self._wanted_turns + (self._turns - self._wanted_turns) * np.exp(-STEP_S / _TURN_LAG_S)
            self.headings += STEP_S * (self._turns + turns) / 2
            self._turns = turns
        return goals

    def _throttles(self) -> list[torch.Tensor]:
        wanted = self._wanted * np.exp(1j * self.headings)
        velocity = _SPEED_UNIT * np.stack([_complex(robot.state.vel) for robot in self._ours], 1)
        throttle = wanted / _FULL_THROTTLE_SPEED + (wanted - velocity) / _FULL_THROTTLE_ERROR
        along_axes = np.stack([throttle.real, throttle.imag], -1)
        along_axes /= np.maximum(np.abs(along_axes).max(-1, keepdims=True), 1.0)
        return list(torch.from_numpy(along_axes).float().unbind(1))


def _complex(pairs: torch.Tensor) -> Array:
    return np.asarray(pairs.numpy() @ np.array([1, 1j]))


def _give_each_game_its_own_targets(brain: Any) -> None:
    """In a batch, VMAS sends the robot that is off the ball to a place that it chose for the first game.

    That weakens its team. So we watch it rate its places, and give each game its own best one.
    """
    rate, choose, best = brain.get_pos_value, brain.check_better_positions, []

    def rate_and_keep(places: torch.Tensor, *arguments: Any, **named: Any) -> Any:
        ratings = rate(places, *arguments, **named)
        best.append((places, ratings))
        return ratings

    def choose_for_each_game(*arguments: Any, **named: Any) -> Any:
        choose(*arguments, **named)
        places, ratings = best.pop()
        return places[torch.arange(len(places)), ratings.argmax(1)]

    brain.get_pos_value, brain.check_better_positions = rate_and_keep, choose_for_each_game
