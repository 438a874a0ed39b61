"""The memory of a batch of worlds. Each quantity is one array with an entry, or lane, for each world.

Records give every array a fixed offset, which is how the compiler knows that they do not overlap.
"""

from typing import NamedTuple

import numpy as np

from onboard.brain.belief.state import Belief
from onboard.brain.drill.memory import Memory as TableMemory
from onboard.brain.match.options import Choice
from onboard.brain.signals import Motion, Report, Senses
from trainer.compiler.records import LANES, WIDE, Records, lanes, lanes_of
from trainer.world.outcomes import MATCH_COUNTS, TEAM_COUNTS

ORDER = lanes(" ".join(Motion._fields))
"""A Motion in metres and radians."""
MESSAGE = lanes(ints="due sent", report=lanes_of(Report))
VIEW = lanes("angle distance half_width hidden")
"""A thing as one robot would see it with a perfect camera, the angle taken from the field's x axis."""

ROBOT = lanes(
    # Velocity at the step's end is kept in the robot's frame and in the field's (u). v is the step's mean.
    "x y heading cos sin forward left turn ux uy vx vy start_x start_y push_x push_y push_ux push_uy"
    " speed_scale acceleration_scale kick_scale grip range_scale infrared_scale noise_scale sight_scale",
    "present delay recharge free_steps just_kicked restarts outage heard steps"
    # What physics reports of the last step. `contacts` and `shoved_by` have a bit for each other robot.
    " held touches contacts shoved_by at_wall",
    random=(np.uint32, LANES),
    senses=lanes_of(Senses),
    belief=lanes_of(Belief, WIDE),
    table=lanes_of(TableMemory),
    # A Move's fields as 16-bit numbers, two to a word, which halves the work of handing each lane its own.
    move=lanes(ints="a b c d e"),
    choice=lanes_of(Choice, WIDE),
    motion=lanes_of(Motion),
    obeyed=ORDER,
    drill=lanes("x follow reach speed closing", "first_touch"),
    match=lanes(ints="in_team out pushed off_ticks must_play calls"),
)

BALL = lanes(
    "x y vx vy dx dy friction_scale arriving_vx arriving_vy given_vx given_vy"
    " hit_time hit_x hit_y hit_vx hit_vy hitter_x hitter_y hit_contact",
    "hit_by holder last_holder claims claimant kickers"
    # What physics reports of the last step. `in_goal` is 1 or -1 by the end, and the last three have a bit a robot.
    " at_wall in_goal touched controlled kicked",
)

PITCH = lanes(
    ints="tick elapsed_ms ending active queue",
    episode=(np.int64, LANES),
    key=(np.uint32, LANES),
    ball=BALL,
    drill=lanes("released_x released_y", "last_touch kicked released_tick clean pass_tick alone"),
    match=lanes(
        "anchor_x anchor_y released_x released_y",
        "clock half calls result goal pushed_ball in_area crowded still patience spot passer played_by due "
        + " ".join(MATCH_COUNTS),
        home=lanes(ints=" ".join(TEAM_COUNTS)),
        away=lanes(ints=" ".join(TEAM_COUNTS)),
    ),
    goal=lanes("post_low post_high piece_low piece_high seen_low seen_high open_low open_high", middle=VIEW),
    ball_view=VIEW,
    counters=np.dtype([(name, np.int64) for name in ("lanes", "frame", "next_episode", "episode_limit", "jammed")]),
    padding=(np.int64, 3),
)
"""The ball, the referee's notes and scratch space."""


class Memory(NamedTuple):
    pitch: Records
    robots: Records
    """The home team, then the away team or a drill's keepers."""
    views: Records
    orders: Records
    """For each robot that plays, a ring of the orders that are on their way."""
    messages: Records
    """The same for what it has sent by radio."""
    constants: Records
    seats: Records
