"""Use only the policy, with your own vision and motors: python examples/own_controller.py team.msgpack"""

import sys

from onboard.brain.controller import Controller
from onboard.brain.policy import load_policy
from onboard.brain.signals import Polar, Senses

policy = load_policy(sys.argv[1])
controller = Controller(policy, "passer")

# Do this for every frame, and call controller.reset() at each kick-off.
# Bearings are milliradians to the left of ahead, ranges millimetres. Leave out what is not in sight.
senses = Senses(ball=Polar(0, 300), goal=Polar(200, 1400), mate=Polar(1570, 1400), held=False)
decision = controller.step(senses, elapsed_ms=33)
print(decision.motion)
