import numpy as np
import pytest

from benchmarks.vmas_football import BASE
from onboard.brain.signals import Motion
from onboard.players import Drive
from onboard.players.teams import Team
from tests.needs import need_module
from trainer.scenarios import changed, load_scenario

SCENARIO = load_scenario(BASE)


@pytest.fixture(autouse=True)
def _vmas():
    need_module("vmas")


def test_a_robot_drives_where_it_faces_and_vmas_counts_its_goal():
    from benchmarks.vmas_football.field import VmasField

    field = VmasField(SCENARIO, 2, 0, alone=True)
    field.centre_robot()
    field.headings[1] = np.pi / 2
    for game, x in enumerate((0.85, -0.85)):
        field.roll_ball(game, x, 0)
    field.command(0, 0, Motion(forward=1500))
    field.command(1, 0, Motion(left=1500))
    goals = np.array([field.play_frame() for _ in range(30)])
    assert [set(game) for game in goals.T] == [{0, 1}, {0, -1}]


def test_each_game_of_a_batch_gets_the_target_that_vmas_picks_when_it_comes_first():
    import torch

    from benchmarks.vmas_football.field import VmasField

    brain = VmasField(SCENARIO, 8, 0).their_brain
    robot, rate, rated = brain.teammates[0], brain.get_pos_value, []
    brain.get_pos_value = lambda places, **named: rated.append(places) or rate(places, **named)
    torch.manual_seed(0)
    targets = brain.check_better_positions(robot, env_index=torch.ones(8, dtype=torch.bool))
    for game, (target, places) in enumerate(zip(targets, rated[0], strict=True)):
        ratings = type(brain).get_pos_value(brain, places[None], robot, torch.arange(8) == game)
        assert target.tolist() == places[ratings.argmax()].tolist()


def test_our_robots_find_the_ball_and_each_other_and_lose_if_they_stand_still():
    from benchmarks.vmas_football.match import play

    views = []

    class Watcher:
        def __init__(self, setup):
            pass

        def step(self, view):
            views.append(view)
            return Drive()

    scenario = changed(SCENARIO, {"radio.outages": 0})
    tally = play(Team("watchers", Watcher), scenario, scenario, goals=2, games=8)
    assert (tally.goals_for, tally.goals_against >= 2) == (0, True)
    early = [view for view in views if 0.2 < view.playing_s < 0.3]
    assert np.median([view.pose.x for view in early if view.pose]) < -0.2
    assert np.median([np.hypot(view.ball.x, view.ball.y) for view in early if view.ball]) < 0.1
    assert np.mean([view.mate is not None for view in early]) > 0.6
