"""Real loops, links and boards in the world."""

import math

import numpy as np
import pytest

from trainer.rehearsal.eyesight import eyesight_of
from trainer.rehearsal.play import play, rehearse
from trainer.scores import Score
from trainer.world.batch import DrillBatch, Phases
from trainer.world.outcomes import NOBODY, PASSER, SHOOTER, Ending

SECOND = 30


def until(stage, happened, seconds):
    for _ in range(seconds * SECOND):
        stage.tick()
        if happened():
            return True
    return False


def touched(stage):
    return lambda: stage.batch.robots["touches"][:2, 0].any()


def kicked(stage):
    return lambda: touched(stage)() and stage.batch.pitch["kicked"][0]


def put_ball(stage, x, y):
    for name, value in {"x": x, "y": y, "vx": 0, "vy": 0, "holder": NOBODY}.items():
        stage.batch.pitch[name][0] = value


def places(stage):
    return np.array([stage.shot(number).place for number in stage.robots])


@pytest.mark.parametrize("name", ["junior", "midsize"])
def test_the_team_passes_and_scores_on_pixels(plan_of, name):
    takes = list(rehearse(plan_of(name), range(6), processes=1))
    assert sum((take.score for take in takes), Score()).goal_rate >= 4 / 6
    assert not any(take.stops for take in takes)
    for found, bearing_deg, distance in eyesight_of(np.concatenate([take.sightings for take in takes])).values():
        assert found > 0.95
        assert 0 < bearing_deg < 2.3
        assert 0 < distance < 0.12


def test_the_result_depends_on_the_seed_and_not_on_the_processes(plan_of):
    plan = plan_of("junior", {"attempt.time_limit": 1}, seed=3)
    one, two = (list(rehearse(plan, range(10), processes)) for processes in (1, 2))
    for mine, theirs in zip(one, two, strict=True):
        assert (mine.episode, mine.score) == (theirs.episode, theirs.score)
        assert np.array_equal(mine.sightings, theirs.sightings)
    assert not np.array_equal(one[0].sightings, next(rehearse(plan._replace(seed=4), range(1))).sightings)


def test_an_episode_has_the_start_and_the_flaws_that_eval_gives_it(stage_of):
    stage = stage_of("junior", seed=5)
    stage.kick_off(7)
    batch = DrillBatch(stage.plan.scenario, 5)
    batch.tick(Phases(kick_off=True))
    for name in ("x", "y", "heading", "delay", "speed_scale", "kick_scale", "range_scale"):
        assert np.array_equal(stage.batch.robots[name][:, 0], batch.robots[name][:, 7])
    assert stage.batch.pitch["friction_scale"][0] == batch.pitch["friction_scale"][7] != 1
    assert stage.shot(SHOOTER).range_scale == batch.robots["range_scale"][SHOOTER, 7] != 1


def test_only_bytes_move_a_robot(stage_of):
    stage = stage_of("junior", {"attempt.time_limit": 2})
    stage.kick_off(0)
    stage.robots[PASSER].board.to_board = "cut"
    before = places(stage)
    until(stage, lambda: False, 2)
    moved = np.linalg.norm(places(stage) - before, axis=1)
    assert moved[PASSER] == 0
    assert stage.ticks[PASSER].situation.stop
    assert stage.robots[SHOOTER].board.command_count == 2 * SECOND
    assert any(any(command[:3]) for command in stage.robots[SHOOTER].board.commands)


def test_only_pixels_tell_a_robot_where_the_ball_is(stage_of, monkeypatch):
    stage = stage_of("junior", alone="passer")
    stage.kick_off(0)
    put_ball(stage, 0.3, 0.6)
    true_shot, painted = stage.shot, (-0.1, -0.4)
    monkeypatch.setattr(stage, "shot", lambda number: true_shot(number)._replace(ball=painted))
    assert until(stage, lambda: math.dist(places(stage)[0], painted) < 0.16, 6)


@pytest.mark.parametrize("role", ["passer", "shooter"])
def test_a_robot_scores_alone(stage_of, role):
    stage = stage_of("junior", alone=role)
    assert any(play(stage, episode).score.goal_rate for episode in range(3))
    assert len(stage.robots) == 1


def test_the_robots_play_on_after_a_goal(stage_of):
    stage = stage_of("junior")
    assert any(play(stage, episode).score.rate(Ending.GOAL) for episode in range(4))
    until(stage, lambda: False, 1)
    put_ball(stage, *_free_spot(stage))
    assert until(stage, kicked(stage), 15)


def test_the_robots_follow_a_ball_that_is_moved(stage_of):
    stage = stage_of("junior")
    stage.kick_off(1)
    assert until(stage, touched(stage), 8)
    put_ball(stage, *_free_spot(stage))
    assert until(stage, kicked(stage), 15)


def test_the_robots_play_on_after_the_ball_was_hidden(stage_of, monkeypatch):
    stage = stage_of("junior")
    stage.kick_off(2)
    until(stage, lambda: stage.batch.pitch["tick"][0] == 5, 1)
    true_shot, situations = stage.shot, []
    with monkeypatch.context() as hidden:
        hidden.setattr(stage, "shot", lambda number: true_shot(number)._replace(ball=(50, 50)))
        for _ in range(4 * SECOND):
            put_ball(stage, *_free_spot(stage))
            stage.tick()
            situations += (tick.situation for tick in stage.ticks.values())
    assert all(situation.scene.ball is None for situation in situations)
    assert not any(situation.stop for situation in situations)
    assert until(stage, kicked(stage), 15)


def _free_spot(stage):
    """The neutral spot that is farthest from both robots, where a referee would put the ball."""
    spots = [(0, 0), *((x, y) for x in (-0.645, 0.645) for y in (-0.4, 0.4))]
    return max(spots, key=lambda spot: np.linalg.norm(places(stage) - spot, axis=1).min())
