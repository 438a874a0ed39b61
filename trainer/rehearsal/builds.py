"""How the robots in a rehearsal look: wheels, plates and paint that differ from one match to the next."""

import math
from functools import lru_cache

import numpy as np

from trainer.rehearsal.rays import BUILD, MARKER, Array

# Any colour but orange, yellow and blue, which the rules forbid, and pink, which the teammate's band has.
PAINTS = 0x18181A, 0x38383C, 0xA8AAAE, 0xE8E8E4, 0x9C1428, 0x14502C, 0x4A2470
_TYRES = 0x161616, 0x303030, 0x8C8C90


@lru_cache(64)
def builds_of(looks: int, mates: int, opponents: int, band: bool, mirror: float) -> Array:
    """Return a `BUILD` for each teammate and then each opponent. They are sized to a `mirror` at this height."""
    builds = np.zeros(mates + opponents, BUILD)
    for number, build in enumerate(builds):
        is_mate = number < mates
        rng = np.random.default_rng([looks, is_mate, number if is_mate else number - mates])
        clearance, wheel, top = mirror * rng.uniform((0.04, 0.28, 0.7), (0.12, 0.36, 0.95))
        style, turn = rng.choice(["plates", "frame", "shell"]), rng.uniform(0, math.tau)
        # A frame has no bottom plate, and a shell is a bottom plate that reaches the top.
        build["skirt_low"] = wheel if style == "frame" else clearance
        build["skirt_high"] = top if style == "shell" else build["skirt_low"] + 0.02 * mirror
        build["wheel"], build["top"], build["core"] = wheel, top, rng.uniform(0.55, 0.8)
        build["cos"], build["sin"] = math.cos(turn), math.sin(turn)
        build["paint"], build["inside"], build["tyre"] = rng.choice(PAINTS), rng.choice(PAINTS[:3]), rng.choice(_TYRES)
        build["band"] = MARKER if is_mate and band else 0
    return builds
