"""What a scripted robot is given, which is what a table is given. A place is a complex number: ahead + i × left."""

from cmath import rect
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.drill.rules import state_rules
from onboard.brain.signals import UNSEEN
from trainer.compiler.jit import Record, inlined
from trainer.compiler.records import LANES, Records
from trainer.scenarios.schema import TICK, Scenario
from trainer.world.outcomes import TEAM


class Script(NamedTuple):
    play: Callable[..., None]
    notes: np.dtype[np.void]
    """One robot's memory between ticks."""
    tuning: Any


class Body(NamedTuple):
    """What a team knows of its robots and the field before a match."""

    speed: float
    turn_rate: float
    response: float
    """The share of a change of speed that the drive makes in one tick."""
    contact: float
    radius: float
    soft_kick: float
    hard_kick: float
    goal_x: float
    post_y: float
    pass_distance: float
    pass_time: float
    gone_ms: float


class Sight(NamedTuple):
    """The tracked sightings, in metres. A lost thing is at zero."""

    ball: complex
    goal: complex
    mate: complex
    opening: complex
    """Its length is its width in radians."""
    own_goal: complex
    held: bool
    alone: bool
    ball_is_fresh: bool
    last_drive: complex
    """What the robot last told its wheels, after the guard, like `last_turn`."""
    last_turn: float


class Order(NamedTuple):
    drive: complex
    turn: float
    kick: float
    auto_kick: float


def body_of(scenario: Scenario) -> Body:
    robot, field, brain = scenario.robot, scenario.field, scenario.brain
    kicks = [kick for action in brain.actions for kick in (action.kick, action.auto_kick) if kick]
    kicks = kicks or [scenario.kicker.speed]
    values = (
        *(robot.speed, robot.turn_rate, TICK / (robot.lag + TICK / 2) if robot.lag > TICK / 2 else 1),
        *(robot.radius + scenario.ball.radius, robot.radius, min(kicks), max(kicks)),
        *(field.length / 2 + field.goal_depth, field.goal_width / 2),
        *(scenario.attempt.pass_distance, scenario.attempt.pass_time, state_rules(brain).gone_ms),
    )
    return Body(*map(float, values))


@inlined
def unit(place: complex) -> complex:
    return place / (abs(place) + 1e-9)


@inlined
def limited(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@inlined
def _place(thing: Record, i: int) -> complex:
    return rect(thing.range[i] / 1000, thing.bearing[i] / 1000) if thing.range[i] != UNSEEN else 0j


@inlined
def _sight(robot: Record, i: int, body: Body, started: bool) -> Sight:
    sent = robot.motion
    return Sight(
        _place(robot.ball, i),
        _place(robot.goal, i),
        _place(robot.mate, i),
        _place(robot.opening, i),
        _place(robot.own_goal, i),
        robot.held[i] != 0,
        robot.mate.unseen_ms[i] >= body.gone_ms,
        robot.ball.unseen_ms[i] == 0,
        complex(sent.forward[i], sent.left[i]) / 1000 if started else 0j,
        sent.turn[i] / 1000 if started else 0.0,
    )


@inlined
def play_lanes(
    think: Callable[..., Order], robots: Records, ticks: NDArray[Any], notes: Records, body: Body, tuning: Any
) -> None:
    """Let every robot think. Only a Sight and its own notes, wiped at a kick-off, reach it."""
    raw_notes = notes.view(np.uint8).reshape(TEAM, LANES, -1)
    for role in range(TEAM):
        robot, motion = robots[role], robots[role].motion
        for i in range(LANES):
            if ticks[i] == 0:
                raw_notes[role, i, :] = 0
            order = think(_sight(robot, i, body, ticks[i] > 0), notes[role, i], role, body, tuning)
            drive = order.drive * (1000 * body.speed / max(abs(order.drive), body.speed))
            motion.forward[i], motion.left[i] = drive.real, drive.imag
            motion.turn[i], motion.dribble[i] = 1000 * limited(order.turn, body.turn_rate), 1
            motion.kick[i], motion.auto_kick[i] = 1000 * order.kick, 1000 * order.auto_kick
