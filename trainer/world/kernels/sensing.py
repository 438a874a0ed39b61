"""What a robot's camera and board report, with occlusion and noise."""

from onboard.brain.signals import FAR, NO_LINE, UNSEEN
from trainer.world.constants import Arena, Flaws
from trainer.world.jit import Record, f32, i32, inlined, kernel, u32
from trainer.world.kernels.maths import (
    GOLDEN,
    HALF,
    ONE,
    PI,
    TINY,
    ZERO,
    angle_of,
    cos_sin,
    length,
    scramble,
    signed,
    spread_of,
    wrap,
)
from trainer.world.layout import Records
from trainer.world.referee import outside_area

DRAWS_A_TICK = 6
_BALL_DRAW, _MATE_DRAW, _GOAL_DRAW, _OWN_GOAL_DRAW, EXPLORING_DRAW = (i32(n) for n in range(5))
_NARROWEST = f32(0.015)
"""A sliver of goal under about a degree is too thin to segment."""
_ANY_RANGE = f32(100)


@inlined
def draw(robot: Record, lane: int, which: int) -> int:
    return scramble(u32(robot.random[lane] + u32(GOLDEN * u32(which))))


@inlined
def _noise(robot: Record, lane: int, bits: int, flaws: Flaws) -> tuple[float, float]:
    scale = robot.noise_scale[lane]
    return flaws.bearing * scale * spread_of(bits), ONE + flaws.range * scale * spread_of(u32(bits >> u32(11)))


@inlined
def _thousandths(value: float) -> int:
    return i32(value * f32(1000) + signed(HALF, value))


@kernel
def _look(view: Record, robot: Record, thing: Record, radius: float, lanes: int) -> None:
    for i in range(lanes):
        x, y = thing.x[i] - robot.x[i], thing.y[i] - robot.y[i]
        distance = length(x, y)
        sine = min(radius / (distance + TINY), ONE)
        view.angle[i], view.distance[i], view.hidden[i] = angle_of(x, y), distance, ZERO
        view.half_width[i] = sine * (ONE + sine * sine * f32(0.19))


@kernel
def _hide(view: Record, blocker: Record, lanes: int) -> None:
    for i in range(lanes):
        in_line = abs(wrap(view.angle[i] - blocker.angle[i])) < blocker.half_width[i]
        if in_line & (blocker.distance[i] < view.distance[i]):
            view.hidden[i] = ONE


@kernel
def _report(thing: Record, view: Record, robot: Record, flaws: Flaws, which: int, sight: float, lanes: int) -> None:
    for i in range(lanes):
        bits = draw(robot, i, which)
        bearing_error, range_factor = _noise(robot, i, bits, flaws)
        bearing = wrap(view.angle[i] - robot.heading[i] + bearing_error)
        distance = view.distance[i] * robot.range_scale[i] * range_factor
        lost = (view.hidden[i] > ZERO) | (view.distance[i] > sight) | (i32(bits >> u32(22)) < flaws.dropped_in_1024)
        millimetres = i32(FAR) if distance > flaws.calibrated_range else max(_thousandths(distance), i32(1))
        thing.seen_bearing[i] = _thousandths(bearing)
        thing.seen_range[i] = i32(UNSEEN) if lost else millimetres


@kernel
def _report_opening(robot: Record, pitch: Record, flaws: Flaws, lanes: int) -> None:
    """The opening is part of the goal's sighting, so it shares that one's errors."""
    for i in range(lanes):
        bearing_error, range_factor = _noise(robot, i, draw(robot, i, _GOAL_DRAW), flaws)
        low, high = pitch.open_low[i], pitch.open_high[i]
        bearing = wrap(HALF * (low + high) - robot.heading[i] + bearing_error)
        width = _thousandths((high - low) * range_factor)
        robot.opening.seen_bearing[i] = _thousandths(bearing)
        robot.opening.seen_range[i] = width if robot.goal.seen_range[i] != i32(UNSEEN) else i32(UNSEEN)


@inlined
def _facing(end: float, angle: float) -> float:
    """Measure an angle from the axis toward one end, or back again."""
    return angle if end > ZERO else angle - signed(PI, angle)


@kernel
def _find_piece(pitch: Record, views: Records, number: int, first: int, end: float, blockers: int, lanes: int) -> None:
    """Note the open piece of goal that starts at the edge of robot `first`, or at the post if that is the observer."""
    edge = views[first]
    for i in range(lanes):
        start = -PI if first == number else _facing(end, edge.angle[i]) + edge.half_width[i]
        pitch.piece_low[i], pitch.piece_high[i] = max(start, pitch.post_low[i]), pitch.post_high[i]
    for other in range(blockers):
        if other != number and other != first:
            view = views[other]
            for i in range(lanes):
                middle, half = _facing(end, view.angle[i]), view.half_width[i]
                if (middle + half > pitch.piece_low[i]) & (view.distance[i] < _ANY_RANGE):
                    pitch.piece_high[i] = min(pitch.piece_high[i], middle - half)
    for i in range(lanes):
        low, high = pitch.piece_low[i], pitch.piece_high[i]
        if high - low > _NARROWEST:
            pitch.seen_low[i], pitch.seen_high[i] = min(pitch.seen_low[i], low), max(pitch.seen_high[i], high)
            if high - low > pitch.open_high[i] - pitch.open_low[i]:
                pitch.open_low[i], pitch.open_high[i] = low, high


@kernel
def _look_at_goal(
    pitch: Record, robot: Record, views: Records, number: int, end: float, blockers: int, arena: Arena, lanes: int
) -> None:
    """A goal lies at the middle of what shows of it, as far away as its foot is in that direction."""
    for i in range(lanes):
        x, y = arena.goal_line - end * robot.x[i], end * robot.y[i]
        pitch.post_low[i], pitch.post_high[i] = angle_of(x, -arena.post_y - y), angle_of(x, arena.post_y - y)
        pitch.seen_low[i], pitch.seen_high[i], pitch.open_low[i], pitch.open_high[i] = PI, -PI, ZERO, ZERO
    for first in range(len(views)):
        if first == number or first < blockers:
            _find_piece(pitch, views, number, first, end, blockers, lanes)
    for i in range(lanes):
        middle = HALF * (pitch.seen_low[i] + pitch.seen_high[i])
        cos, sin = cos_sin(middle)
        to_back = (arena.back_x - end * robot.x[i]) / max(cos, TINY)
        to_side = (arena.post_y - signed(ONE, sin) * end * robot.y[i]) / max(abs(sin), TINY)
        view = pitch.goal_view
        view.angle[i], view.distance[i] = _facing(end, middle), min(abs(to_back), abs(to_side), _ANY_RANGE)
        view.hidden[i] = ONE if pitch.seen_high[i] < pitch.seen_low[i] else ZERO


@kernel
def _feel_lines(robot: Record, arena: Arena, lanes: int) -> None:
    """Like a ring of sensors, give the mean direction of the lines under the robot."""
    reach, inset = arena.line_reach, arena.half_line
    for i in range(lanes):
        x, y = robot.x[i], robot.y[i]
        to_end, to_side = arena.goal_line - inset - abs(x), arena.side_line - inset - abs(y)
        to_area, off_x, off_y = outside_area(arena, x, y)
        on_end, on_side, on_area = abs(to_end) < reach, abs(to_side) < reach, abs(to_area + inset) < reach
        area = signed(ONE / (length(off_x, off_y) + TINY), to_area + inset) if on_area else ZERO
        out_x = (signed(ONE, to_end) if on_end else ZERO) + off_x * area
        out_y = (signed(ONE, to_side) if on_side else ZERO) - off_y * area
        bearing = _thousandths(wrap(angle_of(out_x * signed(ONE, x), out_y * signed(ONE, y)) - robot.heading[i]))
        robot.seen_line[i] = bearing if on_end | on_side | on_area else i32(NO_LINE)


@kernel
def sense(
    pitch: Record, robots: Records, views: Records, number: int, both_goals: bool, arena: Arena, flaws: Flaws
) -> None:
    lanes, robot, mate = pitch.counters.lanes, robots[number], 1 - number
    blockers = len(robots) if flaws.occlusion else 0
    for i in range(lanes):
        robot.random[i] += u32(GOLDEN * u32(DRAWS_A_TICK))
    for other in range(len(robots)):
        if other != number:
            _look(views[other], robot, robots[other], arena.robot_radius, lanes)
    _look(pitch.ball_view, robot, pitch, ZERO, lanes)
    for other in range(blockers):
        if other != number:
            _hide(pitch.ball_view, views[other], lanes)
            if other != mate:
                _hide(views[mate], views[other], lanes)
    _report(robot.ball, pitch.ball_view, robot, flaws, _BALL_DRAW, flaws.ball_sight, lanes)
    _report(robot.mate, views[mate], robot, flaws, _MATE_DRAW, _ANY_RANGE, lanes)
    for end in range(1 + both_goals):
        _look_at_goal(pitch, robot, views, number, -ONE if end else ONE, blockers, arena, lanes)
        _report(
            robot.own_goal if end else robot.goal,
            pitch.goal_view,
            robot,
            flaws,
            _OWN_GOAL_DRAW if end else _GOAL_DRAW,
            _ANY_RANGE,
            lanes,
        )
        if not end:
            _report_opening(robot, pitch, flaws, lanes)
    if arena.line_reach > ZERO:
        _feel_lines(robot, arena, lanes)
