import numpy as np
import pytest

from tests.needs import need_module
from trainer.papers.abe.arm import PAPER_LEARNER, learn
from trainer.papers.abe.mujoco_soccer import MujocoSettings, MujocoSoccer

STILL = np.zeros((2, 1, 3), np.float32)


def soccer(shaping=True, seed=0):
    need_module("dm_control")
    return MujocoSoccer(MujocoSettings(), shaping, seed)


def put_ball(world, place):
    ball, physics = world.environment.task.ball, world.environment.physics
    ball.set_pose(physics, place)
    ball.set_velocity(physics, velocity=0.0, angular_velocity=0.0)
    return world.step(STILL)


def touch(world, player):
    body = world.environment.task.players[player].walker.root_body
    x, y, _ = world.environment.physics.bind(body).xpos
    return put_ball(world, [x + 0.6, y, 0])


@pytest.mark.parametrize("shaping", [True, False])
def test_a_goal_counts_only_after_both_have_touched_and_only_at_the_right_end(shaping):
    world = soccer(shaping)
    for touchers, end, goal in [([0, 0, 1], 1, 1), ([1, 1], 1, 0), ([1, 0], -1, 0), ([], 1, 0)]:
        for turn, player in enumerate(touchers):
            expected = [0, 0]
            expected[player] = shaping and player not in touchers[:turn]
            assert touch(world, player).rewards.ravel().tolist() == expected
        step = put_ball(world, [5.5 * end, 0, 0])
        touches = len(set(touchers))
        assert step.ended.all()
        assert step.rewards.ravel().tolist() == [10 * goal] * 2
        assert step.outcomes[0].tolist()[:4] == (touches, goal, 10 * goal, touches * shaping)


def test_the_ball_starts_in_the_centre_and_observations_are_fresh():
    world = soccer()
    task, physics = world.environment.task, world.environment.physics
    assert world.shape == (2, 1, 81, 3, 0)
    assert task.ball.get_pose(physics)[0][:2].tolist() == [0, 0]
    for _ in range(3):
        world.step(STILL + 0.5)
        position = task.observables[0]["ball_ego_position"](physics).astype(np.float32)
        assert np.isin(position, world.observe()[0]).all()


def test_a_short_run_with_the_papers_networks():
    rows = list(learn(soccer(), PAPER_LEARNER, seed=0, episodes=2))
    assert [row["episode"] for row in rows] == [1, 2]
    assert max(row["seconds"] for row in rows) == pytest.approx(30)
    assert all(row["shaping_reward"] == row["touches"] for row in rows)
