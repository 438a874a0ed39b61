"""A match policy on the robot and in the trainer, and its file."""

import math
import random
from dataclasses import astuple, replace

import numpy as np
import pytest

from onboard.brain.belief.motion import pass_commands
from onboard.brain.belief.state import Belief
from onboard.brain.controller import Controller
from onboard.brain.match.features import FEATURES
from onboard.brain.match.models import layer_shapes
from onboard.brain.match.options import CHOICES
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


def untrained(model, seed=0, scenario=MATCH):
    """Random preferences use every option, which a trained policy does not."""
    shape = {"tables": tables_for(MATCH.setup())} if model == "table" else {"hidden": (16, 8)}
    brain = MatchBrain(**shape, guard=scenario.limits, skills=({}, {"turn_gain": 7.1}))
    weights = np.random.default_rng(seed).normal(size=sum(map(math.prod, layer_shapes(brain)))).astype(np.float32)
    return decode_policy(encode_policy(MatchPolicy(brain, weights, as_table(scenario))), "a random policy")


ODD_ROBOTS = {
    "robot.wheels_deg": [60, 180, 300],
    "kicker.speed": 0,
    "ball.infrared": True,
    "radio.rate": 0,
    "second.robot": {"drive": "differential", "wheels_deg": [90, 270], "speed": 2.5},
    "second.kicker.speed": 2,
    "second.dribbler.catch_speed": 0,
}


@pytest.mark.parametrize(
    ("model", "fps", "changes"),
    [("table", 30, {}), ("table", 17, {}), ("table", 90, {}), ("network", 30, {}), ("table", 30, ODD_ROBOTS)],
)
def test_the_robot_and_the_trainer_agree_on_every_tick(model, fps, changes):
    scenario = changed(MATCH, {"camera.fps": fps, "match.half_s": 150 / fps} | changes)
    policy = untrained(model, scenario=scenario)
    batch = match_for([Team("home", policy), Team("away", policy)], scenario, seed=3)
    batch.schedule(0, LANES)
    plain = {(number, lane): Controller(policy, number % 2) for number in range(4) for lane in range(LANES)}
    restarts, actions = {}, set()
    for _ in range(280):
        batch.tick(Phases(kick_off=True, look=True, choose=True, steer=True, guard=True))
        for (number, lane), controller in plain.items():
            robot = batch.state(lane).robots[number]
            if batch.state(lane).tick == 0:  # Each match has new robots.
                controller = plain[number, lane] = Controller(policy, number % 2)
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
    scenario = changed(MATCH, ODD_ROBOTS | {"second.robot.speed": 1.5}) if seed > 1 else MATCH
    controller, draw = Controller(untrained("table", seed, scenario), seed % 2), random.Random(seed)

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


@pytest.mark.parametrize("changes", [{}, ODD_ROBOTS])
def test_a_robot_that_sees_nothing_does_nothing(changes):
    controller = Controller(untrained("table", scenario=changed(MATCH, changes)), 1)
    assert {controller.step(Senses(), 33).motion for _ in range(60)} == {Motion()}


def test_every_feature_is_in_some_table():
    assert {name for table in tables_for(MATCH.setup()) for name in table} == set(FEATURES)


@pytest.mark.parametrize("model", ["table", "network"])
def test_a_file_keeps_its_weights_and_is_refused_without_them(model):
    policy = untrained(model)
    again = decode_policy(encode_policy(policy), "again")
    assert (again.brain, again.weights.tolist()) == (policy.brain, policy.weights.tolist())
    with pytest.raises(InputError, match="invalid weights"):
        decode_policy(encode_policy(replace(policy, weights=policy.weights[:-1])), "short")


def always(*options, scenario=MATCH):
    brain = MatchBrain(({"role": (0.5,)},), guard=scenario.limits)
    names = [name for choice in CHOICES for name in choice]
    weights = np.tile(np.isin(names, options), 2).astype(np.float32)
    return Controller(MatchPolicy(brain, weights, as_table(scenario)), 0)


@pytest.mark.parametrize("handling", ["shoot when aimed", "kick at once"])
def test_a_lost_robot_does_not_kick_but_one_that_knows_its_place_does(handling):
    lost, located = always("stop", "the opening", handling), always("stop", "the opening", handling)
    for _ in range(5):
        assert lost.step(Senses(own_goal=Polar(0, 600), held=True), 33).motion.auto_kick == 0
        motion = located.step(Senses(goal=Polar(0, 1169), own_goal=Polar(3142, 1169), held=True), 33).motion
    assert motion.auto_kick == 3000


def test_a_teammate_that_does_not_know_its_place_is_not_put_on_the_centre_spot():
    controller, goals = always("charge"), {"goal": Polar(0, 1370), "own_goal": Polar(3142, 970)}
    senses = Senses(ball=Polar(0, 200), **goals, radio=Report(heard=True, playing=True, located=False))
    assert controller.step(senses, 33).motion.forward > 1400


def test_a_stuck_line_sensor_does_not_drive_a_blind_robot():
    controller = always("charge")
    assert {controller.step(Senses(line=0), 33).motion for _ in range(60)} == {Motion()}


@pytest.mark.parametrize("fps", [17, 30, 38, 40, 50, 60, 90])
def test_the_belief_waits_out_the_delay_at_any_frame_rate(fps):
    belief, setup, waited = Belief(dt=1 / fps), MATCH.setup()._replace(delay=0.2), 0.0
    belief.sent.forward = 1.0
    for _ in range(fps):
        pass_commands(belief, Senses(), setup)
        waited += (1 - belief.arrived.forward) / fps
    assert waited == pytest.approx(0.2, abs=1 / 30)


def test_one_guard_setting_in_a_file_keeps_the_rest_of_a_matchs(tmp_path):
    (tmp_path / "ours.toml").write_text('base = "junior-match"\n[guard]\nwall = 0.1\n')
    assert load_scenario(tmp_path / "ours.toml").limits == MATCH.limits
    assert MATCH.limits.look_ahead


def test_fast_robots_do_not_pass_through_each_other():
    fast = changed(MATCH, {"robot.speed": 4, "robot.acceleration": 1000, "robot.lag": 0})
    batch = match_for([None, None], fast)
    batch.tick(Phases(kick_off=True))
    batch.place_robot(0, -np.linspace(0.3, 0.6, 64), 0.6)
    batch.place_robot(2, 0.4, 0.6, np.pi)
    for number in (0, 2):
        batch.command(number, Motion(forward=4000), slice(None))
    for _ in range(8):
        batch.tick(Phases(move=True))
    assert all(batch.state(lane).robots[0].x < batch.state(lane).robots[2].x for lane in range(64))


def test_a_spot_in_a_penalty_area_is_refused():
    with pytest.raises(InputError, match="penalty area"):
        changed(MATCH, {"match.spot": [1.0, 0]})
