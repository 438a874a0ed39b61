"""Moving observations, choices and goals between a batch of matches and arrays by robot and world."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match import features, steering
from onboard.brain.match.steering import CHOICES
from onboard.brain.setup import Setup
from trainer.compiler.jit import compiled, share
from trainer.compiler.records import LANES, Records, assign, lane, local, unpack
from trainer.world.batch import MatchBatch
from trainer.world.choosers import new_trail
from trainer.world.observing import MOTIONS
from trainer.world.outcomes import Ending

for _module in (features, steering):
    share(_module)

ROBOTS = ("home_0", "home_1", "away_0", "away_1")
EVENTS = ("goals", "own_goals", "sent_off", "passes", "kicks", "multiple_defence")
_OF_BALL, _OF_ROBOT = ("x", "y", "vx", "vy"), ("present", "x", "y", "cos", "sin", "vx", "vy", "turn", "held")
TRUE_STATE = (
    *(f"ball_{name}" for name in _OF_BALL),
    *(f"{robot}_{name}" for robot in ROBOTS for name in _OF_ROBOT),
    *("clock_s", "half"),
)


@compiled
def _describe(robots: Records, seats: Records, described: Records, count: int, lanes: int) -> None:
    for number in range(count):
        robot, setup = robots[number], unpack(Setup, seats[number].setup)
        for i in range(lanes):
            features.describe(lane(described[number], i), local(lane(robot.belief, i)), setup)
        for i in range(lanes):
            robot.choice.mirror[i] = features.mirror_of(lane(robot.belief, i))


@compiled
def _steer(robots: Records, seats: Records, count: int, lanes: int) -> None:
    for number in range(count):
        robot, setup = robots[number], unpack(Setup, seats[number].setup)
        for i in range(lanes):
            motion = steering.steer(local(lane(robot.choice, i)), local(lane(robot.belief, i)), setup)
            assign(lane(robot.motion, i), motion)


class MatchWindow:
    """One batch's part of arrays that run by robot and world. The first `robots` are played from outside."""

    def __init__(self, batch: MatchBatch, first: int, robots: int) -> None:
        self.batch, self.worlds = batch, slice(first, first + batch.lanes)
        self._memory, self._trail, self._count = batch._memory, new_trail(1, 1), robots
        self._robots, self._pitch, self._lanes = self._memory.robots[:robots], self._memory.pitch[0], batch.lanes
        self._counts = [[self._pitch["match"][team][name] for team in ("home", "away")] for name in EVENTS]

    def observe(self, out: NDArray[Any]) -> None:
        _describe(self._memory.robots, self._memory.seats, self._trail.features[0], self._count, self._lanes)
        values = self._trail.values[0, : self._count] * (self._robots["present"][:, None] != 0)
        out[:, self.worlds] = values[..., : self._lanes].swapaxes(1, 2)

    def act(self, actions: NDArray[Any]) -> None:
        """Steer by an index into the product of CHOICES."""
        options = np.unravel_index(actions[:, self.worlds], tuple(map(len, CHOICES)))
        for name, option in zip(("move", "face", "handling"), options, strict=True):
            self._robots["choice"][name][:, : self._lanes] = option
        _steer(self._memory.robots, self._memory.seats, self._count, self._lanes)

    def command(self, motions: NDArray[Any]) -> None:
        """Left and right are those of the field as it was last observed, which may have been mirrored."""
        mirror = self._robots["choice"]["mirror"][:, : self._lanes]
        for column, name in enumerate(MOTIONS):
            values = motions[:, self.worlds, column]
            self._robots["motion"][name][:, : self._lanes] = values * mirror if name in ("left", "turn") else values

    def counts(self) -> NDArray[Any]:
        """The match so far, by EVENTS, team and lane."""
        return np.array(self._counts)[..., : self._lanes]

    def true_state(self) -> NDArray[np.float32]:
        """By lane and TRUE_STATE."""
        robots, ball = self._memory.robots, self._pitch["ball"]
        of_robots = np.stack([robots[name] for name in _OF_ROBOT], axis=1) * robots["present"][:, None]
        clock = self._pitch["match"]["clock"] * self.batch.scenario.tick, self._pitch["match"]["half"]
        rows = [*(ball[name] for name in _OF_BALL), *of_robots.reshape(-1, LANES), *clock]
        return np.array(rows, np.float32).T[: self._lanes]

    def episodes(self) -> NDArray[Any]:
        return np.asarray(self._pitch["episode"][: self._lanes])

    def end_all(self) -> None:
        self.restart(True)

    def restart(self, lanes: NDArray[np.bool_] | bool) -> None:
        """Have the next kick-off restart these lanes, and no others."""
        self._pitch["ending"][: self._lanes] = np.where(lanes, Ending.TIMEOUT, Ending.RUNNING)
