"""A team for the passing drill, for omni robots with dribblers.

The passer fetches the ball, makes room, passes and withdraws. The shooter meets the pass, then carries the ball off
centre, which draws the keeper to that side, and shoots at the far corner once its aim has settled.
"""

from cmath import phase, rect
from typing import NamedTuple

from onboard.players import Drive, Setup, View
from onboard.players.scripts.plane import along, at_most, place_of, sign, size, unit


class Tuning(NamedTuple):
    """Metres, seconds and radians. A `depth` is from the goal in half-fields, and an `across` in half-goals."""

    turn_gain: float = 2.28
    turn_damping: float = 0.42
    drive_gain: float = 1.44
    intercept: float = 1.29
    mate_gap: float = 0.246
    mate_push: float = 1.65
    fetch_error: float = 0.713
    fetch_standoff: float = 0.182
    fetch_speed: float = 0.101
    wait_depth: float = 1.16
    wait_across: float = 1.48
    pass_room: float = 0.417
    pass_reach: float = 0.584
    pass_error: float = 0.0533
    wing_depth: float = 0.948
    wing_across: float = 0.818
    wing_error: float = 0.299
    carry_gain: float = 0.79
    shot_width: float = 0.331
    shot_turn: float = 0.68
    impatience: float = 0.0231
    shot_error: float = 0.0505
    aim_gain: float = 0.204
    aim_lead: float = 0.0384
    aim_outward: float = 0.277
    aim_s: float = 0.0599


class Scene(NamedTuple):
    """As the robot sees it: ahead + i × left. A thing that is lost is at zero."""

    ball: complex
    ball_velocity: complex
    mate: complex
    east: complex
    """The direction of attack."""
    velocity: complex
    turn: float
    place: complex
    """This alone is on the field."""
    held: bool


class Order(NamedTuple):
    velocity: complex
    turn: float
    kick: float


_BEFORE_PASS, _MATE_HAS_BALL, _BALL_IN_FLIGHT, _AFTER_PASS = range(4)
_SURE_S, _LIKELY_S, _LOST_S = 0.41, 0.08, 0.5
_AIM_JUMP = 0.13
_PASS_POWER = 0.5


class Dribblers:
    TUNING = Tuning()

    def __init__(self, setup: Setup, tuning: Tuning | None = None) -> None:
        self.setup, self.tuning = setup, tuning or self.TUNING
        self.stage, self.stage_s, self.evidence_s = _BEFORE_PASS, 0.0, 0.0
        self.carried_s, self.side = 0.0, 0.0
        self.target, self.aimed_s = complex(setup.goal_x), 0.0

    def step(self, view: View) -> Drive:
        scene = _scene(self, view)
        self.stage_s += view.dt
        self.carried_s, self.side = (self.carried_s + view.dt, self.side) if view.held else (0.0, 0.0)
        _hold_aim(self, view, scene)
        if view.mate is None:
            order = _score(self, view, scene)
        else:
            order = _shooter(self, view, scene) if self.setup.number else _passer(self, view, scene)
        velocity = _give_way(self, scene, at_most(order.velocity, self.setup.speed))
        return Drive(velocity.real, velocity.imag, order.turn, order.kick, True, 0.0)


def _scene(script: Dribblers, view: View) -> Scene:
    """A robot that is lost supposes that it is straight in front of the goal."""
    pose, goal, seen = view.pose, view.goal, view.ball
    east, place, velocity, turn, ball, rolling = 1 + 0j, 0j, 0j, 0.0, 0j, 0j
    if pose is not None:
        east, place, turn = rect(1.0, -pose.heading), complex(pose.x, pose.y), pose.turn
        velocity = complex(pose.vx, pose.vy) * east
    elif goal is not None:
        east, place = rect(1.0, goal.bearing), complex(script.setup.goal_x - goal.range)
    if seen is not None and seen.age < _LOST_S:
        ball, rolling = place_of(seen), 0j if pose is None else complex(seen.vx, seen.vy) * east
    return Scene(ball, rolling, place_of(view.mate), east, velocity, turn, place, view.held)


def _hold_aim(script: Dribblers, view: View, scene: Scene) -> None:
    """Settle on a place in the goal, and start again when the wider side of the keeper changes."""
    opening = view.opening
    if opening is None:
        script.aimed_s = 0.0
        return
    way = along(rect(1.0, opening.bearing), scene.east)
    seen = scene.place + way * ((0.5 * script.setup.length - scene.place.real) / max(way.real, 0.1))
    jumped = abs(phase(along(script.target - scene.place, way))) > _AIM_JUMP
    script.aimed_s = view.dt if jumped else script.aimed_s + view.dt
    script.target += max(script.tuning.aim_gain, view.dt / (script.aimed_s + 1e-9)) * (seen - script.target)


def _enter(script: Dribblers, stage: int) -> None:
    script.stage, script.stage_s, script.evidence_s = stage, 0.0, 0.0


def _contact(script: Dribblers) -> float:
    return script.setup.radius + script.setup.ball_radius


def _face(script: Dribblers, scene: Scene, bearing: float) -> float:
    return script.tuning.turn_gain * bearing - script.tuning.turn_damping * scene.turn


def _toward(script: Dribblers, scene: Scene, spot: complex) -> complex:
    return (spot - scene.place) * scene.east * script.tuning.drive_gain


def _round(velocity: complex, obstacle: complex, clearance: float) -> complex:
    """Slide past something in the way, on the side that is nearer."""
    offset = along(obstacle, unit(velocity))
    if size(obstacle) > 1.5 * clearance or offset.real <= 0 or abs(offset.imag) > clearance:
        return velocity
    return size(velocity) * unit(obstacle) * complex(size(obstacle) / clearance - 1, -sign(offset.imag))


def _give_way(script: Dribblers, scene: Scene, velocity: complex) -> complex:
    """The guard brakes for a teammate that stands still. Two that close on each other need more room."""
    allowed = script.tuning.mate_push * (size(scene.mate) - script.tuning.mate_gap)
    return velocity - max(along(velocity, unit(scene.mate)).real - allowed, 0.0) * unit(scene.mate)


def _fetch(script: Dribblers, scene: Scene) -> Order:
    """Head for where the ball will be, and stand off until the dribbler faces it."""
    setup, tuning, ball, bearing = script.setup, script.tuning, scene.ball, phase(scene.ball)
    if not ball:
        search = _toward(script, scene, rect(0.3 * setup.goal_x, 1.5 * script.stage_s))
        return Order(_round(search, scene.mate, 4 * setup.radius), 0.0, 0.0)
    gap = size(ball) - _contact(script)
    closing = tuning.drive_gain * (gap - tuning.fetch_standoff)
    if abs(bearing) < tuning.fetch_error:
        closing = tuning.drive_gain * gap + tuning.fetch_speed
    rolling = along(scene.ball_velocity, unit(ball))
    lead = complex(max(rolling.real, 0.0), rolling.imag) * tuning.intercept
    velocity = (min(closing, 1.5 * setup.speed) + lead) * unit(ball)
    if size(scene.mate) < size(ball):
        velocity = _round(velocity, scene.mate, 3.2 * setup.radius)
    return Order(velocity, _face(script, scene, bearing), 0.0)


def _pass(script: Dribblers, scene: Scene) -> Order:
    tuning, apart, bearing = script.tuning, size(scene.mate), phase(scene.mate)
    nearest = script.setup.pass_distance + tuning.pass_room
    gap = apart - min(max(apart, nearest + 0.1), max(tuning.pass_reach, nearest + 0.1))
    aimed = abs(bearing - scene.turn * tuning.aim_lead) < tuning.pass_error
    ready = aimed and ((apart > nearest and gap < 0.15) or script.carried_s > 3)
    return Order(tuning.drive_gain * gap * unit(scene.mate), _face(script, scene, bearing), _PASS_POWER * ready)


def _shoot(script: Dribblers, view: View, scene: Scene) -> Order:
    setup, tuning, place = script.setup, script.tuning, scene.place
    script.side = script.side or sign(place.imag)
    wing = complex(setup.goal_x * (1 - tuning.wing_depth), script.side * tuning.wing_across * 0.5 * setup.goal_width)
    velocity = _round(_toward(script, scene, wing) * tuning.carry_gain, scene.mate, 3.2 * setup.radius)

    width, middle = 0.0 if view.opening is None else view.opening.width, (setup.goal_x - place) * scene.east
    aim = phase((script.target - place) * scene.east) + sign(script.target.imag) * tuning.aim_outward * width
    swing = -along(scene.velocity, unit(middle)).imag / max(size(middle), setup.radius)
    error, impatience = aim + (swing - scene.turn) * tuning.aim_lead, tuning.impatience * script.carried_s
    near = size(wing - place) < tuning.wing_error + impatience and abs(scene.turn) < tuning.shot_turn
    aimed = abs(error) < tuning.shot_error * width and script.aimed_s >= tuning.aim_s
    ready = near and aimed and width > tuning.shot_width - impatience
    return Order(velocity, _face(script, scene, aim) + swing * (1 + tuning.turn_damping), 1.0 if ready else 0.0)


def _score(script: Dribblers, view: View, scene: Scene) -> Order:
    return _shoot(script, view, scene) if scene.held else _fetch(script, scene)


def _keep_clear(script: Dribblers, scene: Scene, spot: complex, watched: complex) -> Order:
    velocity = _round(_toward(script, scene, spot), scene.mate, 4 * script.setup.radius)
    return Order(_round(velocity, scene.ball, 2.5 * _contact(script)), _face(script, scene, phase(watched)), 0.0)


def _mate_has_ball(script: Dribblers, scene: Scene) -> bool:
    """A ball that has vanished is most likely behind the teammate."""
    return not scene.ball or size(scene.ball - scene.mate) < 1.7 * _contact(script)


def _passer(script: Dribblers, view: View, scene: Scene) -> Order:
    setup = script.setup
    if scene.held:
        _enter(script, _MATE_HAS_BALL)
        return _pass(script, scene)
    if script.stage == _MATE_HAS_BALL and script.stage_s > 0.11:
        _enter(script, _BALL_IN_FLIGHT if size(scene.ball) > 1.5 * _contact(script) else _BEFORE_PASS)
    if script.stage == _BALL_IN_FLIGHT:
        script.evidence_s += view.dt * _mate_has_ball(script, scene)
        if script.evidence_s > _SURE_S or script.stage_s > setup.pass_time:
            _enter(script, _AFTER_PASS if script.evidence_s > _SURE_S else _BEFORE_PASS)
    if script.stage < _BALL_IN_FLIGHT:
        return _fetch(script, scene)
    corner = complex(-0.55 * setup.goal_x, 0.8 * sign(scene.place.imag) * setup.goal_width)
    return _keep_clear(script, scene, corner, scene.ball)


def _shooter(script: Dribblers, view: View, scene: Scene) -> Order:
    setup, tuning = script.setup, script.tuning
    if script.stage == _BEFORE_PASS:
        script.evidence_s = script.evidence_s + view.dt if _mate_has_ball(script, scene) else 0.0
        if script.evidence_s > _LIKELY_S:
            _enter(script, _MATE_HAS_BALL)
    elif script.stage == _MATE_HAS_BALL and scene.ball != 0 and size(scene.ball - scene.mate) > setup.pass_distance:
        _enter(script, _BALL_IN_FLIGHT)
    if script.stage == _BALL_IN_FLIGHT and (scene.held or script.stage_s > setup.pass_time):
        _enter(script, _AFTER_PASS if scene.held else _BEFORE_PASS)
    if script.stage >= _BALL_IN_FLIGHT:
        return _score(script, view, scene)
    if scene.held:
        return _pass(script, scene)
    watched = scene.mate if script.stage == _MATE_HAS_BALL or not scene.ball else scene.ball
    across = -sign(along(watched, scene.east).imag) * tuning.wait_across * 0.5 * setup.goal_width
    return _keep_clear(script, scene, complex(setup.goal_x * (1 - tuning.wait_depth), across), watched)
