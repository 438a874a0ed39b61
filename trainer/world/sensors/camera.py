"""What a robot's camera reports, with occlusion and noise."""

from onboard.brain.signals import FAR, UNSEEN
from trainer.compiler.jit import Record, f32, i32, inlined, kernel, u32
from trainer.compiler.maths import HALF, ONE, PI, TINY, ZERO, signed, spread_of, wrap
from trainer.compiler.records import Records
from trainer.world import draws
from trainer.world.constants import POSE_BELIEF, WHOLE_BELIEF, Camera, Constants
from trainer.world.sensors.sight import ANY_RANGE, facing, hide, look, look_at_goal

_NEAR, _NEAR_SPREAD = f32(0.4), f32(1.25)
"""Within this share of the sight, a robot's foot is often hidden by our own body, so its range is worse."""


@inlined
def thousandths(value: float) -> int:
    return i32(value * f32(1000) + signed(HALF, value))


@inlined
def _noise(robot: Record, i: int, bits: int, bearing: float, distance: float) -> tuple[float, float]:
    scale = robot.noise_scale[i]
    return bearing * scale * spread_of(bits), ONE + distance * scale * spread_of(u32(bits >> u32(11)))


@inlined
def _sighting(
    view: Record, robot: Record, i: int, camera: Camera, which: int, sight: float, spread: float, missed: int
) -> tuple[int, int]:
    bits = draws.draw(robot, i, which)
    bearing_error, range_factor = _noise(robot, i, bits, camera.bearing, spread)
    distance = view.distance[i] * robot.range_scale[i] * range_factor
    lost = (view.hidden[i] > ZERO) | (view.distance[i] > sight) | (i32(bits >> u32(22)) < missed)
    millimetres = i32(FAR) if distance > camera.calibrated_range else max(thousandths(distance), i32(1))
    millimetres = i32(UNSEEN) if lost else millimetres
    return thousandths(wrap(view.angle[i] - robot.heading[i] + bearing_error)), millimetres


@kernel
def _report(thing: Record, view: Record, robot: Record, camera: Camera, which: int, sight: float, lanes: int) -> None:
    for i in range(lanes):
        thing.bearing[i], thing.range[i] = _sighting(
            view, robot, i, camera, which, sight, camera.range, camera.dropped_in_1024
        )


@kernel
def _report_infrared(view: Record, robot: Record, camera: Camera, lanes: int) -> None:
    """The board's sensors find this ball, so the mirror's range curve plays no part. Robots still hide it."""
    for i in range(lanes):
        bits = draws.draw(robot, i, draws.BALL)
        bearing_error = camera.infrared_bearing * robot.noise_scale[i] * spread_of(bits)
        factor = robot.infrared_scale[i] * (ONE + camera.infrared_range * spread_of(u32(bits >> u32(11))))
        lost = (view.hidden[i] > ZERO) | (view.distance[i] > camera.ball_sight)
        robot.senses.ball.bearing[i] = thousandths(wrap(view.angle[i] - robot.heading[i] + bearing_error))
        robot.senses.ball.range[i] = i32(UNSEEN) if lost else max(thousandths(view.distance[i] * factor), i32(1))


@kernel
def _report_opening(robot: Record, goal: Record, end: float, camera: Camera, lanes: int) -> None:
    """The opening and the width are part of the goal's sighting, so they share that one's errors."""
    senses = robot.senses
    for i in range(lanes):
        bearing_error, factor = _noise(robot, i, draws.draw(robot, i, draws.GOAL), camera.bearing, camera.range)
        low, high, seen = goal.open_low[i], goal.open_high[i], senses.goal.range[i] != i32(UNSEEN)
        senses.opening.bearing[i] = thousandths(
            wrap(facing(end, HALF * (low + high)) - robot.heading[i] + bearing_error)
        )
        senses.opening.range[i] = thousandths((high - low) * factor) if seen else i32(UNSEEN)
        senses.goal_width[i] = thousandths((goal.seen_high[i] - goal.seen_low[i]) * factor) if seen else i32(0)


@kernel
def _report_own_width(robot: Record, goal: Record, camera: Camera, lanes: int) -> None:
    senses = robot.senses
    for i in range(lanes):
        _, factor = _noise(robot, i, draws.draw(robot, i, draws.OWN_GOAL), camera.bearing, camera.range)
        width = thousandths((goal.seen_high[i] - goal.seen_low[i]) * factor)
        senses.own_goal_width[i] = width if senses.own_goal.range[i] != i32(UNSEEN) else i32(0)


@inlined
def _keep_nearer(slot: Record, i: int, bearing: int, distance: int) -> tuple[int, int]:
    """Keep the nearer of two sightings, and return the other."""
    old_bearing, old_distance = slot.bearing[i], slot.range[i]
    nearer = (distance != i32(UNSEEN)) & ((distance < old_distance) | (old_distance == i32(UNSEEN)))
    slot.bearing[i], slot.range[i] = bearing if nearer else old_bearing, distance if nearer else old_distance
    other_bearing, other_distance = old_bearing if nearer else bearing, old_distance if nearer else distance
    return other_bearing, other_distance


@inlined
def _insert(slots: Record, i: int, bearing: int, distance: int) -> None:
    bearing, distance = _keep_nearer(slots.first, i, bearing, distance)
    bearing, distance = _keep_nearer(slots.second, i, bearing, distance)
    _keep_nearer(slots.third, i, bearing, distance)


@kernel
def _report_robot(view: Record, robot: Record, other: int, camera: Camera, lanes: int) -> None:
    slots, which, missed = robot.senses.robots, i32(draws.ROBOTS + other), camera.robots_missed_in_1024
    per_sight = ONE / (camera.robot_sight + TINY)
    for i in range(lanes):
        sight = camera.robot_sight * robot.sight_scale[i]
        share = min(view.distance[i] * per_sight, ONE)
        rarely = i32(f32(missed) * max(f32(5) * share - f32(3), ONE))
        spread = camera.robot_range * (_NEAR_SPREAD if share < _NEAR else ONE)
        bearing, distance = _sighting(view, robot, i, camera, which, sight, spread, rarely)
        _insert(slots, i, bearing, distance)


@kernel
def _imagine_robot(robot: Record, number: int, camera: Camera, lanes: int) -> None:
    """Begin the list of robots: empty, or now and then with one that is not there."""
    slots = robot.senses.robots
    for i in range(lanes):
        bits, sight = draws.draw(robot, i, i32(draws.ROBOTS + number)), camera.robot_sight * robot.sight_scale[i]
        distance = thousandths(sight * (f32(0.6) + f32(0.4) * spread_of(u32(bits >> u32(11)))))
        slots.first.bearing[i] = thousandths(PI * spread_of(bits))
        slots.first.range[i] = distance if i32(bits >> u32(22)) < camera.false_robots_in_1024 else i32(UNSEEN)
        slots.second.range[i] = slots.third.range[i] = UNSEEN


@kernel
def see(pitch: Record, robots: Records, views: Records, seats: Records, number: int, constants: Constants) -> None:
    lanes, robot, seat, camera = pitch.counters.lanes, robots[number], seats[number], constants.camera
    senses, mate, blockers = robot.senses, number ^ 1, len(robots) if camera.occlusion else 0
    for other in range(len(robots)):
        if other != number:
            look(views[other], robot, robots[other], seats[other].body.radius, lanes)
    look(pitch.ball_view, robot, pitch.ball, ZERO, lanes)
    for blocker in range(blockers):
        if blocker != number:
            hide(pitch.ball_view, views[blocker], lanes)
            for other in range(len(robots)):
                if other != number and other != blocker and (other == mate or seat.belief == WHOLE_BELIEF):
                    hide(views[other], views[blocker], lanes)
    if camera.infrared:
        _report_infrared(pitch.ball_view, robot, camera, lanes)
    else:
        _report(senses.ball, pitch.ball_view, robot, camera, draws.BALL, camera.ball_sight, lanes)
    if camera.band:
        _report(senses.mate, views[mate], robot, camera, draws.MATE, ANY_RANGE, lanes)

    look_at_goal(pitch.goal, robot, views, number, seat.end, blockers, constants.arena, lanes)
    _report(senses.goal, pitch.goal.middle, robot, camera, draws.GOAL, ANY_RANGE, lanes)
    _report_opening(robot, pitch.goal, seat.end, camera, lanes)
    if seat.belief >= POSE_BELIEF:
        look_at_goal(pitch.goal, robot, views, number, -seat.end, blockers, constants.arena, lanes)
        _report(senses.own_goal, pitch.goal.middle, robot, camera, draws.OWN_GOAL, ANY_RANGE, lanes)
        _report_own_width(robot, pitch.goal, camera, lanes)
    if seat.belief == WHOLE_BELIEF:
        _imagine_robot(robot, number, camera, lanes)
        for other in range(len(robots)):
            if other != number:
                _report_robot(views[other], robot, other, camera, lanes)
