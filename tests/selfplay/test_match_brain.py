"""A match policy on the robot and in the trainer, and its file."""

import math
import random
from dataclasses import astuple, replace

import numpy as np
import pytest

from onboard.brain.controller import Controller
from onboard.brain.match.features import FEATURES
from onboard.brain.match.models import layer_shapes
from onboard.brain.match.settings import MatchBrain
from onboard.brain.policy import MatchPolicy, decode_policy, encode_policy
from onboard.brain.signals import FAR, NO_LINE, Motion, Polar, Report, Robots, Senses
from onboard.players.teams import Team
from onboard.support.errors import InputError
from trainer.learners.selfplay.design import tables_for
from trainer.scenarios import as_table, changed, load_scenario
from trainer.world.batch import Phases
from trainer.world.teams import match_for

MATCH = load_scenario("junior-match")
LANES = 3


def untrained(model, seed=0):
    """Random preferences use every option, which a trained policy does not."""
    shape = {"tables": tables_for(MATCH.setup())} if model == "table" else {"hidden": (16, 8)}
    brain = MatchBrain(**shape, guard=MATCH.limits)
    weights = np.random.default_rng(seed).normal(size=sum(map(math.prod, layer_shapes(brain)))).astype(np.float32)
    return decode_policy(encode_policy(MatchPolicy(brain, weights, as_table(MATCH))), "a random policy")


@pytest.mark.parametrize(("model", "fps"), [("table", 30), ("table", 17), ("table", 90), ("network", 30)])
def test_the_robot_and_the_trainer_agree_on_every_tick(model, fps):
    policy = untrained(model)
    scenario = changed(MATCH, {"camera.fps": fps, "match.half_s": 150 / fps})
    batch = match_for([Team("home", policy), Team("away", policy)], scenario, seed=3)
    batch.schedule(0, LANES)
    plain = {(number, lane): Controller(policy, number % 2) for number in range(4) for lane in range(LANES)}
    restarts, actions = {}, set()
    for _ in range(280):
        batch.tick(Phases(kick_off=True, look=True, choose=True, steer=True, guard=True))
        for (number, lane), controller in plain.items():
            robot = batch.state(lane).robots[number]
            if restarts.get((number, lane)) != robot.restarts:
                restarts[number, lane] = robot.restarts
                controller.reset()
            if robot.present:
                controller.track(batch.senses(number, lane), batch.elapsed_ms(lane))
                assert controller.belief == batch.belief(number, lane)
                decision = controller.decide()
                assert controller.guard(decision.motion) == batch.motion(number, lane)
                actions.add(decision.action)
        batch.tick(Phases(move=True))
    assert len(actions) > (100 if model == "table" else 5)
    assert min(restarts.values()) > 1


def _numbers(value):
    return [number for item in value for number in _numbers(item)] if isinstance(value, tuple) else [value]


@pytest.mark.parametrize("seed", range(4))
def test_no_senses_however_wild_break_the_belief_or_exceed_the_robot(seed):
    controller, draw = Controller(untrained("table", seed), seed % 2), random.Random(seed)

    def polar():
        return Polar(draw.randint(-3142, 3142), draw.choice([0, 1, FAR, draw.randint(1, 3000), draw.randint(1, 3000)]))

    for _ in range(1500):
        told = [draw.randint(-30_000, 30_000) for _ in range(6)]
        radio = Report(draw.random() < 0.3, True, True, *told[:2], False, draw.randint(0, 200), *told[2:])
        line, widths = draw.choice([NO_LINE, draw.randint(-3142, 3142)]), (draw.randint(0, 3000) for _ in range(2))
        things = [polar() for _ in range(5)]
        senses = Senses(*things, draw.random() < 0.1, line, *widths, Robots(polar(), polar(), polar()), radio=radio)
        motion = controller.step(senses, draw.choice([0, 1, 33, 33, 1000])).motion
        assert all(abs(number) < 1e6 for number in _numbers(astuple(controller.belief)))
        assert math.hypot(motion.forward, motion.left) <= 1501
        assert abs(motion.turn) <= 6000


def test_a_robot_that_sees_nothing_does_nothing():
    controller = Controller(untrained("table"), 0)
    assert {controller.step(Senses(), 33).motion for _ in range(60)} == {Motion()}


def test_every_feature_is_in_some_table():
    assert {name for table in tables_for(MATCH.setup()) for name in table} == set(FEATURES)


@pytest.mark.parametrize("model", ["table", "network"])
def test_a_file_keeps_its_weights_and_is_refused_without_them(model):
    policy = untrained(model)
    again = decode_policy(encode_policy(policy), "again")
    assert (again.brain, again.weights.tolist()) == (policy.brain, policy.weights.tolist())
    with pytest.raises(InputError, match="every weight"):
        decode_policy(encode_policy(replace(policy, weights=policy.weights[:-1])), "short")
