"""How far a robot's belief of its own pose is from the truth."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from onboard.brain.belief.state import Pose
from trainer.world.state import RobotState


def pose_error(believed: Pose, true: RobotState) -> tuple[float, float]:
    """Metres and degrees. A robot that is lost has NaN for both."""
    if not believed.located:
        return math.nan, math.nan
    turn = math.remainder(math.atan2(believed.sin, believed.cos) - true.heading, math.tau)
    return math.hypot(believed.x - true.x, believed.y - true.y), abs(math.degrees(turn))


class PoseErrors(NamedTuple):
    located: float
    """The share of the ticks in play in which the robot had a pose. The errors are of those ticks."""
    median_m: float
    p95_m: float
    median_deg: float
    p95_deg: float

    @classmethod
    def of(cls, errors: NDArray[np.float32]) -> Self | None:
        known = errors[~np.isnan(errors[:, 0])]
        if not len(known):
            return None
        return cls(len(known) / len(errors), *np.percentile(known, (50, 95), axis=0).T.ravel().tolist())

    def __str__(self) -> str:
        return (
            f"The pose was known in {self.located:.1%} of the ticks. It was off by {self.median_m:.3f} m and "
            f"{self.median_deg:.1f}° at the median, and by under {self.p95_m:.3f} m and {self.p95_deg:.1f}° in 95%."
        )
