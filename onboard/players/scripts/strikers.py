"""A team for the passing drill, for robots that cannot hold the ball: curve in behind it, and drive through it."""

from cmath import phase, rect
from math import asin
from typing import NamedTuple

from onboard.brain.geometry import TINY, clamp
from onboard.players import Drive, Setup, View
from onboard.players.scripts.plane import along, place_of, size, unit


class Tuning(NamedTuple):
    """Distances are in robot radii, and angles in radians."""

    curve: float = 0.8
    clearance: float = 2.35
    turn_gain: float = 4.0
    widest_error: float = 1.2
    pass_lead: float = 3.55
    kick_error: float = 0.68
    mate_gap: float = 4.0
    receive_range: float = 7.0


class Strikers:
    TUNING = Tuning()

    def __init__(self, setup: Setup, tuning: Tuning | None = None) -> None:
        self.setup, self.tuning = setup, tuning or self.TUNING
        self.touched, self.receiving = False, False

    def step(self, view: View) -> Drive:
        setup, tuning, ball, mate, goal = (
            self.setup,
            self.tuning,
            place_of(view.ball),
            place_of(view.mate),
            _goal(self, view),
        )
        if view.ball is None:
            return Drive(0.5 * setup.speed * (abs(phase(mate)) > 1.0), 0.0, 0.5 * setup.turn_rate, 0.0, True, 0.0)
        away, from_mate, alone = size(ball), size(ball - mate), view.mate is None
        self.touched |= away < 1.3 * (setup.radius + setup.ball_radius)
        mine = not alone and away < min(from_mate, tuning.receive_range * setup.radius)
        loose = from_mate > 1.5 * setup.pass_distance and away < size(mate)
        self.receiving |= setup.number == 1 and (mine or loose)
        if (alone or self.receiving) and goal != 0:
            return _strike(self, ball, mate, goal)
        has_passed = self.touched and away > 0.7 * setup.pass_distance
        if setup.number == 0 and not alone and not has_passed:
            return _strike(self, ball, mate, mate + tuning.pass_lead * setup.radius * unit(goal - mate))
        return Drive(0.0, 0.0, tuning.turn_gain * phase(unit(ball) + unit(goal)), 0.0, True, 0.0)


def _goal(script: Strikers, view: View) -> complex:
    pose = view.pose
    if view.goal is not None or pose is None:
        return place_of(view.goal)
    return complex(script.setup.goal_x - pose.x, -pose.y) * rect(1.0, -pose.heading)


def _strike(script: Strikers, ball: complex, mate: complex, target: complex) -> Drive:
    setup, tuning, aim = script.setup, script.tuning, target - ball
    tangent = asin(min(tuning.clearance * setup.radius / (size(ball) + TINY), 1.0))
    error = phase(ball * rect(1.0, clamp(tuning.curve * phase(along(ball, aim)), tangent)))
    forward = setup.speed * max(1 - abs(error) / tuning.widest_error, 0.0)
    if mate.real > 0 and size(mate) < tuning.mate_gap * setup.radius:
        forward = min(forward, setup.speed * 0.3 * (abs(phase(mate)) > 1.0))
    return Drive(forward, 0.0, tuning.turn_gain * error, 0.0, True, 1.0 if abs(phase(aim)) < tuning.kick_error else 0.0)
