"""From a drill network's outputs to a motion."""

from typing import NamedTuple

from onboard.brain.belief.motion import is_blind
from onboard.brain.belief.state import Belief
from onboard.brain.geometry import shortened
from onboard.brain.setup import Setup
from onboard.brain.signals import Motion

_SOFTEST = 0.3


class Outputs(NamedTuple):
    """Each is from -1 to 1. The first three are shares of the robot's best."""

    forward: float
    left: float
    turn: float
    kick: float
    """Above zero, the robot kicks as soon as it holds the ball."""
    power: float
    """From the softest kick to the hardest."""


OUTPUTS = Outputs._fields


def motion_of(outputs: Outputs, belief: Belief, setup: Setup, auto_kick: float) -> Motion:
    """A robot that sees nothing at all, as with a covered mirror, does nothing."""
    scale = 0.0 if is_blind(belief) else 1000.0
    forward, left = shortened(outputs.forward, outputs.left if setup.sideways else 0.0, 1.0)
    power = _SOFTEST + (1.0 - _SOFTEST) * 0.5 * (outputs.power + 1.0)
    kick = power if (outputs.kick > 0.0) & (belief.held != 0) else 0.0
    return Motion(
        int(scale * setup.speed * forward),
        int(scale * setup.speed * left),
        int(scale * setup.turn_rate * outputs.turn),
        int(scale * setup.kick_speed * kick),
        int(scale * setup.kick_speed * auto_kick),
        (scale > 0.0) & (setup.catch_speed > 0.0),
    )


def is_due(waited_ms: int, elapsed_ms: int, period_ms: int) -> bool:
    """Whether this frame is the one nearest to the time of the next decision."""
    return 2 * waited_ms + elapsed_ms >= 2 * period_ms
