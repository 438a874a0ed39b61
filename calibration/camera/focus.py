"""Finding the lens position at which the mirror is sharpest."""

import math
from contextlib import suppress

import numpy as np

from calibration.mirror import find_mirror
from onboard.cameras.blur import measure_blur
from onboard.cameras.live import LiveCamera
from onboard.support.errors import InputError
from onboard.vision.settings import Mirror

SWEEP_STEPS = 12
HALVINGS = 3


def find_focus(camera: LiveCamera) -> float:
    """Leave the lens at its best position, and return that. The camera must have a focus motor."""
    assert camera.limits.focus
    positions, step = np.linspace(*camera.limits.focus, SWEEP_STEPS + 1, retstep=True)
    # Far from the focus, all pictures measure alike, so there is no slope to follow until the whole range is swept.
    blurs: dict[float, float] = {}
    for position in positions.tolist():
        reached = camera.set_focus(position)
        blurs[reached] = _blur(camera, None)
        if reached < position - step / 2:
            break
    if min(blurs.values()) == math.inf:
        raise InputError("The camera", "shows nothing to focus on", "Put the robot on a lit field, and try again.")

    best, mirror = camera.set_focus(min(blurs, key=blurs.__getitem__)), None
    with suppress(InputError):
        mirror = find_mirror(camera.read().image)
    blurs = {best: _blur(camera, mirror)}
    for halving in range(1, HALVINGS + 1):
        for side in (-1, 1):
            reached = camera.set_focus(best + side * float(step) / 2**halving)
            blurs[reached] = _blur(camera, mirror)
        best = min(blurs, key=blurs.__getitem__)
    return camera.set_focus(best)


def _blur(camera: LiveCamera, mirror: Mirror | None) -> float:
    blur = measure_blur(camera.read().image, mirror)
    return blur.width_px if blur else math.inf
