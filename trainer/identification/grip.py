"""How hard the dribbler can pull: more than whenever it kept the ball, and less than when it lost it."""

import numpy as np

from trainer.identification.driving import Driving, undisturbed
from trainer.identification.findings import Estimate, Finding
from trainer.identification.trace import Trace, stretches
from trainer.scenarios.schema import World

_NOTICED_S = 0.15
"""A ball that has slipped stays in the sensor for up to this long."""
_CAUGHT_S = 0.25
_MODEL_ERROR = 0.1


def grip_finding(trace: Trace, driving: Driving, base: World) -> Finding:
    path, time, delay = driving.path, trace.time, driving.body.delay
    facing = np.exp(1j * path.heading)
    mouth_velocity = (path.velocity + 1j * path.turn * (base.robot.radius + base.ball.radius)) * facing
    needed = np.append(0, np.diff(mouth_velocity) / np.diff(time)) / facing
    pull = np.hypot(np.minimum(needed.real, 0), needed.imag)  # The body itself pushes the ball forward.
    trying = undisturbed(trace, base) & ~trace.lately(~trace.dribble | (trace.kick > 0), delay + _NOTICED_S)
    most_kept, losses = 0.0, []
    for hold in stretches(trace.held & trying):
        frames = np.array(hold)[time[hold] > time[hold[0]] + _CAUGHT_S]
        kept = float(pull[frames[time[frames] < time[hold[-1]] - _NOTICED_S]].max(initial=0))
        most_kept = max(most_kept, kept)
        if kept and hold.stop < len(time) and not trace.held[hold.stop] and pull[frames].max() > kept:
            losses.append((kept, pull[frames].max()))
    if not losses:
        note = f"it never lost the ball, and pulled with up to {most_kept:.1f} m/s²"
        return Finding("dribbler.grip", "m/s²", None, note if most_kept else "the robot never dribbled")
    low, high = np.median(losses, axis=0).tolist()
    found = Estimate((low + high) / 2, (1 - _MODEL_ERROR) * low, (1 + _MODEL_ERROR) * high)
    return Finding("dribbler.grip", "m/s²", found.within(0.1))
