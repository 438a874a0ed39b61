"""The kinds of robot that a match scenario can describe."""

import math

import numpy as np
import pytest

from onboard.brain.belief.pose import correct_by_line
from onboard.brain.belief.state import Belief, Pose, Track
from onboard.brain.controller import Controller
from onboard.brain.guard import guard, guard_rules
from onboard.brain.match.settings import MatchBrain
from onboard.brain.match.skills import USUAL_SKILLS, Skills
from onboard.brain.signals import NO_LINE, Motion, Polar, Senses
from onboard.players import Drive
from onboard.players.teams import Team, open_team
from tests.selfplay.test_match_brain import MATCH, always, untrained
from tests.shows.scenes import NO_REFEREE, Scene
from trainer.learners.selfplay.tuning import Tuner, skills_at
from trainer.match_fitting import MatchFit
from trainer.matches import play_series
from trainer.scenarios import changed, load_scenario
from trainer.world.batch import Phases
from trainer.world.teams import match_for

ROOMY = NO_REFEREE | {"field.length": 12, "field.width": 12}
GOALS = {"goal": Polar(0, 1169), "own_goal": Polar(3142, 1169)}


def speeds(changes, number=0, **command):
    scene = Scene({number: (0, 2)}, changes=ROOMY | changes).drive(number, **command)
    scene.run(1.5)
    return scene.of_robots("forward", "left", "turn")[:, number, 0]


@pytest.mark.parametrize(
    ("degrees", "command", "reached"),
    [
        ([45, 135, 225, 315], (1.5, 0, 0), (1.5, 0, 0)),
        ([60, 180, 300], (0, 1.5, 0), (0, 1.5 * math.sin(math.radians(60)), 0)),
        # Each wheel's best is 1.5 sin 45° = 1.06 m/s. This asks 1.06 + 0.08 × 3 of two, so all slow to 81.5%.
        ([45, 135, 225, 315], (1.5, 0, 3), (1.223, 0, 2.446)),
        ([], (1.5, 0, 3), (1.5, 0, 3)),
    ],
)
def test_wheels_share_their_speed_between_driving_and_turning(degrees, command, reached):
    changes = {"robot.wheels_deg": degrees, "robot.wheel_distance": 0.08}
    asked = dict(zip(("forward", "left", "turn"), command, strict=True))
    assert speeds(changes, **asked) == pytest.approx(reached, abs=0.01)
    controller = Controller.of(always("stop").player, changed(MATCH, changes).setup(), None)
    controller.sent(Motion(*(round(1000 * speed) for speed in command)))
    sent = controller.belief.sent
    assert (sent.forward, sent.left, sent.turn) == pytest.approx(reached, abs=0.01)


def test_the_second_robot_of_each_team_has_its_own_body():
    slower = {"second.robot.speed": 0.7}
    assert [round(speeds(slower, number, forward=1.5)[0], 2) for number in range(4)] == [1.5, 0.7, 1.5, 0.7]


@pytest.mark.parametrize(("kicker", "ball_speed"), [(3, 2.6), (0, 0)])
def test_only_a_kicker_kicks(kicker, ball_speed):
    scene = Scene({0: (0, 0)}, (0.112, 0), {"kicker.speed": kicker}).drive(0, kick=3)
    assert scene.run(0.2).ball.vx == pytest.approx(ball_speed, abs=0.15)


def test_a_robot_with_no_kicker_lets_go_of_the_ball_to_shoot():
    def dribbles(handling):
        player = always("charge", "the opening", handling, scenario=changed(MATCH, {"kicker.speed": 0}))
        return [player.step(Senses(**GOALS, held=True), 33).motion for _ in range(5)][-1].dribble

    assert dribbles("carry fast")
    assert not dribbles("shoot when aimed")


def test_an_infrared_ball_has_a_good_bearing_and_a_poor_range_which_the_belief_smooths():
    scene = Scene({0: (0, 0)}, (0, 0.6), {"ball.infrared": True, "camera.calibrated_range": 0.3}, lanes=16)
    seen, believed = [], []
    for tick in scene.ticks(2):
        if tick > 20:
            seen.append([scene.batch.senses(0, lane).ball for lane in range(16)])
            believed.append([scene.batch.belief(0, lane).ball.y for lane in range(16)])
    bearings, ranges = np.moveaxis(np.array(seen) / 1000, 2, 0)
    assert np.abs(bearings - math.pi / 2).max() < math.radians(3.1)
    assert ranges.mean() == pytest.approx(0.6, abs=0.05)
    assert ranges.std(axis=0).mean() > 0.08
    assert np.std(believed, axis=0).mean() < 0.5 * ranges.std(axis=0).mean()


def test_the_entry_league_has_one_robot_a_side_and_no_out_of_bounds():
    batch = match_for([None, None], load_scenario("entry-match"))
    batch.tick(Phases(kick_off=True))
    batch.command(0, Motion(left=1000), slice(None))
    for _ in range(60):
        batch.tick(Phases(move=True))
    robots = batch.state().robots
    assert [robot.present for robot in robots] == [True, False, True, False]
    assert robots[0].y == pytest.approx(0.61 - 0.11, abs=0.002)


def test_each_team_knows_its_own_size():
    sizes = []

    class Counting:
        def __init__(self, setup):
            sizes.append(setup.robots)

        def step(self, view):
            return Drive()

    for teams, size in (([Team("ours", Counting), None], 1), ([None, Team("theirs", Counting)], 2)):
        sizes.clear()
        match_for(teams, changed(MATCH, {"match.home_robots": 1})).tick()
        assert set(sizes) == {size}


def test_large_robots_always_find_room_at_a_kick_off():
    batch = match_for([None, None], changed(MATCH, {"robot.radius": 0.11}))
    for first in range(0, 64 * 300, 64):
        batch.schedule(first, 64)
        batch.tick(Phases(kick_off=True))
    assert all(robot.present for robot in batch.state().robots)


def test_a_robot_on_the_side_line_does_not_take_it_for_the_penalty_area():
    """Its centre has just crossed the line, near a corner, so the bearing points back into the field."""
    belief = Belief(dt=0.033, line=-2400, pose=Pose(x=-0.99, y=-0.73, located=True))
    correct_by_line(belief, Senses(line=1800), MATCH.setup())
    assert -0.83 < belief.pose.y < -0.76
    assert belief.line != NO_LINE


@pytest.mark.parametrize(("y", "robots", "pushes"), [(0.7, 2, False), (0.2, 2, True), (0.7, 1, True)])
def test_a_robot_that_may_be_the_teammate_is_not_pushed_into_a_wall(y, robots, pushes):
    belief = Belief(blind_s=0, pose=Pose(y=y - 0.19, located=True), first=Track(0, y, 0))
    allowed = guard(guard_rules(MATCH.limits), Motion(left=1000), belief, MATCH.setup()._replace(robots=robots))
    assert (allowed.left > 900) if pushes else (allowed.left <= 0)


def test_a_kick_off_keeps_what_the_robot_has_learned_about_its_delay():
    controller = always("stop")
    controller.step(Senses(**GOALS), 33)
    controller.belief.extra_delay = 0.1
    controller.reset()
    assert controller.belief == Belief(extra_delay=0.1)


@pytest.mark.parametrize("skills", [{"drive_gain": 0.0}, {"curve": 1e9}, {"curve": math.nan}, {"magic": 1.0}])
def test_a_policy_with_impossible_skills_is_refused(skills):
    with pytest.raises(ValueError, match="skill"):
        MatchBrain(untrained("table").brain.tables, skills=({}, skills))


@pytest.mark.parametrize("alike", [True, False])
def test_tuning_finds_the_numbers_that_matter_in_noise_and_leaves_the_rest_near_their_defaults(alike):
    tuner, random, curve = Tuner(alike), np.random.default_rng(0), Skills._fields.index("curve")

    def reward(logs):
        return -8 * (logs[:, 1, curve] - math.log(2)) ** 2 + random.normal(size=len(logs))

    for _ in range(600):
        changes = tuner.draw(random, 8)
        tuner.step(changes, reward(tuner.logs + changes) - reward(tuner.logs - changes), 0.01)
    factors = skills_at(tuner.logs) / USUAL_SKILLS
    assert factors[1, curve] == pytest.approx(2, rel=0.15)
    assert (factors[0, curve] == factors[1, curve]) == alike
    assert np.median(np.abs(np.log(factors))) < 0.2


def test_a_two_wheeled_robot_with_no_dribbler_learns_to_beat_a_script_on_the_same_robot():
    changes = {"robot.drive": "differential", "dribbler.catch_speed": 0, "learners.self-play.episodes": 12_000}
    fit = MatchFit(changed(MATCH, changes | {"match.half_s": 120}), seed=5)
    while not fit.finished:
        fit.advance()
    policy, _ = fit.export()
    assert policy.brain.skills_of(0).curve != USUAL_SKILLS.curve
    assert policy.brain.skills_of(0).pass_power == 1
    told = play_series([Team("ours", policy), open_team("chasers")], fit.scenario, 32, seed=77).fields()
    assert told["goals_for"] > 1.5 * told["goals_against"]
