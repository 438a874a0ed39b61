"""Teams run at 17 to 90 frames a second. Every time and speed must mean the same at each."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from onboard.brain.policy import load_policy
from tests.trained import trained
from trainer.compiler.records import LANES
from trainer.evaluation import evaluate
from trainer.scenarios import changed, scenario_of
from trainer.world.outcomes import Ending

pytestmark = pytest.mark.parametrize("fps", [17, 90])


def test_robot_and_ball_go_as_far_in_a_second(table, fps):
    world = table(camera__fps=fps)
    world.place(0, -3, 1.5)
    world.order(0, forward=1)
    world.roll(-3, -1, 2)
    world.move(fps)
    assert_allclose(world.robots[0]["x"], -3 + 1 - 0.1 * (1 - np.exp(-10)), atol=1e-4)
    assert_allclose(world.ball["x"], -3 + (2 + 0.5 / 0.3) * (1 - np.exp(-0.3)) / 0.3 - 0.5 / 0.3, atol=1e-3)


def test_the_keeper_is_as_quick(table, fps):
    world = table("junior", camera__fps=fps)
    world.place(2, 0.85, 0)
    world.roll(0.55, 0.2)
    world.move(ticks := round(0.2 * fps))
    assert_allclose(world.robots[2]["y"], 0.12 * (1 - np.exp(-ticks / fps / 0.15)), atol=1e-5)


def test_the_delay_and_the_time_limit_are_as_long(table, fps):
    world = table(camera__fps=fps, errors__delay_ticks=[6, 6], attempt__time_limit=2)
    world.order(0, turn=1)
    idle = np.zeros(LANES)
    for _ in range(2 * fps - 1):
        world.move()
        idle += world.robots[0]["turn"] == 0
    assert_allclose(idle / fps, 0.2, atol=0.5 / fps)
    assert not world.endings.any()
    world.move()
    assert (world.endings == Ending.TIMEOUT).all()


def test_a_table_from_30_frames_a_second_still_scores(fps):
    policy = load_policy(trained("midsize"))
    assert evaluate(policy, changed(scenario_of(policy), {"camera.fps": fps}), 1000).goal_rate > 0.85
