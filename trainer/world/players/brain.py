"""The belief, the guard and the sending of orders, for every kind of player."""

from collections.abc import Callable
from typing import Any

from onboard.brain import belief, geometry, guard, wheels
from onboard.brain.belief import ball, motion, others, pose
from onboard.brain.belief.state import Belief
from onboard.brain.drill.memory import Memory as TableMemory
from onboard.brain.guard import GuardRules
from onboard.brain.match.options import Choice
from onboard.brain.setup import Setup
from onboard.brain.signals import Motion, Senses
from trainer.compiler.jit import Record, f32, inlined, kernel, named, share
from trainer.compiler.records import NARROW, WIDE, assign, lane, local, packed, unpack
from trainer.world.constants import POSE_BELIEF, WHOLE_BELIEF

for _module in (geometry, guard, wheels, ball, motion, others, pose):
    share(_module)

_THOUSANDTH = f32(0.001)
_NO_SENSES, _NO_MOTION, _NO_MEMORY = (packed(blank, NARROW) for blank in (Senses(), Motion(), TableMemory()))
_NO_BELIEF, _NO_CHOICE = packed(Belief(), WIDE), packed(Choice(), WIDE)

Stages = Callable[[Record, Setup, int], None]


@kernel
def _no_stage(robot: Record, setup: Setup, lanes: int) -> None:
    pass


def _over_lanes(*stages: Callable[[Any, Any, Setup], None]) -> Stages:
    """Compile stages of the belief, each in a loop of its own: a short loop keeps its numbers in registers."""
    if not stages:
        return _no_stage
    earlier, stage = _over_lanes(*stages[:-1]), stages[-1]

    def run(robot: Record, setup: Setup, lanes: int) -> None:
        earlier(robot, setup, lanes)
        for i in range(lanes):
            own = local(lane(robot.belief, i))
            stage(own, local(lane(robot.senses, i)), setup)
            assign(lane(robot.belief, i), own)

    return kernel(named(run, stage.__name__))


_follow_self, _follow_band = _over_lanes(*belief.FOLLOW_SELF), _over_lanes(*belief.FOLLOW_BAND)
follow_play = _over_lanes(*belief.FOLLOW_PLAY)


@kernel
def _relocate(robot: Record, i: int, setup: Setup) -> None:
    pose.relocate(lane(robot.belief, i), lane(robot.senses, i), setup)


@kernel
def believe(pitch: Record, robot: Record, seat: Record) -> None:
    lanes, setup = pitch.counters.lanes, unpack(Setup, seat.setup)
    if seat.belief >= POSE_BELIEF:
        for i in range(lanes):
            robot.belief.dt[i] = pitch.elapsed_ms[i] * 0.001
        _follow_self(robot, setup, lanes)
        for i in range(lanes):
            pitch.queue[i] = pose.is_lost(lane(robot.belief.pose, i)) & (robot.present[i] != 0)
        for i in range(lanes):
            if pitch.queue[i]:
                _relocate(robot, i, setup)
        _follow_band(robot, setup, lanes)
    if seat.belief == WHOLE_BELIEF:
        follow_play(robot, setup, lanes)


@kernel
def apply_guard(robot: Record, seat: Record, lanes: int) -> None:
    rules, setup = unpack(GuardRules, seat.guard), unpack(Setup, seat.setup)
    # As a constant, the last setting lets the compiler drop the half of the guard that it turns off.
    if rules.look_ahead:
        _guard_lanes(robot, GuardRules(*rules[:-1], True), setup, lanes)
    else:
        _guard_lanes(robot, GuardRules(*rules[:-1], False), setup, lanes)


@inlined
def _guard_lanes(robot: Record, rules: GuardRules, setup: Setup, lanes: int) -> None:
    for i in range(lanes):
        asked = lane(robot.motion, i)
        assign(asked, guard.guard(rules, unpack(Motion, asked), local(lane(robot.belief, i)), setup))


@kernel
def send(robot: Record, order: Record, seat: Record, lanes: int) -> None:
    setup = unpack(Setup, seat.setup)
    for i in range(lanes):
        sent = robot.motion
        order.forward[i], order.left[i] = f32(sent.forward[i]) * _THOUSANDTH, f32(sent.left[i]) * _THOUSANDTH
        order.turn[i], order.dribble[i] = f32(sent.turn[i]) * _THOUSANDTH, f32(sent.dribble[i])
        order.kick[i], order.auto_kick[i] = f32(sent.kick[i]) * _THOUSANDTH, f32(sent.auto_kick[i]) * _THOUSANDTH
    for i in range(lanes if seat.belief >= POSE_BELIEF else 0):
        motion.note_command(lane(robot.belief, i), lane(robot.motion, i), setup)


@kernel
def restart(robot: Record, orders: Any, believes: bool, i: int) -> None:
    """Forget the game, as a robot does whenever play begins."""
    robot.restarts[i] += 1
    assign(lane(robot.senses, i), _NO_SENSES[0])
    assign(lane(robot.table, i), _NO_MEMORY[0])
    if believes:
        learned = robot.belief.extra_delay[i], robot.belief.extra_speed[i]
        assign(lane(robot.belief, i), _NO_BELIEF[0])
        robot.belief.extra_delay[i], robot.belief.extra_speed[i] = learned
        assign(lane(robot.choice, i), _NO_CHOICE[0])
    for slot in range(len(orders)):
        assign(lane(orders[slot], i), _NO_MOTION[0])
