"""The shape of a drill's network, and how its robot kicks. A policy file carries these."""

from itertools import pairwise
from typing import Annotated

from msgspec import Meta

from onboard.brain.network.inputs import INPUTS
from onboard.brain.network.outputs import OUTPUTS
from onboard.brain.settings import Guard
from onboard.support.settings import Settings

Hidden = Annotated[tuple[Annotated[int, Meta(ge=1, le=256)], ...], Meta(max_length=4)]


class NetworkBrain(Settings, frozen=True):
    hidden: Hidden
    """The width of each hidden layer."""
    decision_s: Annotated[float, Meta(ge=0.005, le=3)]
    auto_kick: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """The power at which the board's automatic kick is always armed. Zero leaves it off."""
    guard: Guard | None = None

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """One role's arrays: the middle and scale of each input, then each layer with its biases as the last row."""
        return [(2, len(INPUTS)), *((n + 1, m) for n, m in pairwise((len(INPUTS), *self.hidden, len(OUTPUTS))))]
