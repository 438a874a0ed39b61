"""What a perfect camera would show: angles, distances, and what hides what."""

from trainer.compiler.jit import Record, f32, inlined, kernel
from trainer.compiler.maths import HALF, ONE, PI, TINY, ZERO, angle_of, cos_sin, length, signed, wrap
from trainer.compiler.records import Records
from trainer.world.arena import Arena

_NARROWEST = f32(0.015)
"""A sliver of goal under about a degree is too thin to segment."""
ANY_RANGE = f32(100)


@kernel
def look(view: Record, robot: Record, thing: Record, radius: float, lanes: int) -> None:
    for i in range(lanes):
        x, y = thing.x[i] - robot.x[i], thing.y[i] - robot.y[i]
        distance = length(x, y)
        sine = min(radius / (distance + TINY), ONE)
        view.angle[i], view.distance[i], view.hidden[i] = angle_of(x, y), distance, ZERO
        view.half_width[i] = sine * (ONE + sine * sine * f32(0.19))


@kernel
def hide(view: Record, blocker: Record, lanes: int) -> None:
    for i in range(lanes):
        in_line = abs(wrap(view.angle[i] - blocker.angle[i])) < blocker.half_width[i]
        if in_line & (blocker.distance[i] < view.distance[i]):
            view.hidden[i] = ONE


@inlined
def facing(end: float, angle: float) -> float:
    """Measure an angle from the axis toward one end, or back again."""
    return angle if end > ZERO else angle - signed(PI, angle)


@kernel
def _find_piece(goal: Record, views: Records, number: int, first: int, end: float, blockers: int, lanes: int) -> None:
    """Note the open piece of goal that starts at the edge of robot `first`, or at the post if that is the observer."""
    edge = views[first]
    for i in range(lanes):
        start = -PI if first == number else facing(end, edge.angle[i]) + edge.half_width[i]
        goal.piece_low[i], goal.piece_high[i] = max(start, goal.post_low[i]), goal.post_high[i]
    for other in range(blockers):
        if other != number and other != first:
            view = views[other]
            for i in range(lanes):
                middle, half = facing(end, view.angle[i]), view.half_width[i]
                if (middle + half > goal.piece_low[i]) & (view.distance[i] < ANY_RANGE):
                    goal.piece_high[i] = min(goal.piece_high[i], middle - half)
    for i in range(lanes):
        low, high = goal.piece_low[i], goal.piece_high[i]
        if high - low > _NARROWEST:
            goal.seen_low[i], goal.seen_high[i] = min(goal.seen_low[i], low), max(goal.seen_high[i], high)
            if high - low > goal.open_high[i] - goal.open_low[i]:
                goal.open_low[i], goal.open_high[i] = low, high


@kernel
def look_at_goal(
    goal: Record, robot: Record, views: Records, number: int, end: float, blockers: int, arena: Arena, lanes: int
) -> None:
    """A goal lies at the middle of what shows of it, as far away as its foot is in that direction."""
    for i in range(lanes):
        x, y = arena.goal_line - end * robot.x[i], end * robot.y[i]
        goal.post_low[i], goal.post_high[i] = angle_of(x, -arena.post_y - y), angle_of(x, arena.post_y - y)
        goal.seen_low[i], goal.seen_high[i], goal.open_low[i], goal.open_high[i] = PI, -PI, ZERO, ZERO
    for first in range(len(views)):
        if first == number or first < blockers:
            _find_piece(goal, views, number, first, end, blockers, lanes)
    for i in range(lanes):
        middle = HALF * (goal.seen_low[i] + goal.seen_high[i])
        cos, sin = cos_sin(middle)
        to_back = (arena.back_x - end * robot.x[i]) / max(cos, TINY)
        to_side = (arena.post_y - signed(ONE, sin) * end * robot.y[i]) / max(abs(sin), TINY)
        view = goal.middle
        view.angle[i], view.distance[i] = facing(end, middle), min(abs(to_back), abs(to_side), ANY_RANGE)
        view.hidden[i] = ONE if goal.seen_high[i] < goal.seen_low[i] else ZERO
