"""Whether the field in the photos has the size that the user chose."""

from collections.abc import Sequence

import numpy as np

from calibration.lines.align import COARSE, COARSE_POINTS, FINE, FINE_POINTS, Alignment, refine, thinned
from calibration.lines.field import of_any_size
from calibration.lines.ridges import Ridges
from onboard.support.errors import InputError

LEAST_GAIN, MOST_GROWTH = 6.0, 0.055
"""A fit that costs this much less must not need a length or width that differs by more than this share."""


def resized(found: Alignment, ridges: Sequence[Ridges]) -> Alignment | None:
    """A clearly better fit with another length and width, if there is one. A file of lines is taken as measured.

    A smaller field fits almost as well as the right one, with every range wrong. Only the penalty areas and the centre
    circle show the difference.
    """
    size = found.model.field.dimensions
    if size is None:
        return None
    few, many = ([thinned(view, count) for view in ridges] for count in (COARSE_POINTS, FINE_POINTS))
    model = found.model.on(of_any_size(size))
    guess = np.insert(found.guess, model.growth.start, [0, 0])
    free = refine(model, refine(model, guess, few, COARSE[2:] * 2).guess, many, FINE)
    cost = refine(found.model, found.guess, many, FINE[-1:]).cost
    grown = np.abs(model.values(free.guess)[model.growth]).max() > MOST_GROWTH
    return free if grown and free.cost < cost - LEAST_GAIN else None


def wrong_size(free: Alignment) -> InputError:
    _, model, guess = free
    size = model.field.dimensions
    assert size
    length, width = (1 + model.values(guess)[model.growth]) * (size.length, size.width)
    cause = f"show a field of about {length:.2f} × {width:.2f} m, not {size.length:g} × {size.width:g} m"
    remedy = "Measure your field and its penalty areas, and write the sizes in the profile's [field] table."
    return InputError("The photos", cause, remedy)
