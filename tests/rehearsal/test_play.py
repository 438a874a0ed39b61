"""Real loops, links and boards in a drill."""

import math

import numpy as np
import pytest

from trainer.rehearsal.plan import Plan
from trainer.rehearsal.play import play, rehearse
from trainer.rehearsal.pose_errors import PoseErrors
from trainer.rehearsal.vision_errors import vision_errors_of
from trainer.scores import Score
from trainer.world.batch import DrillBatch, Phases
from trainer.world.outcomes import PASSER, SHOOTER

SECOND = 30
LONG = {"attempt.time_limit": 60}


def until(world, happened, seconds):
    for _ in range(round(seconds * SECOND)):
        world.batch.tick()
        if happened():
            return True
    return False


def touched(world):
    return lambda: any(robot.touches for robot in world.batch.state().robots[:2])


def places(world):
    return np.array([world.batch.state().robots[number][1:3] for number in world.robots])


def score_of(results):
    return Score.of(np.concatenate([result.outcome for result in results]))


@pytest.mark.parametrize("name", ["junior", "midsize"])
def test_the_team_passes_and_scores_on_pixels(plan_of, name):
    results = list(rehearse(plan_of(name), range(6), processes=1))
    assert score_of(results).goal_rate >= 4 / 6
    assert not any(result.stops for result in results)
    table = vision_errors_of(np.concatenate([result.sightings for result in results]))
    assert all(row.found > 0.95 for row in table.values())
    # The simulator's robots are solid discs and the rendered ones are not, so only a goal in clear view has a truth.
    (clear,) = rehearse(plan_of(name, {"opponents": []}, alone="shooter"), range(1))
    for _, bearing_deg, distance in (table["ball"], table["mate"], *vision_errors_of(clear.sightings).values()):
        assert 0 < bearing_deg < 2.3
        assert 0 < distance < 0.12
    if name == "junior":
        pose = PoseErrors.of(np.concatenate([result.pose_errors for result in results]))
        assert pose.located > 0.95 and 0 < pose.median_m < 0.05 and pose.p95_m < 0.12 and 0 < pose.median_deg < 3


def test_the_result_depends_on_the_seed_and_not_on_the_processes(plan_of):
    plan = plan_of("junior", {"attempt.time_limit": 1}, seed=3)
    one, two = (list(rehearse(plan, range(10), processes)) for processes in (1, 2))
    for mine, theirs in zip(one, two, strict=True):
        assert (mine.episode, Score.of(mine.outcome)) == (theirs.episode, Score.of(theirs.outcome))
        assert np.array_equal(mine.sightings, theirs.sightings)
    assert not np.array_equal(one[0].sightings, next(rehearse(plan._replace(seed=4), range(1))).sightings)


def test_an_episode_has_the_start_and_the_errors_that_eval_gives_it(world_for):
    world = world_for("junior", seed=5)
    world.begin(7)
    batch = DrillBatch(world.plan.scenario, 5)
    batch.tick(Phases(kick_off=True))
    state = world.batch.state()
    assert state == batch.state(lane=7)
    assert world.shot(SHOOTER, state).range_scale == state.robots[SHOOTER].range_scale != 1


def test_only_bytes_move_a_robot(world_for):
    world = world_for("junior", LONG)
    world.begin(0)
    world.robots[PASSER].board.to_board = "cut"
    before = places(world)
    until(world, lambda: False, 2)
    assert np.linalg.norm(places(world) - before, axis=1)[PASSER] == 0
    assert world.ticks[PASSER].situation.stop
    assert world.robots[SHOOTER].board.command_count == 2 * SECOND
    assert any(any(command[:3]) for command in world.robots[SHOOTER].board.commands)


def test_only_pixels_tell_a_robot_where_the_ball_is(world_for, monkeypatch):
    world = world_for("junior", alone="passer")
    world.begin(0)
    world.batch.place_ball(0.3, 0.6)
    true_shot, painted = world.shot, (-0.1, -0.4)
    monkeypatch.setattr(world, "shot", lambda *given: true_shot(*given)._replace(ball=painted))
    assert until(world, lambda: math.dist(places(world)[0], painted) < 0.16, 6)


@pytest.mark.parametrize("role", ["passer", "shooter"])
def test_a_robot_scores_alone(world_for, role):
    world = world_for("junior", alone=role)
    assert any(score_of([play(world, episode)]).goal_rate for episode in range(3))
    assert len(world.robots) == 1


def test_the_loops_keep_the_scenarios_frame_rate(plan_of):
    usual = plan_of("junior", {"camera.fps": 60, "attempt.time_limit": 1})
    (result,) = rehearse(Plan.calibrated(usual.team, usual.scenario), range(1))
    assert (score_of([result]).ticks, result.stops) == (60, {})
    assert PoseErrors.of(result.pose_errors).p95_m < 0.12


def test_a_drills_table_finds_its_teammate_by_radio_when_there_is_no_band(plan_of):
    usual = plan_of("junior", {"camera.band": False, "radio.rate": 15, "radio.outages": 0})
    plan = Plan.calibrated(usual.team, usual.scenario)
    assert not plan.profiles[0].here.colours.marker
    assert score_of(rehearse(plan, range(4), processes=1)).passes >= 3


def test_the_pose_is_back_within_half_a_second_of_a_move_that_the_robot_did_not_notice(world_for):
    world = world_for("junior", LONG, alone="passer")
    world.begin(0)
    for pose in ((0.5, 0.45, 2.0), (-0.6, -0.3, -1.0), (0.0, 0.5, 0.0)):
        until(world, lambda: False, 0.5)
        world.batch.place_robot(PASSER, *pose)
        until(world, lambda: False, 0.5)
        assert world.pose_errors[-1][0] < 0.12


def test_the_robots_follow_a_ball_that_is_moved(world_for):
    world = world_for("junior", LONG)
    world.begin(1)
    assert until(world, touched(world), 8)
    world.batch.place_ball(*_free_spot(world))
    world.batch.tick()
    assert until(world, touched(world), 15)
    assert world.batch.state().episode == 1


def test_the_robots_play_on_after_the_ball_was_hidden(world_for, monkeypatch):
    world = world_for("junior", LONG)
    world.begin(2)
    until(world, lambda: False, 0.2)
    true_shot, situations = world.shot, []
    with monkeypatch.context() as hidden:
        hidden.setattr(world, "shot", lambda *given: true_shot(*given)._replace(ball=(50, 50)))
        for _ in range(4 * SECOND):
            world.batch.place_ball(*_free_spot(world))
            world.batch.tick()
            situations += (tick.situation for tick in world.ticks.values())
    assert all(situation.scene.ball is None for situation in situations)
    assert not any(situation.stop for situation in situations)
    assert until(world, touched(world), 15)


def _free_spot(world):
    """The neutral spot that is farthest from both robots, where a referee would put the ball."""
    spots = [(0, 0), *((x, y) for x in (-0.645, 0.645) for y in (-0.4, 0.4))]
    return max(spots, key=lambda spot: np.linalg.norm(places(world) - spot, axis=1).min())
