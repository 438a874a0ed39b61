"""The compiled controller and the robot's plain one, given the same sightings."""

import numpy as np
import pytest

from onboard.brain.controller import Controller
from onboard.brain.policy import load_policy
from onboard.brain.settings import ROLES
from onboard.brain.signals import Motion, Polar, Senses
from tests.trained import trained
from trainer.scenarios import changed, scenario_of
from trainer.world.batch import DrillBatch, Phases
from trainer.world.choosers import chooser_of

THINGS = ("ball", "goal", "mate", "opening", "own_goal")
LANES = 20


@pytest.mark.parametrize("name", ["midsize", "junior"])
@pytest.mark.parametrize("dropped", [0.02, 0.85])
def test_identical_states_actions_and_motions(name, dropped):
    policy = load_policy(trained(name))
    changes = {"errors.dropped": dropped, "training.alone": 0.3, "training.anywhere": 0.5, "robot.speed": 0.7}
    batch = DrillBatch(changed(scenario_of(policy), changes), seed=5, brain=policy.brain, training=True)
    batch.schedule(0, lanes=LANES)
    chooser, states = chooser_of(policy), set()
    plain = {(number, lane): Controller(policy, role) for number, role in enumerate(ROLES) for lane in range(LANES)}
    for _ in range(400):
        batch.tick(Phases(kick_off=True, look=True, choose=True, steer=True, guard=True), chooser)
        for (number, lane), controller in plain.items():
            robot = batch.robots[number]
            if batch.pitch["tick"][lane] == 0:
                controller.reset()
            if robot["present"][lane]:
                things = [Polar(*(int(robot[t][key][lane]) for key in ("seen_bearing", "seen_range"))) for t in THINGS]
                decision = controller.step(
                    Senses(*things, bool(robot["held"][lane]), int(robot["seen_line"][lane])), 33
                )
                motion = Motion(*(robot["motion"][field][lane] for field in Motion._fields))
                assert decision == (robot["state"][lane], robot["action"][lane], motion)
                states.add(decision.state)
        batch.tick(Phases(move=True))
    assert len(states) > 300
    assert np.any(batch.pitch["episode"] >= LANES) or dropped > 0.5
