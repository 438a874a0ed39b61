"""The robot's own brain functions, run over lanes. This file moves numbers in and out, and decides nothing."""

from typing import Any

from numpy.typing import NDArray

from onboard.brain import guard, state, steering, tracking
from onboard.brain.rules import GuardRules, Move, StateRules
from onboard.brain.signals import Motion, Polar, Senses
from trainer.world.jit import Record, f32, i32, inline_modules, inlined, kernel

inline_modules(guard, state, steering, tracking)

TICK_MS = i32(33)
_THOUSANDTH = f32(0.001)


@inlined
def _polar(thing: Record, i: int) -> Polar:
    return Polar(thing.bearing[i], thing.range[i])


@inlined
def _senses(robot: Record, i: int) -> Senses:
    ball, goal, mate = _polar(robot.ball, i), _polar(robot.goal, i), _polar(robot.mate, i)
    opening, own_goal = _polar(robot.opening, i), _polar(robot.own_goal, i)
    return Senses(ball, goal, mate, opening, own_goal, robot.held[i] != 0, robot.line[i])


@kernel
def _track(thing: Record, remember_ms: int, lanes: int) -> None:
    for i in range(lanes):
        seen = Polar(thing.seen_bearing[i], thing.seen_range[i])
        now, thing.unseen_ms[i] = tracking.track(seen, _polar(thing, i), thing.unseen_ms[i], TICK_MS, remember_ms)
        thing.bearing[i], thing.range[i] = now.bearing, now.range


@kernel
def track(robot: Record, remember_ms: int, guarded: bool, lanes: int) -> None:
    _track(robot.ball, remember_ms, lanes)
    _track(robot.goal, remember_ms, lanes)
    _track(robot.mate, remember_ms, lanes)
    _track(robot.opening, remember_ms, lanes)
    if guarded:
        _track(robot.own_goal, remember_ms, lanes)
        for i in range(lanes):
            robot.line[i] = tracking.track_line(robot.seen_line[i], robot.line[i])


@kernel
def find_states(robot: Record, rules: StateRules, lanes: int) -> None:
    for i in range(lanes):
        now = i32(state.find_state(rules, _senses(robot, i), robot.mate.unseen_ms[i]))
        r = robot.recent
        a, b, c, d, e, f = r.a[i], r.b[i], r.c[i], r.d[i], r.e[i], r.f[i]
        new = state.is_new(now, (a, b, c, d, e, f))
        if new:
            r.a[i], r.b[i], r.c[i], r.d[i], r.e[i], r.f[i] = now, a, b, c, d, e
        robot.due[i], robot.waited_ms[i], robot.stalls[i] = state.persist(
            now != robot.state[i], new, robot.waited_ms[i], robot.stalls[i], TICK_MS, rules.stall_ms
        )
        robot.state[i] = now


@inlined
def _store(robot: Record, i: int, motion: Motion) -> None:
    stored = robot.motion
    stored.forward[i], stored.left[i], stored.turn[i] = motion.forward, motion.left, motion.turn
    stored.kick[i], stored.auto_kick[i], stored.dribble[i] = motion.kick, motion.auto_kick, motion.dribble


@inlined
def _halves(pair: int) -> tuple[int, int]:
    return i32(i32(pair << 16) >> 16), i32(pair >> 16)


@kernel
def steer(robot: Record, moves: NDArray[Any], face_gain: int, lanes: int) -> None:
    m = robot.move
    for action in range(len(moves)):
        a, b, c, d, e = moves[action]
        for i in range(lanes):
            if robot.action[i] == i32(action):
                m.a[i], m.b[i], m.c[i], m.d[i], m.e[i] = a, b, c, d, e
    for i in range(lanes):
        move = Move(*_halves(m.a[i]), *_halves(m.b[i]), *_halves(m.c[i]), *_halves(m.d[i]), m.e[i])
        _store(robot, i, steering.steer(move, _senses(robot, i), face_gain))


@kernel
def apply_guard(robot: Record, rules: GuardRules, lanes: int) -> None:
    for i in range(lanes):
        m = robot.motion
        motion = Motion(m.forward[i], m.left[i], m.turn[i], m.kick[i], m.auto_kick[i], m.dribble[i] != 0)
        _store(robot, i, guard.guard(rules, motion, _senses(robot, i)))


@kernel
def send(robot: Record, order: Record, lanes: int) -> None:
    for i in range(lanes):
        motion = robot.motion
        order.forward[i], order.left[i] = f32(motion.forward[i]) * _THOUSANDTH, f32(motion.left[i]) * _THOUSANDTH
        order.turn[i], order.dribble[i] = f32(motion.turn[i]) * _THOUSANDTH, f32(motion.dribble[i])
        order.kick[i], order.auto_kick[i] = f32(motion.kick[i]) * _THOUSANDTH, f32(motion.auto_kick[i]) * _THOUSANDTH
