"""The routine of `onboard measure`: turns, runs and stops, and then kicks, pushes and dribbles."""

import cmath
import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial

from onboard.brain.geometry import clamp
from onboard.players import Ball, Drive, Setup, View

SECONDS = 70.0
_RUNS_S, _LONGEST_RUN_S = 13.0, 2.0
_TURNS = ((0.3, 0.8), (-0.6, 0.8), (0.0, 0.4), (1.0, 1.1), (-1.0, 1.1), (0.0, 0.4), (0.5, 0.3), (-0.5, 0.3), (0.0, 0.3))
"""Shares of the best turn rate, and seconds."""
_FIRST_RUNS, _LATER_RUNS = (0.3, 0.6), (1.0, 1.0, 0.4)
"""Shares of the best speed."""
_JINKS = 4
_LONGEST_RUN_M = 3.0
_CAREFUL_SPEED, _CAREFUL_TURN = 0.6, 2.5
_TURN_GAIN = 3.0
_PATIENCE_S = 6.0
_HANDS_OFF_S = 1.5
"""A person who has put the ball back has this long to move away."""
_SWING_S = 2.0
_GENTLY = 0.9
"""Metres a second squared."""

Moves = Iterator[Drive]


def within_reach(setup: Setup, x: float, y: float) -> bool:
    """Whether the routine fetches a ball from here. From anywhere else, a person must roll it back in."""
    clear = setup.radius + setup.ball_radius
    in_area = abs(x) > setup.area_x and abs(y) < setup.area_y + setup.radius
    wall_x, wall_y = setup.length / 2 + setup.margin, setup.width / 2 + setup.margin
    return not in_area and abs(x) < wall_x - 1.5 * clear and abs(y) < wall_y - 1.5 * clear


class Strategy:
    """Each part is a generator that yields one Drive a frame, and reads the newest frame from `self.view`."""

    view: View

    def __init__(self, setup: Setup) -> None:
        self.setup, self._moves, self._last = setup, self._routine(), Drive()
        self._careful = min(_CAREFUL_SPEED, setup.speed)

    def step(self, view: View) -> Drive:
        self.view = view
        self._last = next(self._moves) if view.playing_s < SECONDS else Drive()
        return self._last

    def _routine(self) -> Moves:
        yield from self._keep(Drive(), 0.5)
        for share, seconds in _TURNS:
            yield from self._keep(Drive(turn=share * self.setup.turn_rate), seconds)
        if not self.setup.sideways:
            yield from self._jink()
        yield from self._runs()
        kicks = [partial(self._kick, share) for share in (0.0, 1.0) if self.setup.kick_speed]
        swing = [self._swing] if self.setup.catch_speed else []
        parts: list[Callable[[], Moves]] = [*kicks[:1], *swing, *kicks[1:], self._push, *kicks]
        for part in itertools.cycle(parts):
            yield from self._await_ball()
            yield from part()
            yield from self._watch()

    def _jink(self) -> Moves:
        """Turn while the speed is still changing. Two weak motors cannot do both at once."""
        setup = self.setup
        seconds = min(setup.radius / setup.speed, 0.2)
        for way in (1, -1) * _JINKS:
            yield from self._keep(Drive(forward=way * setup.speed), seconds)
            yield from self._keep(Drive(turn=setup.turn_rate), seconds / 2)
        yield from self._keep(Drive(), 0.3)

    def _runs(self) -> Moves:
        """Forward and backward along a diagonal, which is the longest clear line."""
        setup, end = self.setup, self.view.playing_s + _RUNS_S
        corner = complex(min(setup.area_x, setup.length / 2), setup.width / 2) - complex(2, 3) * setup.radius
        corner *= min(_LONGEST_RUN_M / 2 / abs(corner), 1.0)
        for number, share in enumerate(itertools.chain(_FIRST_RUNS, itertools.cycle(_LATER_RUNS))):
            if self.view.playing_s > end:
                return
            way = -1 if number % 2 else 1
            yield from self._face(way * corner, way)
            yield from self._run(way * corner, way * share * setup.speed)
            yield from self._keep(Drive(), 0.55)

    def _run(self, place: complex, speed: float) -> Moves:
        setup, way = self.setup, math.copysign(1, speed)
        for view in self._frames(_LONGEST_RUN_S):
            if view.pose is None:
                return
            ahead, now = way * self._relative(place), math.hypot(view.pose.vx, view.pose.vy)
            if ahead.real < now * (setup.delay + max(setup.lag, now / (2 * setup.acceleration))) + setup.radius / 2:
                return
            yield Drive(forward=speed, turn=_turn_to(cmath.phase(ahead + setup.radius)))

    def _kick(self, pace: float) -> Moves:
        """Standing at a `pace` of 0, or on the run at 1. With no dribbler, the ball goes wherever the robot faces."""
        if self.setup.catch_speed:
            yield from self._catch()
            yield from self._carry(self._aim())
            yield from self._carry(self._keep(Drive(forward=pace * self._careful), 0.2 + 0.4 * pace))
        speed = min((0.3 + 1.2 * pace) * self._careful, self.setup.speed)
        if not self.view.held:
            yield from self._approach(Drive(forward=speed, auto_kick=1))
        for view in self._frames(0.5):
            if not view.held:
                return
            yield self._last._replace(turn=0, kick=1)

    def _push(self) -> Moves:
        push = Drive(forward=min(1.5 * self._careful, self.setup.speed))
        yield from self._approach(push)
        yield from self._keep(push, 0.1 * self.view.held)

    def _swing(self) -> Moves:
        """Spin ever faster until the ball flies off, and then the other way at once, which pulls harder still."""
        yield from self._catch()
        began = self.view.playing_s
        for view in self._frames(_SWING_S + 0.5):
            if not view.held:
                return
            share = (view.playing_s - began) / _SWING_S
            yield Drive(turn=self.setup.turn_rate * (share if share < 1 else -1), dribble=True)

    def _catch(self) -> Moves:
        yield from self._approach(Drive(forward=0.4 * self._careful, dribble=True))
        yield from self._carry(self._keep(Drive(), 0.3))

    def _carry(self, moves: Moves) -> Moves:
        """Make these moves so gently that a weak dribbler keeps the ball. Give up if it does not."""
        for drive in moves:
            if not self.view.held:
                return
            last, dt = self._last, self.view.dt
            forward = last.forward + clamp(drive.forward - last.forward, _GENTLY * dt)
            turn = last.turn + clamp(drive.turn - last.turn, _GENTLY / self.setup.radius * dt)
            yield Drive(forward=forward, turn=turn, dribble=True)

    def _aim(self) -> Moves:
        """At the far side wall, so that the ball rolls a long way and misses the goals."""
        if pose := self.view.pose:
            x, y = math.copysign(0.3 * self.setup.length, -pose.x), math.copysign(self.setup.width / 2, -pose.y)
            yield from self._face(complex(x, y))

    def _approach(self, last: Drive) -> Moves:
        """Drive to the ball, and meet it with `last`."""
        contact, close = self.setup.radius + self.setup.ball_radius, False
        for view in self._frames(_PATIENCE_S):
            ball = view.ball
            if view.held or ball is None or (close and _speed(ball) > last.forward + 0.4 and not last.dribble):
                return
            if not self._can_reach(ball):
                yield from self._await_ball()
                continue
            close, facing = ball.range < 2 * contact, max(1 - abs(ball.bearing) / 0.5, 0.0)
            speed = max(last.forward, min(2 * (ball.range - 2 * contact), 1.5 * self._careful))
            yield last._replace(forward=speed * facing, turn=_turn_to(ball.bearing))

    def _watch(self) -> Moves:
        """Stand still while the ball rolls."""
        yield from self._keep(Drive(), 0.8)
        for view in self._frames(1.5):
            if view.ball is None or _speed(view.ball) < 0.3:
                return
            yield Drive()

    def _await_ball(self) -> Moves:
        clear_at = self.view.playing_s
        while True:
            if not (self.view.ball and self._can_reach(self.view.ball)):
                clear_at = self.view.playing_s + _HANDS_OFF_S
            elif self.view.playing_s >= clear_at:
                return
            yield Drive()

    def _face(self, place: complex, way: int = 1) -> Moves:
        for view in self._frames(2.5):
            if view.pose is None or abs(error := cmath.phase(way * self._relative(place))) < 0.15:
                return
            yield Drive(turn=_turn_to(error))

    def _can_reach(self, ball: Ball) -> bool:
        return self.view.pose is not None and within_reach(self.setup, ball.x, ball.y)

    def _relative(self, place: complex) -> complex:
        """Ahead of the robot, and to its left."""
        assert self.view.pose
        x, y, heading = self.view.pose[:3]
        return (place - complex(x, y)) * cmath.rect(1, -heading)

    def _keep(self, drive: Drive, seconds: float) -> Moves:
        return (drive for _ in self._frames(seconds))

    def _frames(self, seconds: float) -> Iterator[View]:
        end = self.view.playing_s + seconds
        while self.view.playing_s < end:
            yield self.view


def _turn_to(bearing: float) -> float:
    return clamp(_TURN_GAIN * bearing, _CAREFUL_TURN)


def _speed(ball: Ball) -> float:
    return math.hypot(ball.vx, ball.vy)
