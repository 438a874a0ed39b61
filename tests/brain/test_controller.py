import math

import numpy as np
import pytest

from onboard.brain.controller import Controller
from onboard.brain.policy import Policy, load_policy
from onboard.brain.senses import senses_from
from onboard.brain.settings import Action, Brain, Grid, StateSpace
from onboard.brain.signals import FAR, NO_LINE, Motion, Polar, Senses
from onboard.brain.words import state_words
from onboard.vision.sightings import Scene, Sighting
from tests.trained import trained
from trainer.scenarios import load_scenario

GRID = Grid((-90, -10, 10, 90), (0.5, 1.0))
SPACE = StateSpace(GRID, GRID, GRID, held=True)
ACTIONS = (
    Action("chase", forward=1, toward="ball", face="ball", turn=2),
    Action("back", forward=-1),
    Action("shoot", kick=3),
)


def controller(first=0, second=1):
    table = bytes([first, second]) * SPACE.size
    return Controller(Policy(Brain(SPACE, ACTIONS), {"passer": table}), "passer")


def words(robot, senses, elapsed_ms=33):
    return state_words(SPACE, robot.step(senses, elapsed_ms).state)


@pytest.mark.parametrize(
    ("ball", "phrase"),
    [
        (Polar(174, 499), "ball ahead under 0.5 m"),
        (Polar(175, 500), "ball 10-90 deg left 0.5-1 m"),
        (Polar(-176, FAR), "ball 10-90 deg right over 1 m"),
        (Polar(3142, 1), "ball behind under 0.5 m"),
        (Polar(-3142, 1), "ball behind under 0.5 m"),
        (Polar(), "ball lost"),
    ],
)
def test_cells_at_their_edges(ball, phrase):
    assert words(controller(), Senses(ball))[0] == phrase


def test_a_teammate_is_remembered_then_lost_then_gone_then_back():
    robot, seen = controller(), Senses(mate=Polar(0, 700))
    story = [
        words(robot, senses, ms)[2]
        for senses, ms in [(seen, 33), *((Senses(), ms) for ms in (200, 1, 1798, 1)), (seen, 33)]
    ]
    here = "teammate ahead 0.5-1 m"
    assert story == [here, here, "teammate lost", "teammate lost", "teammate gone", here]


def test_a_stall_takes_the_second_choice_and_then_every_other():
    robot, senses = controller(), Senses(Polar(0, 700), mate=Polar(0, 700))
    assert [robot.step(senses, 500).action for _ in range(14)] == [0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 0, 0, 1, 1]
    assert robot.step(senses._replace(ball=Polar(0, 300)), 33).action == 0


def test_dithering_between_two_states_is_a_stall_too():
    robot, mate = controller(), Polar(0, 700)
    actions = [robot.step(Senses(Polar(170 + 10 * (tick % 2), 700), mate=mate), 250).action for tick in range(8)]
    assert actions == [0, 0, 0, 0, 0, 1, 1, 1]


def test_the_opening_counts_while_the_ball_is_held():
    space = load_scenario("junior").state
    robot = Controller(Policy(Brain(space, ACTIONS), {"passer": bytes(2 * space.size)}), "passer")
    senses = Senses(Polar(0, 111), Polar(100, 900), opening=Polar(0, 250))
    free, held = (state_words(space, robot.step(senses._replace(held=held), 33).state) for held in (False, True))
    assert free == ["ball ahead under 0.18 m", "goal 0-20 deg left 0.7-1 m", "teammate lost"]
    assert held == ["ball held", *free[1:], "opening ahead 14-17 deg wide"]


def test_steering_follows_the_ball_within_one_state_and_stops_when_it_is_lost():
    robot = controller()
    assert robot.step(Senses(Polar(300, 700)), 33).motion[:3] == pytest.approx((955, 296, 1200), abs=2)
    assert robot.step(Senses(Polar(1500, 700)), 33).motion[:3] == pytest.approx((71, 997, 2000), abs=2)
    assert robot.step(Senses(), 300).motion == Motion()


def test_a_robot_that_sees_nothing_does_nothing():
    policy = load_policy(trained("midsize"))
    robot = Controller(policy, "passer")
    assert robot.step(Senses(Polar(0, 700)), 33).motion != Motion()
    assert {robot.step(Senses(held=True), 250).motion for _ in range(100)} == {Motion()}


def test_a_kick_needs_the_ball():
    robot = controller(first=2)
    assert [robot.step(Senses(Polar(0, 111), held=held), 33).motion.kick for held in (False, True)] == [0, 3000]


def test_senses_follow_the_attacked_goal():
    yellow, blue = Sighting((0, 0), 7.0, math.inf, 0.5, 0.6, 0.2), Sighting((0, 0), -1.0, 0.0)
    senses = senses_from(Scene(yellow=yellow, blue=blue), "yellow", False, None)
    assert (senses.goal, senses.opening, senses.own_goal) == (Polar(717, FAR), Polar(600, 200), Polar(-1000, 1))
    assert senses_from(Scene(yellow=yellow, blue=blue), "blue", False, None).goal == Polar(-1000, 1)


def test_no_sighting_however_wrong_makes_the_guard_speed_the_robot_up():
    random, robot = np.random.default_rng(0), Controller(load_policy(trained("junior")), "passer")
    retreat = 1000 * load_scenario("junior").guard.retreat_speed
    for _ in range(5000):
        things = [
            Polar(int(random.integers(-3142, 3143)), int(random.choice([0, 1, 200, 900, 2500, FAR]))) for _ in range(5)
        ]
        robot.track(Senses(*things, line=int(random.choice([NO_LINE, random.integers(-3142, 3143)]))), 33)
        wanted = Motion(*map(int, random.integers(-700, 700, 2) * random.integers(2)))
        assert math.hypot(*robot.guard(wanted)[:2]) <= max(math.hypot(*wanted[:2]), retreat) + 3
