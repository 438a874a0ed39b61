"""A passing team for omni robots with dribblers, as a state machine.

The passer fetches the ball, makes room, passes and withdraws. The shooter meets the pass, then carries the ball off
centre, which draws the keeper to that side, and shoots at the far corner once its aim has settled.
"""

from cmath import phase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trainer.baselines import estimates
from trainer.baselines.scripts import Body, Order, Script, Sight, play_lanes, unit
from trainer.compiler.jit import Record, compiled, inlined
from trainer.compiler.records import Records
from trainer.scenarios.schema import TICK
from trainer.world.outcomes import PASSER


class Tuning(NamedTuple):
    """Metres, seconds and radians. A `depth` is from the goal in half-fields, and an `across` in half-goals."""

    turn_gain: float = 1.56
    turn_damping: float = 0.71
    drive_gain: float = 1.44
    pose_gain: float = 0.241
    intercept: float = 1.09
    mate_gap: float = 0.193
    mate_push: float = 2.12
    fetch_error: float = 0.637
    fetch_standoff: float = 0.195
    fetch_speed: float = 0.145
    wait_depth: float = 0.832
    wait_across: float = 2.33
    pass_room: float = 0.463
    pass_reach: float = 0.995
    pass_error: float = 0.0453
    wing_depth: float = 0.858
    wing_across: float = 0.827
    wing_error: float = 0.223
    carry_gain: float = 0.592
    shot_width: float = 0.148
    shot_turn: float = 0.566
    impatience: float = 0.0186
    shot_error: float = 0.0415
    aim_gain: float = 0.174
    aim_drift_gain: float = 0.0172
    aim_lead: float = 0.051
    aim_outward: float = 0.261
    aim_ticks: float = 1.69


_BEFORE_PASS, _MATE_HAS_BALL, _BALL_IN_FLIGHT, _AFTER_PASS = range(4)
_SURE_TICKS = 12
_NOTES = np.dtype(
    [*estimates.FIELDS, *((name, float) for name in ("clock", "carried", "side", "evidence")), ("stage", int)]
)


@inlined
def _enter(notes: Record, stage: int) -> None:
    notes.stage, notes.clock, notes.evidence = stage, 0.0, 0.0


@inlined
def _face(notes: Record, bearing: float, tuning: Tuning) -> float:
    return float(tuning.turn_gain * bearing - tuning.turn_damping * notes.turn)


@inlined
def _toward(notes: Record, spot: complex, tuning: Tuning) -> complex:
    return complex((spot - notes.place) * notes.east * tuning.drive_gain)


@inlined
def _round(drive: complex, obstacle: complex, clearance: float) -> complex:
    """Slide past something in the way, on the side that is nearer."""
    if not obstacle or not drive or abs(obstacle) > 1.5 * clearance:
        return drive
    offset = obstacle / unit(drive)
    if offset.real <= 0 or abs(offset.imag) > clearance:
        return drive
    return abs(drive) * unit(obstacle) * complex(abs(obstacle) / clearance - 1, -1.0 if offset.imag > 0 else 1.0)


@inlined
def _give_way(drive: complex, notes: Record, body: Body, tuning: Tuning) -> complex:
    """The guard brakes for a teammate that stands still. Two that close on each other need more room."""
    drive *= body.speed / max(abs(drive), body.speed)
    if not notes.mate:
        return drive
    allowed = tuning.mate_push * (abs(notes.mate) - tuning.mate_gap)
    return drive - max((drive / unit(notes.mate)).real - allowed, 0.0) * unit(notes.mate)


@inlined
def _fetch(notes: Record, body: Body, tuning: Tuning) -> Order:
    """Head for where the ball will be, and stand off until the dribbler faces it."""
    ball, bearing = notes.ball, phase(notes.ball)
    if not ball:
        search = _toward(notes, 0.3 * body.goal_x * np.exp(1.5j * notes.clock), tuning)
        return Order(_round(search, notes.mate, 4 * body.radius), 0.0, 0.0, 0.0)
    gap = abs(ball) - body.contact
    closing = tuning.drive_gain * (gap - tuning.fetch_standoff)
    if abs(bearing) < tuning.fetch_error:
        closing = tuning.drive_gain * gap + tuning.fetch_speed
    rolling = notes.ball_velocity / unit(ball)
    lead = complex(max(rolling.real, 0.0), rolling.imag) * tuning.intercept
    drive = (min(closing, 1.5 * body.speed) + lead) * unit(ball)
    if notes.mate and abs(notes.mate) < abs(ball):
        drive = _round(drive, notes.mate, 3.2 * body.radius)
    return Order(drive, _face(notes, bearing, tuning), 0.0, 0.0)


@inlined
def _pass(notes: Record, body: Body, tuning: Tuning) -> Order:
    mate = notes.mate
    if not mate:
        return Order(_toward(notes, 0j, tuning), 0.0, 0.0, 0.0)
    nearest = body.pass_distance + tuning.pass_room
    gap = abs(mate) - min(max(abs(mate), nearest + 0.1), max(tuning.pass_reach, nearest + 0.1))
    error = phase(mate) - notes.turn * tuning.aim_lead
    ready = abs(error) < tuning.pass_error and ((abs(mate) > nearest and gap < 0.15) or notes.carried > 3)
    return Order(tuning.drive_gain * gap * unit(mate), _face(notes, phase(mate), tuning), body.soft_kick * ready, 0.0)


@inlined
def _shoot(notes: Record, body: Body, tuning: Tuning) -> Order:
    place = notes.place
    if not notes.side:
        notes.side = 1.0 if place.imag > 0 else -1.0
    wing = complex(body.goal_x * (1 - tuning.wing_depth), notes.side * tuning.wing_across * body.post_y)
    drive = _round(_toward(notes, wing, tuning) * tuning.carry_gain, notes.mate, 3.2 * body.radius)

    middle = (body.goal_x - place) * notes.east
    outward = 1.0 if notes.aim > phase(middle) else -1.0
    aim = notes.aim + outward * tuning.aim_outward * notes.width
    swing = notes.aim_drift - (notes.drive * middle.conjugate()).imag / max(abs(middle), body.radius) ** 2
    error = aim + (swing - notes.turn) * tuning.aim_lead
    wide = notes.width > tuning.shot_width - tuning.impatience * notes.carried
    near = (
        abs(wing - place) < tuning.wing_error + tuning.impatience * notes.carried and abs(notes.turn) < tuning.shot_turn
    )
    ready = wide and near and abs(error) < tuning.shot_error * notes.width and notes.aim_age >= tuning.aim_ticks
    turn = _face(notes, aim, tuning) + swing * (1 + tuning.turn_damping)
    return Order(drive, turn, body.hard_kick * ready, 0.0)


@inlined
def _keep_clear(notes: Record, spot: complex, body: Body, tuning: Tuning) -> Order:
    drive = _round(_toward(notes, spot, tuning), notes.mate, 4 * body.radius)
    return Order(_round(drive, notes.ball, 2.5 * body.contact), _face(notes, phase(notes.ball), tuning), 0.0, 0.0)


@inlined
def _mate_has_ball(notes: Record, body: Body) -> bool:
    """A ball that has vanished is most likely behind the teammate."""
    return bool(notes.mate) and (not notes.ball or abs(notes.ball - notes.mate) < 1.7 * body.contact)


@inlined
def _passer(sight: Sight, notes: Record, body: Body, tuning: Tuning) -> Order:
    if sight.held:
        _enter(notes, _MATE_HAS_BALL)
        return _pass(notes, body, tuning)
    if notes.stage == _MATE_HAS_BALL and notes.clock > 0.1:
        _enter(notes, _BALL_IN_FLIGHT if abs(notes.ball) > 1.5 * body.contact else _BEFORE_PASS)
    if notes.stage == _BALL_IN_FLIGHT:
        notes.evidence += _mate_has_ball(notes, body)
        if notes.evidence > _SURE_TICKS or notes.clock > body.pass_time:
            _enter(notes, _AFTER_PASS if notes.evidence > _SURE_TICKS else _BEFORE_PASS)
    if notes.stage < _BALL_IN_FLIGHT:
        return _fetch(notes, body, tuning)
    corner = complex(-0.55 * body.goal_x, (1.6 if notes.place.imag > 0 else -1.6) * body.post_y)
    return _keep_clear(notes, corner, body, tuning)


@inlined
def _shooter(sight: Sight, notes: Record, body: Body, tuning: Tuning) -> Order:
    from_mate = abs(notes.ball - notes.mate) if notes.ball and notes.mate else 0.0
    if notes.stage == _BEFORE_PASS:
        notes.evidence = notes.evidence + 1 if _mate_has_ball(notes, body) else 0.0
        if notes.evidence > 2:
            _enter(notes, _MATE_HAS_BALL)
    elif notes.stage == _MATE_HAS_BALL and from_mate > body.pass_distance:
        _enter(notes, _BALL_IN_FLIGHT)
    if notes.stage == _BALL_IN_FLIGHT and sight.held:
        _enter(notes, _AFTER_PASS)
    elif notes.stage == _BALL_IN_FLIGHT and notes.clock > body.pass_time:
        _enter(notes, _BEFORE_PASS)
    if notes.stage >= _BALL_IN_FLIGHT:
        return _shoot(notes, body, tuning) if sight.held else _fetch(notes, body, tuning)
    if sight.held:
        return _pass(notes, body, tuning)
    other = notes.mate if notes.stage == _MATE_HAS_BALL or not notes.ball else notes.ball
    side = 1.0 if (notes.place + other * notes.east.conjugate()).imag < notes.place.imag else -1.0
    spot = complex(body.goal_x * (1 - tuning.wait_depth), side * tuning.wait_across * body.post_y)
    order = _keep_clear(notes, spot, body, tuning)
    return Order(order.drive, _face(notes, phase(other), tuning), 0.0, 0.0)


@inlined
def _think(sight: Sight, notes: Record, role: int, body: Body, tuning: Tuning) -> Order:
    turned = estimates.follow_self(sight, notes, body)
    estimates.follow_pose(sight, notes, body, turned, tuning.pose_gain)
    estimates.follow_things(sight, notes, turned)
    estimates.follow_aim(sight, notes, tuning.aim_gain, tuning.aim_drift_gain)
    notes.clock += TICK
    notes.carried, notes.side = (notes.carried + TICK, notes.side) if sight.held else (0.0, 0.0)
    if sight.alone:
        return _shoot(notes, body, tuning) if sight.held else _fetch(notes, body, tuning)
    order = _passer(sight, notes, body, tuning) if role == PASSER else _shooter(sight, notes, body, tuning)
    return Order(_give_way(order.drive, notes, body, tuning), order.turn, order.kick, 0.0)


@compiled
def _play(robots: Records, ticks: NDArray[Any], notes: Records, body: Body, tuning: Tuning) -> None:
    play_lanes(_think, robots, ticks, notes, body, tuning)


SCRIPT = Script(_play, _NOTES, Tuning())
