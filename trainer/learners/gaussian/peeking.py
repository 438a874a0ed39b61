"""What learning reads from the worlds besides their observations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.rules import face_gain
from trainer.environment.batched import Worlds
from trainer.learners.gaussian.worlds import Floats
from trainer.world.constants import packed_moves
from trainer.world.jit import compiled, f32, i32
from trainer.world.kernels import minds
from trainer.world.layout import LANES, NOT_YET, TEAM, Records

_OF_PITCH, _OF_ROBOT = 7, 7
SECRETS = _OF_PITCH + TEAM * _OF_ROBOT


def with_secrets(worlds: Worlds) -> Floats:
    """Return the observations, followed by the true state for the value network.

    No camera shows whether a pass has been made or how much time is left, and both decide what a state is worth.
    """
    seen = worlds.observations
    both = np.empty((TEAM, worlds.worlds, seen.shape[-1] + SECRETS), np.float32)
    both[..., :-SECRETS] = seen
    for number, batch in enumerate(worlds.batches):
        _tell(np.frombuffer(batch.pitch, batch.pitch.dtype), batch.robots, number * LANES, both)
    return both


@compiled
def _tell(pitches: Records, robots: Records, first: int, out: NDArray[Any]) -> None:
    pitch = pitches[0]
    for i in range(pitch.counters.lanes):
        for role in range(TEAM):
            row = out[role, first + i, -SECRETS:]
            row[0], row[1], row[2], row[3] = pitch.x[i], pitch.y[i], pitch.vx[i], pitch.vy[i]
            row[4], row[5], row[6] = pitch.tick[i], pitch.pass_tick[i] != NOT_YET, pitch.clean[i]
            for number in range(TEAM):
                robot, part = robots[number], row[_OF_PITCH + number * _OF_ROBOT :]
                here = robot.present[i]
                part[0], part[1], part[2], part[3] = robot.x[i] * here, robot.y[i] * here, robot.cos[i], robot.sin[i]
                part[4], part[5], part[6] = robot.turn[i], robot.first_touch[i] != NOT_YET, here


def of_robots(worlds: Worlds, field: str) -> NDArray[Any]:
    """Return one field of the team's records, by robot and world."""
    return np.concatenate([batch.robots[field][:TEAM, : batch.lanes] for batch in worlds.batches], axis=1)


class Effects:
    """How each of the table's actions would drive a robot now. One that faces a thing depends on the view."""

    def __init__(self, worlds: Worlds) -> None:
        brain, robot = worlds.scenario.brain, worlds.scenario.robot
        self._worlds, self._gain = worlds, i32(face_gain(brain))
        self._moves = packed_moves(brain)
        self._scales = f32(0.001 / robot.speed), f32(0.001 / robot.turn_rate)

    def __call__(self) -> Floats:
        """Return forward, left and turn as fractions of the best, by robot, world and action."""
        drives = np.empty((TEAM, self._worlds.worlds, len(self._moves), 3), np.float32)
        for number, batch in enumerate(self._worlds.batches):
            _try_each(batch.robots, number * LANES, batch.lanes, self._moves, self._gain, self._scales, drives)
        return drives


@compiled
def _try_each(
    robots: Records, first: int, lanes: int, moves: NDArray[Any], gain: int, scales: tuple[float, float], out: Floats
) -> None:
    """This overwrites each robot's action and motion, which the next step sets afresh."""
    for number in range(TEAM):
        robot = robots[number]
        robot.action[:] = 0
        for action in range(len(moves)):
            minds.steer(robot, moves[action : action + 1], gain, lanes)
            for i in range(lanes):
                drive, motion = out[number, first + i, action], robot.motion
                drive[0], drive[1] = motion.forward[i] * scales[0], motion.left[i] * scales[0]
                drive[2] = motion.turn[i] * scales[1]
