"""Robots that other people's networks play in a match: in the environment, and as an `Agent` in any command."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match import features
from onboard.brain.match.features import FEATURES, Features
from onboard.brain.match.skills import USUAL_SKILLS
from onboard.brain.setup import Setup
from onboard.players import agent, view
from onboard.players.agent import PARTS, Agent, drive_of
from onboard.players.strategy import RunningStrategy, failure
from trainer.compiler.jit import Record, compiled, inlined, kernel, share, specialised
from trainer.compiler.maths import ZERO
from trainer.compiler.records import LANES, Records, allocate, assign, lane, lanes_of, local, unpack
from trainer.compiler.vectors import transpose
from trainer.world.choosers import decision_ticks
from trainer.world.layout import Memory
from trainer.world.outcomes import TEAM
from trainer.world.players import brain as brain  # It shares the belief's functions with the compiler.
from trainer.world.players.match import steer_lanes

share(view)
inlined(agent.drive_of)

_WIDTH = len(FEATURES)
_PADDED = -(-_WIDTH // 8) * 8
_MOTION = -1
"""As a choice's move: a continuous action is in force. A kick-off forgets it, as it does any choice."""


class Scratch(NamedTuple):
    features: Records
    values: NDArray[np.float32]
    """The same memory as `features` by feature and lane, then room for it by lane and feature."""


def new_scratch() -> Scratch:
    values = allocate(np.dtype(np.float32), 2, _PADDED * LANES)
    return Scratch(values[0, : _WIDTH * LANES].view(lanes_of(Features)), values)


@kernel
def observe(robot: Record, seat: Record, scratch: Scratch, out: NDArray[Any]) -> None:
    """`out` is by lane and feature."""
    setup, described, by_lane = unpack(Setup, seat.setup), scratch.features[0], scratch.values[1]
    for i in range(len(out)):
        features.describe(lane(described, i), local(lane(robot.belief, i)), setup)
    for i in range(len(out)):
        robot.choice.mirror[i] = features.mirror_of(lane(robot.belief, i))
    transpose(scratch.values[0], by_lane, _PADDED, LANES)
    for i in range(len(out)):
        row, values = out[i], by_lane[i * _PADDED :]
        for feature in range(_WIDTH):
            row[feature] = values[feature]
        if not robot.present[i]:
            row[:] = ZERO


@kernel
def choose(robot: Record, actions: NDArray[Any], continuous: bool) -> None:
    """`actions` is by lane. A row holds an option for each of CHOICES, or the numbers of PARTS."""
    choice = robot.choice
    for i in range(len(actions)):
        if continuous:
            choice.move[i] = _MOTION
        else:
            choice.move[i], choice.face[i], choice.handling[i] = actions[i, 0], actions[i, 1], actions[i, 2]


@kernel
def steer(robot: Record, seat: Record, actions: NDArray[Any], continuous: bool) -> None:
    setup = unpack(Setup, seat.setup)
    steer_lanes(robot, seat, USUAL_SKILLS, 0 if continuous else len(actions))
    for i in range(len(actions) if continuous else 0):
        on = 1.0 if robot.choice.move[i] == _MOTION else 0.0
        parts = on * actions[i, 0], on * actions[i, 1], on * actions[i, 2], on * actions[i, 3], on * actions[i, 4]
        drive = drive_of(parts, robot.choice.mirror[i], setup)
        assign(lane(robot.motion, i), view.motion_of(drive, local(lane(robot.belief, i)), setup))


@compiled
def _observe_team(memory: Memory, first: int, scratch: Scratch, out: NDArray[Any]) -> None:
    lanes = memory.pitch[0].counters.lanes
    for role in range(TEAM):
        observe(memory.robots[first + role], memory.seats[first + role], scratch, out[role][:lanes])


@compiled
def _drive_team(memory: Memory, first: int, actions: NDArray[Any], continuous: bool, fresh: bool) -> None:
    lanes = memory.pitch[0].counters.lanes
    for role in range(TEAM):
        robot, own = memory.robots[first + role], actions[role][:lanes]
        if fresh:
            choose(robot, own, continuous)
        steer(robot, memory.seats[first + role], own, continuous)


class AgentDriver:
    """Observing and steering are the environment's own compiled code. Only `act` runs in Python."""

    def __init__(self, memory: Memory, first: int, kind: type[Agent], setups: Sequence[Setup], fps: float) -> None:
        self._memory, self._first, self._kind, self._setups = memory, first, kind, setups
        self._period, self._scratch = decision_ticks(kind.decision_s, fps), new_scratch()
        self._agents: list[list[Any]] = [[None] * LANES for _ in setups]
        self._restarts, self._actions = np.full((TEAM, LANES), -1), np.zeros((TEAM, LANES, len(PARTS)), np.float32)
        self.notes = self._agents, self._restarts, self._actions
        self._drive = specialised(_drive_team, memory, first, self._actions, True, True)

    def __call__(self) -> None:
        fresh = not self._memory.pitch[0]["counters"]["frame"] % self._period
        if fresh:
            try:
                self._decide()
            except (Exception, SystemExit) as error:  # The team's code may raise anything.
                raise failure(error, RunningStrategy(self._kind, self._setups[0]).file) from None
        self._drive(self._memory, self._first, self._actions, self._kind.continuous, fresh)

    def _decide(self) -> None:
        observations = np.empty((TEAM, LANES, _WIDTH), np.float32)
        _observe_team(self._memory, self._first, self._scratch, observations)
        for role, (agents, setup) in enumerate(zip(self._agents, self._setups, strict=True)):
            robot = self._memory.robots[self._first + role]
            for i in np.flatnonzero(robot["present"] & self._memory.pitch[0]["active"]).tolist():
                if self._restarts[role, i] != robot["restarts"][i]:
                    self._restarts[role, i], agents[i] = robot["restarts"][i], self._kind(setup)
                action = agents[i].checked_action(observations[role, i])
                self._actions[role, i, : len(action)] = action
