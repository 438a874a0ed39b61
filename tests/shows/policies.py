"""Match policies that are written out, so that a test knows what they do and why."""

import numpy as np

from onboard.brain.match.features import FEATURES, MATCH_ROLES
from onboard.brain.match.models import layer_shapes, split
from onboard.brain.match.options import CHOICES
from onboard.brain.match.settings import MatchBrain
from onboard.brain.policy import MatchPolicy
from trainer.scenarios import as_table, load_scenario

OPTION = {name: number for number, name in enumerate(name for options in CHOICES for name in options)}
HOLDING = MATCH_ROLES.index("holding the ball")
KEEPS_BEYOND = 0.7


def match_policy(changes=None, network=False):
    """It fetches a ball that is near, keeps goal while the ball is far, and shoots at the opening."""
    scenario = load_scenario("junior-match", changes)
    tables = {"role": (HOLDING - 0.5,)}, {"ball_range": (KEEPS_BEYOND,)}
    brain = MatchBrain(**({"hidden": (2,)} if network else {"tables": tables}), guard=scenario.limits)
    weights = np.zeros(sum(rows * columns for rows, columns in layer_shapes(brain)), np.float32)
    if network:
        inputs, hidden, out = split(brain, weights)
        for unit, (name, (edge,)) in enumerate(pair for table in tables for pair in table.items()):
            inputs[:, FEATURES.index(name)] = edge, 1000
            hidden[FEATURES.index(name), unit] = 1 / 3
        holding, far, always = out
    else:
        ((always, holding, _, far),) = split(brain, weights)
    always[OPTION["fetch the ball"]] = 1
    far[OPTION["keep goal"]] = 2
    holding[[OPTION["charge"], OPTION["the opening"], OPTION["shoot when aimed"]]] = 4
    return MatchPolicy(brain, weights, as_table(scenario), "by hand")
