"""The compiled brain and the robot's plain one, given the same sightings and the same clock."""

import numpy as np
import pytest

from onboard.brain.controller import Controller, player_of
from onboard.brain.policy import Policy, load_policy
from onboard.brain.settings import ROLES
from onboard.players.teams import Team
from tests.trained import trained
from trainer.scenarios import as_table, changed, load_scenario, scenario_of
from trainer.world.batch import DrillBatch, Equipment, Phases
from trainer.world.choosers import chooser_of
from trainer.world.teams import drill_for

LANES = 8
PRACTICE = {
    "training.no_stalls": 0,
    "training.alone": 0.3,
    "training.anywhere": 0.5,
    "robot.speed": 0.7,
    "attempt.time_limit": 4,
}


def side_by_side(policy, batch, ticks):
    """Yield each playing robot's number, lane and plain controller, once it has decided as the compiled one did."""
    setups = [batch.scenario.setup(number) for number in range(2)]
    plain = [[None, None] for _ in range(LANES)]
    batch.schedule(0, lanes=LANES)
    states = set()
    for _ in range(ticks):
        batch.tick()
        for lane, controllers in enumerate(plain):
            world = batch.state(lane)
            if world.tick == 1:  # Each episode has new robots.
                controllers[:] = (Controller.of(player_of(policy, s), s, policy.brain.guard) for s in setups)
            for number, controller in enumerate(controllers):
                if world.robots[number].present:
                    decision = controller.step(batch.senses(number, lane), batch.elapsed_ms(lane))
                    memory = batch.table_memory(number, lane)
                    assert decision == (memory.state, memory.action, batch.motion(number, lane))
                    states.add(decision.state)
                    yield number, lane, controller
    assert len(states) > 150
    assert batch.state().episode >= LANES


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("midsize", {}),
        ("junior", {"radio.rate": 15}),
        ("junior", {"errors.dropped": 0.85}),
        ("junior", {"camera.fps": 17, "robot.gyro": True}),
        ("junior", {"camera.fps": 90, "attempt.time_limit": 2}),
    ],
)
def test_identical_beliefs_states_actions_and_motions(name, changes):
    policy = load_policy(trained(name))
    scenario = changed(scenario_of(policy), PRACTICE | changes)
    whole_belief = Equipment(scenario.setups, policy.brain.guard)
    batch = DrillBatch(scenario, seed=5, brain=policy.brain, equipment=whole_belief, training=True)
    batch.choose_by(chooser_of(policy))
    for number, lane, controller in side_by_side(policy, batch, 200):
        assert controller.belief == batch.belief(number, lane)


def test_two_robots_that_differ_line_up_and_face_their_path_identically():
    parts = {"dribbler.catch_speed": 0, "second.robot.drive": "differential", "second.robot.speed": 1.2}
    scenario, rng = load_scenario("junior", PRACTICE | parts), np.random.default_rng(0)
    tables = {role: rng.integers(len(scenario.actions), size=2 * scenario.state.size, dtype="u1") for role in ROLES}
    policy = Policy(scenario.brain, {role: table.tobytes() for role, table in tables.items()}, as_table(scenario))
    batch = drill_for(Team("ours", policy), scenario, seed=5, training=True)
    assert sum(1 for _ in side_by_side(policy, batch, 200)) > 200 * LANES


@pytest.mark.parametrize("name", ["midsize", "junior"])
@pytest.mark.parametrize("dropped", [0.02, 0.85])
def test_what_scoring_leaves_out_of_the_belief_changes_no_motion(name, dropped):
    policy = load_policy(trained(name))
    scenario = changed(scenario_of(policy), PRACTICE | {"errors.dropped": dropped})
    batch = drill_for(Team(name, policy), scenario, seed=5, training=True)
    assert sum(1 for _ in side_by_side(policy, batch, 300)) > 300 * LANES


@pytest.mark.parametrize("fps", [17, 30, 90])
def test_the_brains_clock_is_true(fps):
    """Ticks of a whole 33 ms would lose a tenth of a second in ten."""
    batch, total_ms = DrillBatch(load_scenario("junior", {"camera.fps": fps})), 0
    for tick in range(1, 10 * fps + 1):
        batch.tick(Phases(kick_off=True, look=True, move=True))
        total_ms += batch.elapsed_ms()
        assert abs(total_ms - 1000 * tick / fps) <= 0.501
    assert (total_ms, batch.belief(0).playing_s) == (10_000, pytest.approx(10))
