"""The memory of a batch of worlds. Each quantity is one array with an entry, or lane, for each world.

Records give every array a fixed offset, which is how the compiler knows that they do not overlap.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

LANES = 64
TEAM = 2
PASSER, SHOOTER = 0, 1
NOBODY = -1
NOT_YET = -1

Records = NDArray[Any]


class Ending(IntEnum):
    RUNNING = 0
    GOAL = 1
    COLLISION = 2
    FOUL = 3
    SAVED = 4
    OWN_GOAL = 5
    UNEARNED = 6
    """The ball went in, but without a pass or not from the shooter's kick."""
    TIMEOUT = 7


def _lanes(floats: str = "", ints: str = "", **others: Any) -> np.dtype[np.void]:
    fields: list[Any] = [(name, np.float32, LANES) for name in floats.split()]
    fields += [(name, np.int32, LANES) for name in ints.split()]
    return np.dtype(fields + list(others.items()))


ORDER = _lanes("forward left turn kick auto_kick dribble")
"""A Motion in metres and radians."""
MOTION = _lanes(ints="forward left turn kick auto_kick dribble")
THING = _lanes(ints="seen_bearing seen_range bearing range unseen_ms")
MOVE = _lanes(ints="a b c d e")
"""A Move's fields as 16-bit numbers, two to a word, which halves the work of handing each lane its own."""
VIEW = _lanes("angle distance half_width hidden")
"""A thing as one robot would see it with a perfect camera, the angle taken from the field's x axis."""

ROBOT = _lanes(
    "x y heading cos sin vx vy forward left turn speed_scale kick_scale range_scale noise_scale",
    "present delay recharge touches first_touch held seen_line line state action waited_ms stalls due steps",
    random=(np.uint32, LANES),
    **dict.fromkeys(("ball", "goal", "mate", "opening", "own_goal"), THING),
    recent=_lanes(ints="a b c d e f"),
    move=MOVE,
    motion=MOTION,
    obeyed=ORDER,
)

PITCH = _lanes(
    "x y vx vy dx dy hit_time hit_x hit_y hit_vx hit_vy hitter_x hitter_y"
    " arriving_vx arriving_vy friction_scale released_x released_y"
    " post_low post_high piece_low piece_high seen_low seen_high open_low open_high",
    "hit_by at_wall holder last_touch kicked released_tick clean pass_tick tick ending alone active queue",
    episode=(np.int64, LANES),
    **dict.fromkeys(("ball_view", "goal_view"), VIEW),
    counters=np.dtype([(name, np.int64) for name in ("lanes", "slot", "next_episode", "episode_limit", "jammed")]),
    padding=(np.int64, 3),
)
"""The ball, the referee's notes and scratch space."""


class Memory(NamedTuple):
    pitch: Records
    robots: Records
    """Passer, shooter, then any opponents."""
    views: Records
    orders: Records
    """For each robot of the team, a ring of the orders that are on their way."""


STEP = np.dtype([("row", np.int32), ("action", np.int16), ("tick", np.int16)])
OUTCOME = np.dtype(
    [
        ("episode", np.int64),
        *((name, np.int32) for name in ("ending", "ticks", "pass_tick", "alone")),
        *((name, np.int32, TEAM) for name in ("first_touch", "first_step", "steps")),
    ]
)


def allocate(dtype: np.dtype[Any], *shape: int) -> Records:
    """Return zeroed records that start on a cache line, so that no vector load straddles two."""
    size = int(np.prod(shape)) * dtype.itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)
