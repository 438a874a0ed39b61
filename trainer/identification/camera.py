"""The camera's errors: what is left of the goals' sightings once the motion is fitted."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.stats import binomtest

from trainer.identification.driving import RANGE_SCALE, Driving
from trainer.identification.findings import Estimate, Finding, if_sharp
from trainer.identification.trace import Array, Trace

_WILD = 4.0
"""Standard deviations. A reading beyond this was of something else."""


def _half_width(errors: Array, noise: float) -> Estimate:
    """Of the uniform spread with the same variance, which is how a scenario gives noise."""
    windows = [row[np.abs(row) < _WILD * noise] for row in errors]
    variances = [3 * float(np.mean(row**2)) for row in windows if len(row)]
    return Estimate(*np.sqrt(Estimate.mean_of(variances, 0.0, 0.02 * float(np.mean(variances))).within(0.0)).tolist())


def camera_findings(trace: Trace, driving: Driving) -> Iterator[Finding]:
    bearing = _half_width(driving.bearing_errors, driving.noise[0])
    yield Finding("errors.bearing_deg", "°", Estimate(*map(math.degrees, bearing)))
    yield Finding("errors.range", "", _half_width(driving.range_errors, driving.noise[1]))
    scale = driving.solution.estimate(lambda shared: float(shared[RANGE_SCALE]), 0.005)
    yield if_sharp("seen range ÷ true", "", scale, 0.1, "the goals' ranges were seen too seldom")

    # A thing that is gone for one frame was dropped. One that is gone for longer was hidden.
    seen = np.isfinite(np.c_[trace.ball.bearing, trace.goals.bearing]) & trace.playing[:, None]
    between = seen[:-2] & seen[2:] & trace.playing[1:-1, None]
    dropped = binomtest(int((between & ~seen[1:-1]).sum()), max(int(between.sum()), 1))
    yield Finding("errors.dropped", "", Estimate(*map(float, (dropped.statistic, *dropped.proportion_ci()))))
    steps = np.diff(trace.time)[trace.playing[1:]]
    step = Estimate.mean_of(steps.tolist(), 0.0005)
    yield Finding("camera.fps", "1/s", Estimate(1 / step.value, 1 / step.high, 1 / step.low))
