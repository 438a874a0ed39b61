"""A team's afternoon with a tape and a phone's video: only places and times are read, never MuJoCo's parameters."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import curve_fit

from benchmarks.mujoco_transfer.arena import Arena
from benchmarks.mujoco_transfer.model import TICK
from trainer.scenarios.schema import Scenario

Floats = NDArray[np.floating[Any]]
_ASIDE = (-3.5, 1.6, 0.0)
_RUN_UPS = (0.01, 0.05, 0.15, 0.5)


def _film(arena: Arena, seconds: float, read: Callable[[], float]) -> tuple[Floats, Floats]:
    """Return each frame's time and reading."""
    readings = []
    for _ in range(round(seconds / TICK)):
        arena.tick()
        readings.append(read())
    return TICK * np.arange(1, len(readings) + 1), np.array(readings)


def _steady_rate(times: Floats, readings: Floats) -> tuple[float, float]:
    """Return the rate after the first second, and how late the start makes the robot."""
    rate, offset = np.polyfit(times[times > 1], readings[times > 1], 1)
    return rate, -offset / rate


def _drive(arena: Arena) -> dict[str, float]:
    robot = arena.robots[0]
    arena.set_up([(0, 0, 0), _ASIDE], (0, -1.5))
    robot.drive(1, 0)
    speed, lag = _steady_rate(*_film(arena, 3, lambda: robot.pose[0]))
    arena.set_up([(0, 0, 0), _ASIDE], (0, -1.5))
    robot.drive(0, 1)
    times, headings = _film(arena, 5, lambda: robot.pose[2])
    turn_rate, turn_lag = _steady_rate(times, np.unwrap(headings))
    return {"robot.speed": speed, "robot.turn_rate": turn_rate, "robot.lag": (lag + turn_lag) / 2}


def _kick(
    arena: Arena, ball_x: float, other: tuple[float, float, float] = _ASIDE, y: float = 0.0, run_up: float = 0.5
) -> Floats:
    """Drive into the ball with the kicker armed, as in play, and return its place in each frame from the kick."""
    robot = arena.robots[0]
    arena.set_up([(ball_x - robot.reach - run_up, y, 0), other], (ball_x, y))
    robot.armed = True
    robot.drive(1, 0)
    while not arena.tick().touched:
        pass
    robot.drive(-0.3, 0)
    return np.append(arena.ball[0], _film(arena, 6, lambda: arena.ball[0])[1])


def _rolled(times: Floats, speed: float, friction: float, drag: float) -> Floats:
    """How far a ball has gone that slows by friction + drag × speed."""
    times = np.minimum(times, np.log1p(drag * speed / friction) / drag)
    return np.asarray((speed + friction / drag) * -np.expm1(-drag * times) / drag - friction / drag * times)


def _roll_out(arena: Arena, top_speed: float, lag: float) -> dict[str, float]:
    """A kick on the run goes much farther than one from rest, so kick after several run-ups and draw a line."""
    kicks = [places - places[0] for places in (_kick(arena, -2.5, run_up=run_up) for run_up in _RUN_UPS)]
    times = TICK * np.arange(len(kicks[0]))
    (_, friction, drag), _ = curve_fit(_rolled, times, kicks[-1], (2, 0.5, 0.3), bounds=(0.01, 10))
    speeds = [curve_fit(partial(_rolled, friction=friction, drag=drag), times, kick, (1,))[0][0] for kick in kicks]
    pace = -top_speed * np.expm1(-times / lag)
    carry, speed = np.polyfit(np.interp(_RUN_UPS, top_speed * times - lag * pace, pace), speeds, 1)
    return {"kicker.speed": speed, "kicker.carry": carry, "ball.friction": friction, "ball.drag": drag}


def _bounce(places: Floats) -> float:
    """The ball's speed soon after it turns back, as a share of its speed just before."""
    turn = int(places.argmax())
    after, before = (places[turn + 2] - places[turn + 8]) / 6, (places[turn - 2] - places[turn - 5]) / 3
    return max(0.0, float(after / before))


def measure(scenario: Scenario) -> dict[str, float]:
    """Return changes for `load_scenario`, to the two decimals that a tape allows."""
    arena, field = Arena(scenario), scenario.field
    at_wall = _kick(arena, field.length / 2 - 1.5, y=(field.width + field.goal_width) / 4)
    bounces = {"ball.wall_bounce": _bounce(at_wall), "ball.robot_bounce": _bounce(_kick(arena, -1.7, (0, 0, 0)))}
    drive = _drive(arena)
    measured = drive | _roll_out(arena, drive["robot.speed"], drive["robot.lag"]) | bounces
    return {name: round(float(value), 2) for name, value in measured.items()}
