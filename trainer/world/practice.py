"""A drill for a network's learner: a decision at a time, with the inputs and the steering that the robot has."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from onboard.brain.network.inputs import INPUTS
from onboard.brain.network.outputs import OUTPUTS
from onboard.brain.setup import Setup
from trainer.compiler.jit import compiled, specialised
from trainer.compiler.records import LANES, Records, unpack
from trainer.scenarios.schema import Scenario
from trainer.world.batch import DrillBatch, Equipment, Phases
from trainer.world.layout import Memory
from trainer.world.outcomes import NOT_YET, OUTCOME, TEAM
from trainer.world.players import network
from trainer.world.rewards import RewardValues, final_reward, reward_values, shaping
from trainer.world.rules.drill import RUNNING

_OF_ROBOT = ("here", "x", "y", "cos", "sin", "held", "touched")
TRUE_STATE = (
    *("ball_x", "ball_y", "ball_vx", "ball_vy", "tick", "passed", "clean"),
    *(f"{robot}_{name}" for robot in ("own", "mate") for name in _OF_ROBOT),
)
"""No camera shows whether a pass has been made or how much time is left, and both decide what a state is worth."""

_INPUTS, _ROBOT = len(INPUTS), len(_OF_ROBOT)
_OWN = _INPUTS + TRUE_STATE.index("own_here")
_START, _LOOK, _ACT = Phases(kick_off=True, look=True), Phases(look=True), Phases(guard=True, move=True)


@compiled
def _observe(memory: Memory, out: NDArray[Any], first: int) -> None:
    pitch, ball = memory.pitch[0], memory.pitch[0].ball
    for role in range(TEAM):
        setup = unpack(Setup, memory.seats[role].setup)
        for i in range(pitch.counters.lanes):
            row = out[role, first + i]
            network.put_inputs(memory, role, i, setup, row)
            true = row[_INPUTS:]
            true[0], true[1], true[2], true[3] = ball.x[i], ball.y[i], ball.vx[i], ball.vy[i]
            true[4], true[5], true[6] = pitch.tick[i], pitch.drill.pass_tick[i] != NOT_YET, pitch.drill.clean[i]
            for other in range(TEAM):
                robot, true = memory.robots[role ^ other], row[_OWN + other * _ROBOT :]
                here = true[0] = robot.present[i]
                true[1], true[2], true[3], true[4] = robot.x[i] * here, robot.y[i] * here, robot.cos[i], robot.sin[i]
                true[5], true[6] = robot.held[i], robot.drill.first_touch[i] != NOT_YET


@compiled
def _note_ended(memory: Memory, ended: Records, outcomes: Records, first: int) -> None:
    pitch = memory.pitch[0]
    for number in range(len(ended)):
        for i in range(pitch.counters.lanes):
            if pitch.episode[i] == ended[number].episode:
                outcomes[first + i] = ended[number]


@compiled
def _reward(
    memory: Memory, values: RewardValues, hold: int, outcomes: Records, rewards: NDArray[Any], first: int
) -> None:
    pitch = memory.pitch[0]
    for i in range(pitch.counters.lanes):
        outcome = outcomes[first + i]
        if pitch.active[i]:
            outcome.ending, outcome.ticks = RUNNING, pitch.tick[i]
            outcome.pass_tick, outcome.alone = pitch.drill.pass_tick[i], pitch.drill.alone[i]
            for role in range(TEAM):
                outcome.first_touch[role] = memory.robots[role].drill.first_touch[i]
        for role in range(TEAM):
            earned = shaping(values, outcome, role, pitch.tick[i] - hold, outcome.ticks) + final_reward(
                values, outcome, role
            )
            rewards[role, first + i] = earned if memory.robots[role].present[i] else 0


class Practice:
    """Arrays run by role and then by world, and every step writes over them.

    An episode that ends waits for the end of the step, so each one starts with a decision, as on the robot.
    """

    def __init__(self, scenario: Scenario, worlds: int, hold_ticks: int, auto_kick: float, seed: int) -> None:
        self._hold, self._auto_kick, self._values = hold_ticks, float(auto_kick), reward_values(scenario.rewards)
        self.observations = np.zeros((TEAM, worlds, len(INPUTS) + len(TRUE_STATE)), np.float32)
        """INPUTS and then TRUE_STATE."""
        self.rewards, self.outcomes = np.zeros((TEAM, worlds), np.float32), np.zeros(worlds, OUTCOME)
        equipment = Equipment(scenario.setups, scenario.limits)
        self._batches = {
            first: DrillBatch(scenario, seed, equipment=equipment, training=True) for first in range(0, worlds, LANES)
        }
        self._chosen, memory = np.zeros((TEAM, LANES, len(OUTPUTS))), self._batches[0]._memory
        self._steer = specialised(network.steer, memory, 0, self._chosen, 0.0)
        self._observe = specialised(_observe, memory, self.observations, 0)
        self._note_ended = specialised(_note_ended, memory, self.outcomes, self.outcomes, 0)
        self._reward = specialised(_reward, memory, self._values, 0, self.outcomes, self.rewards, 0)
        for first, batch in self._batches.items():
            batch.schedule(first << 32, lanes=worlds - first)
            batch.tick(_START)
            self._observe(batch._memory, self.observations, first)

    def step(self, outputs: NDArray[Any]) -> None:
        """Hold `outputs`, which is by role, world and OUTPUTS, until the next decision."""
        for first, batch in self._batches.items():
            memory = batch._memory
            self._chosen[:, : batch.lanes] = outputs[:, first : first + LANES]
            for tick in range(self._hold):
                if tick:
                    batch.tick(_LOOK)
                self._steer(memory, 0, self._chosen, self._auto_kick)
                if len(ended := batch.tick(_ACT)):
                    self._note_ended(memory, ended, self.outcomes, first)
            self._reward(memory, self._values, self._hold, self.outcomes, self.rewards, first)
            batch.tick(_START)
            self._observe(memory, self.observations, first)
