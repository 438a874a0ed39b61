"""A match policy keeps to its robot's limits, whatever numbers its file holds."""

import math
import random
from dataclasses import replace

import pytest

from onboard.brain.controller import Controller
from onboard.brain.match.settings import MatchBrain
from onboard.brain.match.skills import MOST_CHANGE, USUAL_SKILLS
from onboard.brain.policy import decode_policy, encode_policy
from onboard.brain.signals import NO_LINE, Motion, Polar, Robots, Senses
from onboard.support.errors import InputError
from onboard.support.settings import merged
from tests.selfplay.test_match_brain import MATCH, untrained
from trainer.scenarios import as_table, changed

KINDS = {
    "differential": {"robot.drive": "differential"},
    "no kicker": {"kicker.speed": 0},
    "no dribbler": {"dribbler.catch_speed": 0},
    "infrared": {"ball.infrared": True},
    "sluggish": {"robot.lag": 5, "robot.acceleration": 0.1, "errors.delay_ticks": [15, 15]},
    "instant": {"robot.lag": 0, "robot.acceleration": 1000, "errors.delay_ticks": [0, 0]},
    "differing": {"second.robot.speed": 0.4, "second.robot.drive": "differential", "second.kicker.speed": 1},
}


def with_extreme_skills(scenario, draw):
    usual, policy = USUAL_SKILLS._asdict(), untrained("table", scenario=scenario)
    skills = tuple({name: usual[name] * MOST_CHANGE ** draw.randint(-1, 1) for name in usual} for _ in range(2))
    return replace(policy, brain=MatchBrain(policy.brain.tables, guard=scenario.limits, skills=skills))


@pytest.mark.parametrize("kind", KINDS)
def test_a_robot_keeps_to_its_own_limits_and_stops_once_it_is_blind(kind):
    scenario, draw = changed(MATCH, KINDS[kind]), random.Random(kind)
    controller, own = Controller(with_extreme_skills(scenario, draw), 1), scenario.for_robot(1)

    def polar():
        return Polar(draw.randint(-3142, 3142), draw.randint(1, 2000))

    def senses():
        things, line = [polar() for _ in range(5)], draw.choice([NO_LINE, polar().bearing])
        return Senses(*things, draw.random() < 0.3, line, robots=Robots(polar(), polar()))

    motions = [controller.step(senses(), 33).motion for _ in range(400)]
    assert 0 < max(math.hypot(motion.forward, motion.left) for motion in motions) <= 1000 * own.robot.speed + 1
    assert 0 < max(abs(motion.turn) for motion in motions) <= 1000 * own.robot.turn_rate
    assert max(motion.auto_kick for motion in motions) == 1000 * own.kicker.speed
    assert any(motion.left for motion in motions) == (own.robot.drive != "differential")
    assert any(motion.dribble for motion in motions) == bool(own.dribbler.catch_speed)

    blind = [controller.step(Senses(held=True, line=0), 33).motion for _ in range(60)]
    assert set(blind[16:]) == {Motion()}


@pytest.mark.parametrize(
    "changes",
    [
        {"robot": {"radius": 0}, "ball": {"radius": 0}},
        {"field": {"margin": 0}, "ball": {"radius": MATCH.field.width / 2}},
        {"field": {"length": 1e160}},
        {"errors": {"delay_ticks": [1e160, 1e160]}},
        {"second": {"kicker": {"speed": 1e308}}},
    ],
)
def test_a_file_with_impossible_numbers_is_refused(changes):
    policy = replace(untrained("network"), scenario=merged(as_table(MATCH), changes))
    with pytest.raises(InputError, match="cannot exist"):
        decode_policy(encode_policy(policy), "team.msgpack")
