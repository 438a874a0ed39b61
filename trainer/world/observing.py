"""Moving observations, motions and rewards between a batch's lanes and arrays by robot and world."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.signals import NO_LINE, UNSEEN
from trainer.compiler.jit import Record, compiled, f32, inlined
from trainer.compiler.maths import ONE, ZERO, clamp, cos_sin
from trainer.compiler.records import Records
from trainer.world.batch import Batch, DrillBatch
from trainer.world.constants import NO_BELIEF
from trainer.world.outcomes import NOT_YET, TEAM, Ending
from trainer.world.players.drill import steer_by
from trainer.world.rewards import Pay, final_reward, shaping
from trainer.world.rules.drill import RUNNING, TIMEOUT

_THINGS = {"ball": "range", "goal": "range", "mate": "range", "opening": "width", "own_goal": "range"}
OBSERVATIONS = (
    *(f"{thing}_{part}" for thing, size in _THINGS.items() for part in ("seen", "cos", "sin", size)),
    *("line_seen", "line_cos", "line_sin", "held", "mate_gone"),
)
MOTIONS = ("forward", "left", "turn", "kick", "auto_kick", "dribble")
_THOUSANDTH = f32(0.001)
_OF_PITCH, _OF_ROBOT = 7, 7
PRIVILEGED = _OF_PITCH + TEAM * _OF_ROBOT
"""How many numbers of the true state a value network is shown."""


@inlined
def _put_bearing(row: NDArray[Any], at: int, seen: bool, bearing: int) -> None:
    cos, sin = cos_sin(f32(bearing) * _THOUSANDTH)
    row[at], row[at + 1], row[at + 2] = (ONE, clamp(cos, ONE), clamp(sin, ONE)) if seen else (ZERO, ZERO, ZERO)


@inlined
def _put_thing(row: NDArray[Any], at: int, thing: Record, i: int, most: float) -> None:
    _put_bearing(row, at, thing.range[i] != UNSEEN, thing.bearing[i])
    row[at + 3] = min(f32(thing.range[i]) * _THOUSANDTH, most)


@compiled
def _observe(
    robots: Records,
    first: int,
    lanes: int,
    farthest: float,
    gone_ms: int,
    feels: bool,
    out: NDArray[Any],
    states: NDArray[Any],
) -> None:
    for number in range(TEAM):
        robot, table, line = robots[number], robots[number].table, robots[number].belief.line
        for i in range(lanes):
            row = out[number, first + i]
            _put_thing(row, 0, table.ball, i, farthest)
            _put_thing(row, 4, table.goal, i, farthest)
            _put_thing(row, 8, table.mate, i, farthest)
            _put_thing(row, 12, table.opening, i, f32(3.14))
            _put_thing(row, 16, table.own_goal, i, farthest)
            _put_bearing(row, 20, feels & (line[i] != NO_LINE), line[i])
            row[23], row[24] = robot.held[i] != 0, table.mate.unseen_ms[i] >= gone_ms
            states[number, first + i] = table.state[i]
            if not robot.present[i]:
                row[:], states[number, first + i] = ZERO, 0


@compiled
def _command(robots: Records, first: int, lanes: int, motions: NDArray[Any]) -> None:
    """`motions` is by robot, world and MOTIONS, in a Motion's units."""
    for number in range(TEAM):
        motion = robots[number].motion
        for i in range(lanes):
            row = motions[number, first + i]
            motion.forward[i], motion.left[i], motion.turn[i] = row[0], row[1], row[2]
            motion.kick[i], motion.auto_kick[i], motion.dribble[i] = row[3], row[4], row[5]


@compiled
def _settle(
    pitches: Records,
    robots: Records,
    first: int,
    pay: Pay,
    outcomes: Records,
    rewards: NDArray[Any],
    waiting: NDArray[Any],
    restart_at_once: bool,
) -> None:
    """After a move, note and pay what happened in the worlds that were in play, and mark those to restart."""
    pitch = pitches[0]
    for i in range(pitch.counters.lanes):
        world = first + i
        outcome = outcomes[world]
        if outcome.ending == RUNNING and not waiting[world]:
            outcome.episode, outcome.ending, outcome.ticks = pitch.episode[i], pitch.ending[i], pitch.tick[i]
            outcome.pass_tick, outcome.alone = pitch.drill.pass_tick[i], pitch.drill.alone[i]
            for role in range(TEAM):
                outcome.first_touch[role] = robots[role].drill.first_touch[i]
                if robots[role].present[i]:
                    earned = shaping(pay, outcome, role, outcome.ticks - 1, outcome.ticks)
                    rewards[role, world] += earned + final_reward(pay, outcome, role)
        # The next kick-off restarts a lane that has any ending.
        restarts = waiting[world] or (restart_at_once and outcome.ending != RUNNING)
        pitch.ending[i] = TIMEOUT if restarts else RUNNING


@compiled
def _tell(pitches: Records, robots: Records, first: int, out: NDArray[Any]) -> None:
    pitch, ball = pitches[0], pitches[0].ball
    for i in range(pitch.counters.lanes):
        for role in range(TEAM):
            row = out[role, first + i, -PRIVILEGED:]
            row[0], row[1], row[2], row[3] = ball.x[i], ball.y[i], ball.vx[i], ball.vy[i]
            row[4], row[5], row[6] = pitch.tick[i], pitch.drill.pass_tick[i] != NOT_YET, pitch.drill.clean[i]
            for number in range(TEAM):
                robot, part = robots[number], row[_OF_PITCH + number * _OF_ROBOT :]
                here = robot.present[i]
                part[0], part[1], part[2], part[3] = robot.x[i] * here, robot.y[i] * here, robot.cos[i], robot.sin[i]
                part[4], part[5], part[6] = robot.turn[i], robot.drill.first_touch[i] != NOT_YET, here


@compiled
def _try_each(
    robots: Records,
    first: int,
    lanes: int,
    moves: NDArray[Any],
    gain: int,
    scales: tuple[float, float],
    out: NDArray[Any],
) -> None:
    """This overwrites each robot's action and motion, which the next step sets afresh."""
    for number in range(TEAM):
        robot = robots[number]
        robot.table.action[:] = 0
        for action in range(len(moves)):
            steer_by(robot, moves[action : action + 1], gain, lanes)
            for i in range(lanes):
                drive, motion = out[number, first + i, action], robot.motion
                drive[0], drive[1] = motion.forward[i] * scales[0], motion.left[i] * scales[0]
                drive[2] = motion.turn[i] * scales[1]


def live_memory(batch: Batch) -> tuple[Records, ...]:
    """All that a batch's worlds remember. Copied into a batch that was made alike, it plays on in the same way."""
    return batch._memory


class Window:
    """One batch's part of arrays that run by robot and world. `first` is the world of its first lane."""

    def __init__(self, batch: DrillBatch, first: int) -> None:
        self.batch, self._first, self._memory = batch, first, batch._memory
        self._feels = bool(self._memory.seats[0]["belief"] != NO_BELIEF)

    def observe(self, observations: NDArray[Any], states: NDArray[Any]) -> None:
        farthest, gone_ms = self.batch.scenario.camera.calibrated_range, self.batch._players.rules.gone_ms
        _observe(
            self._memory.robots, self._first, self.batch.lanes, farthest, gone_ms, self._feels, observations, states
        )

    def tell_truth(self, out: NDArray[Any]) -> None:
        """Fill the last PRIVILEGED columns."""
        _tell(self._memory.pitch, self._memory.robots, self._first, out)

    def try_each_action(self, out: NDArray[Any]) -> None:
        """How each action would drive each robot now: forward, left and turn, as shares of its best."""
        robot, tables = self.batch.scenario.robot, self.batch._players
        scales = f32(0.001 / robot.speed), f32(0.001 / robot.turn_rate)
        _try_each(self._memory.robots, self._first, self.batch.lanes, tables.moves, tables.face_gain, scales, out)

    def of_robots(self, *path: str) -> NDArray[Any]:
        """A copy of one of the team's quantities, by robot and lane."""
        values = self._memory.robots
        for name in path:
            values = values[name]
        return np.array(values[:TEAM, : self.batch.lanes])

    def act(self, actions: NDArray[Any]) -> None:
        lanes = self.batch.lanes
        self._memory.robots["table"]["action"][:TEAM, :lanes] = actions[:, self._first : self._first + lanes]

    def command(self, motions: NDArray[Any]) -> None:
        _command(self._memory.robots, self._first, self.batch.lanes, motions)

    def settle(self, pay: Pay, outcomes: Records, rewards: NDArray[Any], waiting: NDArray[Any], at_once: bool) -> None:
        _settle(self._memory.pitch, self._memory.robots, self._first, pay, outcomes, rewards, waiting, at_once)

    def end_all(self) -> None:
        self._memory.pitch["ending"] = Ending.TIMEOUT
