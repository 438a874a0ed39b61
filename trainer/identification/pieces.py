"""Cutting the ball's track at every kick, bounce and touch."""

import numpy as np

from trainer.identification.trace import Array

_LONGEST = 90
"""Sightings. A longer roll is no parabola."""
_PRICE_OF_A_CUT = 40.0
"""In variances. Noise alone hardly ever gains this much from a cut."""
_POWERS = np.add.outer(range(3), range(3))


def smooth_pieces(time: Array, place: Array, noise: Array) -> list[range]:
    """The cuts after which parabolas fit best, found by dynamic programming."""
    costs, starts = np.zeros(len(time) + 1), np.zeros(len(time) + 1, int)
    for last in range(len(time)):
        back = np.arange(last, max(last - _LONGEST, -1), -1)
        powers, weights = (time[back] - time[last])[:, None] ** np.arange(5), noise[back] ** -2
        offsets = place[back] - place[last]
        normal = np.cumsum(weights[:, None] * powers, 0)[:, _POWERS] + 1e-6 * np.eye(3)
        moments = np.cumsum((weights * offsets)[:, None] * powers[:, :3], 0)
        explained = (np.linalg.solve(normal, moments[..., None])[..., 0] * moments.conj()).real.sum(1)
        totals = costs[back] + np.cumsum(weights * np.abs(offsets) ** 2) - explained + _PRICE_OF_A_CUT
        costs[last + 1], starts[last + 1] = totals.min(), back[totals.argmin()]
    pieces, end = [], len(time)
    while end:
        pieces.append(range(starts[end], end))
        end = starts[end]
    return pieces[::-1]
