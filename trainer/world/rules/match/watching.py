"""What the referee notices in every step. It acts on these notes ten times a second."""

from onboard.brain import geometry
from trainer.compiler.jit import Record, f32, i32, inlined, kernel
from trainer.compiler.maths import ZERO
from trainer.world.arena import Arena
from trainer.world.outcomes import AWAY, HOME, NOBODY
from trainer.world.rules.match.laws import AWAY_BITS, HOME_BITS, Laws

_HOME, _AWAY = i32(HOME_BITS), i32(AWAY_BITS)
_SHOT_SPEED = f32(0.3)
"""A ball that comes toward a goal at this speed is a shot, and a defender who deflects it has not played it."""
_FAR_END = 4
"""`in_area` has a bit for each robot in the area at -x, and above them a bit for each in the area at +x."""


@inlined
def partly_in_area(notes: Record, i: int) -> int:
    return i32((notes.in_area[i] | (notes.in_area[i] >> i32(_FAR_END))) & i32(HOME_BITS | AWAY_BITS))


@kernel
def watch_robot(pitch: Record, robot: Record, number: int, radius: float, arena: Arena, laws: Laws) -> None:
    ball, notes, own = pitch.ball, pitch.match, robot.match
    bit, opponents = i32(1 << number), _AWAY if 1 << number & HOME_BITS else _HOME
    for i in range(pitch.counters.lanes):
        outside, present = geometry.outside_area(arena, robot.x[i], robot.y[i])[0], robot.present[i] != 0
        by_ball = (ball.touched[i] & bit != 0) & (ball.touched[i] & opponents != 0)
        pushed = (robot.shoved_by[i] & opponents != 0) | by_ball
        own.pushed[i] = laws.pushed_steps if pushed else max(i32(own.pushed[i] - 1), i32(0))
        out = present & (arena.fouls != 0) & ((robot.at_wall[i] != 0) | (outside <= -radius))
        own.out[i] |= out
        notes.due[i] |= out
        own.must_play[i] = own.must_play[i] if ball.touched[i] == 0 else i32(0)
        area_bit = i32(bit << i32(_FAR_END)) if robot.x[i] > ZERO else bit
        earlier = notes.in_area[i] if number else i32(0)
        notes.in_area[i] = earlier | (area_bit if present & (outside < radius) else i32(0))


@kernel
def watch_pushing(pitch: Record, robot: Record, number: int) -> None:
    """Call this for the home robots, as every pair of opponents has one."""
    notes = pitch.match
    for i in range(pitch.counters.lanes):
        against = i32(robot.contacts[i] & _AWAY)
        pair = i32(against | i32(1 << number))
        pushing = (against != 0) & (pair & partly_in_area(notes, i) != 0) & (pair & pitch.ball.touched[i] != 0)
        notes.pushed_ball[i] |= pair if pushing & (notes.goal[i] == 0) else i32(0)


@inlined
def _count(team: Record, bits: int, ball: Record, i: int, passed: bool) -> None:
    team.passes[i] += passed & (ball.touched[i] & bits != 0)
    team.kicks[i] += ball.kicked[i] & bits != 0
    team.held_ticks[i] += (ball.holder[i] >= 0) & (ball.controlled[i] & bits != 0)


@kernel
def watch_ball(pitch: Record, laws: Laws) -> None:
    ball, notes = pitch.ball, pitch.match
    for i in range(pitch.counters.lanes):
        x, y, touched, controlled = ball.x[i], ball.y[i], ball.touched[i], ball.controlled[i]
        dx, dy = x - notes.anchor_x[i], y - notes.anchor_y[i]
        moved = dx * dx + dy * dy > laws.progress_distance * laws.progress_distance
        if moved:
            notes.anchor_x[i], notes.anchor_y[i], notes.spot[i] = x, y, NOBODY
        notes.still[i] = i32(0) if moved else i32(notes.still[i] + 1)

        passer = notes.passer[i]
        dx, dy = x - notes.released_x[i], y - notes.released_y[i]
        between_mates = (touched != passer) & ((touched | passer == _HOME) | (touched | passer == _AWAY))
        far_enough = dx * dx + dy * dy >= laws.pass_distance * laws.pass_distance
        passed = between_mates & far_enough & (passer != 0)
        _count(notes.home, _HOME, ball, i, passed)
        _count(notes.away, _AWAY, ball, i, passed)
        if touched:
            notes.released_x[i], notes.released_y[i] = x, y
        notes.passer[i] = controlled if touched else i32(0) if ball.at_wall[i] else passer

        by_home, by_away, coming = touched & _HOME != 0, touched & _AWAY != 0, ball.arriving_vx[i]
        home_plays = by_home & ((controlled & _HOME != 0) | (coming > -_SHOT_SPEED))
        away_plays = by_away & ((controlled & _AWAY != 0) | (coming < _SHOT_SPEED))
        # A deflection leaves the ball as its own team played it, and ends the other team's part in it.
        deflected = by_home if notes.played_by[i] == i32(AWAY) else by_away
        played_by = i32(NOBODY) if deflected else notes.played_by[i]
        played_by = i32(HOME) if home_plays else i32(AWAY) if away_plays else played_by
        if notes.goal[i] == 0:
            notes.goal[i], notes.played_by[i] = ball.in_goal[i], i32(NOBODY) if by_home & by_away else played_by

        areas = notes.in_area[i]
        both = i32(areas & (areas >> i32(1)) & i32(0b01010101))
        notes.crowded[i] = i32(both | (both >> i32(_FAR_END))) & i32(0b0101)
        late = notes.still[i] >= notes.patience[i]
        notes.due[i] |= (notes.goal[i] != 0) | (notes.pushed_ball[i] != 0) | (both != 0) | late
