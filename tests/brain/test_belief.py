"""What a robot believes, beside the truth of a world with the junior scenario's noise and errors."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onboard.brain import belief
from onboard.brain.belief.ball import has_ball
from onboard.brain.belief.motion import note_command
from onboard.brain.belief.pose import relocate
from onboard.brain.belief.state import Belief
from onboard.brain.signals import FAR, NO_LINE, Motion, Polar, Senses
from trainer.scenarios import load_scenario
from trainer.world.batch import DrillBatch, Phases
from trainer.world.outcomes import PASSER

SETUP = load_scenario("junior").setup()
LANES = 24
NO_GOALS = {"goal": Polar(), "own_goal": Polar(), "opening": Polar()}


class Robots:
    """One plain belief in each of several worlds."""

    def __init__(self, changes=None):
        self.batch = DrillBatch(load_scenario("junior", {"opponents": [], **(changes or {})}), seed=3, alone=PASSER)
        self.batch.schedule(0, LANES)
        self.batch.tick(Phases(kick_off=True))
        self.batch.place_robot(PASSER, -0.2, -0.2, np.linspace(-3, 3, 64))
        self.batch.place_ball(0.6, 0.6)
        self.beliefs = [Belief() for _ in range(LANES)]

    def play(self, seconds, motion=None, **blanked):
        batch, motion = self.batch, motion or Motion()
        for _ in range(round(seconds * 30)):
            batch.tick(Phases(look=True))
            for lane, own in enumerate(self.beliefs):
                belief.update(own, batch.senses(PASSER, lane)._replace(**blanked), SETUP, batch.elapsed_ms(lane))
                note_command(own, motion, SETUP)
            self.truths = [batch.state(lane) for lane in range(LANES)]
            batch.command(PASSER, motion, slice(None))
            batch.tick(Phases(move=True))

    def pose_errors(self):
        """Metres and degrees, by world."""
        assert all(own.pose.located for own in self.beliefs)
        pairs = [(own.pose, truth.robots[PASSER]) for own, truth in zip(self.beliefs, self.truths, strict=True)]
        turns = [math.remainder(math.atan2(pose.sin, pose.cos) - true.heading, math.tau) for pose, true in pairs]
        return np.array([math.hypot(pose.x - true.x, pose.y - true.y) for pose, true in pairs]), np.degrees(
            np.abs(turns)
        )

    def ball_errors(self):
        """Metres, and metres a second."""
        pairs = [(own.ball, truth.ball) for own, truth in zip(self.beliefs, self.truths, strict=True)]
        return np.array([(math.hypot(a.x - b.x, a.y - b.y), math.hypot(a.vx - b.vx, a.vy - b.vy)) for a, b in pairs]).T


CIRCLING = Motion(forward=500, turn=2000)


def test_the_pose_follows_a_moving_robot():
    robots = Robots()
    robots.play(2, CIRCLING)
    metres, degrees = robots.pose_errors()
    assert np.median(metres) < 0.05 and metres.max() < 0.15
    assert np.median(degrees) < 3


@pytest.mark.parametrize(("blanked", "seconds"), [({"goal": Polar()}, 1), ({"own_goal": Polar()}, 1), (NO_GOALS, 0.5)])
def test_the_pose_holds_through_hidden_goals(blanked, seconds):
    robots = Robots()
    robots.play(1, CIRCLING)
    robots.play(seconds, CIRCLING, **blanked)
    metres, degrees = robots.pose_errors()
    assert np.median(metres) < 0.12
    assert np.median(degrees) < 8


def test_a_robot_that_sees_no_goal_for_long_knows_that_it_is_lost():
    robots = Robots()
    robots.play(0.5)
    robots.play(6, CIRCLING, **NO_GOALS)
    assert not any(own.pose.located for own in robots.beliefs)


@pytest.mark.parametrize("pose", [(0.5, -0.4, 2), (-0.6, 0.5, -1), (-0.2, -0.2, 0)])
def test_the_pose_is_back_within_half_a_second_of_being_moved(pose):
    robots = Robots()
    robots.play(1)
    robots.batch.place_robot(PASSER, *pose)
    robots.play(0.5)
    metres, degrees = robots.pose_errors()
    assert np.quantile(metres, 0.9) < 0.15
    assert np.quantile(degrees, 0.9) < 8


def test_a_moved_ball_is_found_at_once_and_not_taken_for_a_kick():
    robots = Robots()
    robots.play(1)
    robots.batch.place_ball(-0.6, 0.1)
    robots.play(0.2)
    metres, speeds = robots.ball_errors()
    assert np.median(metres) < 0.06
    assert np.median(speeds) < 0.3


def test_a_rolling_ball_has_its_velocity_and_is_remembered_while_hidden_but_not_for_ever():
    robots = Robots()
    robots.play(0.5)
    robots.batch.place_ball(-0.7, 0.15, 1.0, 0)
    robots.play(0.6)
    assert np.median(robots.ball_errors()[1]) < 0.25
    robots.play(0.3, ball=Polar())
    assert np.median(robots.ball_errors()[0]) < 0.1
    assert all(map(has_ball, robots.beliefs))
    robots.play(5, ball=Polar())
    assert not any(map(has_ball, robots.beliefs))


def test_a_gyro_keeps_the_heading_of_a_blind_robot_whose_wheels_are_not_true():
    def drift(gyro):
        robots = Robots({"robot.gyro": gyro, "errors.speed": 0.4})
        robots.play(1)
        robots.play(0.8, Motion(turn=3000), **NO_GOALS)
        return np.median(robots.pose_errors()[1])

    assert drift(gyro=True) < 3 < 10 < drift(gyro=False)


def test_a_crossed_line_still_points_outward():
    own, lines = Belief(), []
    for seen in (1500, -1600, -1500, 1500, NO_LINE, -1600):
        belief.update(own, Senses(line=seen), SETUP, 33)
        lines.append(own.line)
    assert lines == [1500, 1542, 1642, 1500, NO_LINE, -1600]


@settings(derandomize=True, deadline=None)
@given(st.floats(0.05, 1.0), st.floats(-0.8, 0.8), st.floats(-3.14, 3.14))
def test_two_bearings_and_the_nearer_range_locate_the_robot(x, y, heading):
    def sighting(goal_x):
        bearing = math.remainder(math.atan2(-y, goal_x - x) - heading, math.tau)
        return Polar(round(bearing * 1000), round(math.hypot(goal_x - x, y) * 1000))

    own = Belief()
    relocate(own, Senses(goal=sighting(SETUP.goal_x), own_goal=sighting(-SETUP.goal_x)._replace(range=FAR)), SETUP)
    assert (own.pose.x, own.pose.y) == pytest.approx((x, y), abs=0.008)
    assert (own.pose.cos, own.pose.sin) == pytest.approx((math.cos(heading), math.sin(heading)), abs=0.01)
