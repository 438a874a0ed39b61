"""The decisions that a match policy makes when it plays against itself."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain.match.features import FEATURES
from onboard.brain.match.models import SPANS, Floats
from onboard.brain.match.words import HOLDING
from onboard.brain.policy import MatchPolicy
from onboard.players.teams import Team
from trainer.scenarios import MatchScenario
from trainer.world.choosers import decision_ticks
from trainer.world.teams import match_for

_DECISIONS_A_ROBOT = 600


class Decisions(NamedTuple):
    """Each array has a row for each decision."""

    values: Floats
    """One column for each of the FEATURES."""
    options: NDArray[np.int32]
    """The option that was taken for each of the CHOICES."""
    lanes: NDArray[np.int64]
    """Decisions in different lanes come from different matches."""

    def feature(self, name: str) -> Floats:
        return self.values[:, FEATURES.index(name)]

    def where(self, kept: NDArray[np.bool_]) -> "Decisions":
        return Decisions(self.values[kept], self.options[kept], self.lanes[kept])

    @property
    def holding(self) -> NDArray[np.bool_]:
        return np.asarray(self.feature("role") == HOLDING)


def decisions_of(policy: MatchPolicy, scenario: MatchScenario) -> Decisions:
    batch, parts = match_for([Team("", policy)] * 2, scenario), []
    for _ in range(_DECISIONS_A_ROBOT):
        batch.run(decision_ticks(policy.brain.decision_s, scenario.camera.fps))
        robots, lanes = np.nonzero(batch.trail.on_field[0])
        parts.append((batch.trail.values[0, robots, :, lanes], batch.trail.options[0, robots, :, lanes], lanes))
    values, options, lanes = (np.concatenate(part) for part in zip(*parts, strict=True))
    return Decisions(values, options - np.array(SPANS, np.int32)[:, 0], lanes)
