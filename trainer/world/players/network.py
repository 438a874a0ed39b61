"""A drill's networks as players. The robot's own NumPy code runs the layers, for all lanes at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.network import inputs, outputs
from onboard.brain.network.inputs import INPUTS
from onboard.brain.network.outputs import OUTPUTS, Outputs
from onboard.brain.network.player import Network
from onboard.brain.network.settings import NetworkBrain
from onboard.brain.setup import Setup
from trainer.compiler.jit import compiled, inlined, share, specialised
from trainer.compiler.records import LANES, assign, lane, unpack
from trainer.world.layout import Memory
from trainer.world.outcomes import TEAM
from trainer.world.players import brain as brain  # It shares the belief's functions with the compiler.

for _module in (inputs, outputs):
    share(_module)


@inlined
def put_inputs(memory: Memory, number: int, i: int, setup: Setup, row: NDArray[Any]) -> None:
    for column, value in enumerate(inputs.inputs_of(lane(memory.robots[number].belief, i), setup)):
        row[column] = value


@compiled
def steer(memory: Memory, first: int, chosen: NDArray[Any], auto_kick: float) -> None:
    """`chosen` is by role, lane and OUTPUTS."""
    for role in range(TEAM):
        robot, setup = memory.robots[first + role], unpack(Setup, memory.seats[first + role].setup)
        for i in range(memory.pitch[0].counters.lanes):
            own = chosen[role, i]
            asked = Outputs(own[0], own[1], own[2], own[3], own[4])
            assign(lane(robot.motion, i), outputs.motion_of(asked, lane(robot.belief, i), setup, auto_kick))


@compiled
def _find_due(
    memory: Memory, number: int, period_ms: int, timers: NDArray[Any], due: NDArray[Any], rows: NDArray[Any]
) -> int:
    """List the lanes in which this robot decides now, with their inputs, and return how many there are."""
    pitch, robot, setup, count = memory.pitch[0], memory.robots[number], unpack(Setup, memory.seats[number].setup), 0
    waited_ms, restarts = timers[0], timers[1]
    for i in range(pitch.counters.lanes):
        waited_ms[i] = (waited_ms[i] if restarts[i] == robot.restarts[i] else period_ms) + pitch.elapsed_ms[i]
        restarts[i] = robot.restarts[i]
        if robot.present[i] and pitch.active[i] and outputs.is_due(waited_ms[i], pitch.elapsed_ms[i], period_ms):
            put_inputs(memory, number, i, setup, rows[count])
            waited_ms[i], due[count] = 0, i
            count += 1
    return count


class NetworkDriver:
    def __init__(self, memory: Memory, first: int, settings: NetworkBrain, weights: Sequence[NDArray[Any]]) -> None:
        self._memory, self._first, self._auto_kick = memory, first, float(settings.auto_kick)
        self._networks = [Network(settings, own) for own in weights]
        self._period_ms, self._timers = round(settings.decision_s * 1000), np.full((TEAM, 2, LANES), -1)
        self._due, self._inputs = np.zeros(LANES, np.intp), np.zeros((LANES, len(INPUTS)), np.float32)
        self._chosen = np.zeros((TEAM, LANES, len(OUTPUTS)))
        self._find_due = specialised(_find_due, memory, 0, 0, self._timers[0], self._due, self._inputs)
        self._steer = specialised(steer, memory, 0, self._chosen, 0.0)

    def __call__(self) -> None:
        memory, due, rows = self._memory, self._due, self._inputs
        for role, network in enumerate(self._networks):
            if count := self._find_due(memory, self._first + role, self._period_ms, self._timers[role], due, rows):
                self._chosen[role, due[:count]] = network(rows[:count])
        self._steer(memory, self._first, self._chosen, self._auto_kick)
