"""Moving observations, motions and rewards between a batch's lanes and arrays by robot and world."""

from typing import Any

from numpy.typing import NDArray

from onboard.brain.signals import NO_LINE, UNSEEN
from trainer.world.jit import Record, compiled, f32, inlined
from trainer.world.kernels.maths import ONE, ZERO, clamp, cos_sin
from trainer.world.layout import TEAM, Records
from trainer.world.referee import RUNNING, TIMEOUT
from trainer.world.rewards import Pay, final_reward, shaping

_THINGS = {"ball": "range", "goal": "range", "mate": "range", "opening": "width", "own_goal": "range"}
OBSERVATIONS = (
    *(f"{thing}_{part}" for thing, size in _THINGS.items() for part in ("seen", "cos", "sin", size)),
    *("line_seen", "line_cos", "line_sin", "held", "mate_gone"),
)
MOTIONS = ("forward", "left", "turn", "kick", "auto_kick", "dribble")
_THOUSANDTH = f32(0.001)


@inlined
def _put_bearing(row: NDArray[Any], at: int, seen: bool, bearing: int) -> None:
    cos, sin = cos_sin(f32(bearing) * _THOUSANDTH)
    row[at], row[at + 1], row[at + 2] = (ONE, clamp(cos, ONE), clamp(sin, ONE)) if seen else (ZERO, ZERO, ZERO)


@inlined
def _put_thing(row: NDArray[Any], at: int, thing: Record, i: int, most: float) -> None:
    _put_bearing(row, at, thing.range[i] != UNSEEN, thing.bearing[i])
    row[at + 3] = min(f32(thing.range[i]) * _THOUSANDTH, most)


@compiled
def observe(
    robots: Records, first: int, lanes: int, farthest: float, gone_ms: int, out: NDArray[Any], states: NDArray[Any]
) -> None:
    for number in range(TEAM):
        robot = robots[number]
        for i in range(lanes):
            row = out[number, first + i]
            _put_thing(row, 0, robot.ball, i, farthest)
            _put_thing(row, 4, robot.goal, i, farthest)
            _put_thing(row, 8, robot.mate, i, farthest)
            _put_thing(row, 12, robot.opening, i, f32(3.14))
            _put_thing(row, 16, robot.own_goal, i, farthest)
            _put_bearing(row, 20, robot.line[i] != NO_LINE, robot.line[i])
            row[23], row[24] = robot.held[i] != 0, robot.mate.unseen_ms[i] >= gone_ms
            states[number, first + i] = robot.state[i]
            if not robot.present[i]:
                row[:], states[number, first + i] = ZERO, 0


@compiled
def command(robots: Records, first: int, lanes: int, motions: NDArray[Any]) -> None:
    """`motions` is by robot, world and MOTIONS, in a Motion's units."""
    for number in range(TEAM):
        motion = robots[number].motion
        for i in range(lanes):
            row = motions[number, first + i]
            motion.forward[i], motion.left[i], motion.turn[i] = row[0], row[1], row[2]
            motion.kick[i], motion.auto_kick[i], motion.dribble[i] = row[3], row[4], row[5]


@compiled
def settle(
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
            outcome.pass_tick, outcome.alone = pitch.pass_tick[i], pitch.alone[i]
            for role in range(TEAM):
                outcome.first_touch[role] = robots[role].first_touch[i]
                if robots[role].present[i]:
                    earned = shaping(pay, outcome, role, outcome.ticks - 1, outcome.ticks)
                    rewards[role, world] += earned + final_reward(pay, outcome, role)
        # The next kick-off restarts a lane that has any ending.
        restarts = waiting[world] or (restart_at_once and outcome.ending != RUNNING)
        pitch.ending[i] = TIMEOUT if restarts else RUNNING
