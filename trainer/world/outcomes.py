"""What the rules report of a finished drill or match."""

from enum import IntEnum, IntFlag

import numpy as np

TEAM = 2
PASSER, SHOOTER = 0, 1
HOME, AWAY = 0, 1
NOBODY = -1
NOT_YET = -1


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


class Call(IntFlag):
    """What a match's referee has just called."""

    KICK_OFF = 1
    GOAL = 2
    OWN_GOAL = 4
    HALF_TIME = 8
    OUT_OF_BOUNDS = 16
    PUSHED_OUT = 32
    LACK_OF_PROGRESS = 64
    MULTIPLE_DEFENCE = 128
    PUSHING = 256
    DAMAGED = 512
    BACK_ON = 1024


TIME_UP = 3
"""The result of a practice match with no goal. A home goal is 1, or 2 if an own goal. Away goals are negative."""

STEP = np.dtype([("row", np.int32), ("action", np.int16), ("tick", np.int16)])
"""One decision in a drill."""
OUTCOME = np.dtype(
    [
        ("episode", np.int64),
        *((name, np.int32) for name in ("ending", "ticks", "pass_tick", "alone")),
        *((name, np.int32, TEAM) for name in ("first_touch", "first_step", "steps")),
    ]
)

TEAM_COUNTS = ("goals", "own_goals", "sent_off", "passes", "kicks", "held_ticks", "multiple_defence")
"""An own goal is counted for the team that played it in, and also among the other team's goals."""
MATCH_COUNTS = ("lack_of_progress", "pushing")
MATCH_OUTCOME = np.dtype(
    [
        ("episode", np.int64),
        *((name, np.int32) for name in ("ticks", *MATCH_COUNTS)),
        *((name, np.int32, 2) for name in TEAM_COUNTS),
    ]
)
