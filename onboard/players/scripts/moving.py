"""Driving a robot that answers late, and whose dribbler slips."""

from cmath import rect
from typing import NamedTuple

from onboard.brain.geometry import clamp
from onboard.players import Drive, Pose, View
from onboard.players.scripts.plane import along, angle, at_most, sign, size, unit
from onboard.players.scripts.script import Script

_SHORTEST_LAG = 0.04


class Me(NamedTuple):
    """The robot as it will be when this step's command reaches its wheels."""

    place: complex
    velocity: complex
    facing: complex
    turn: float
    held: bool
    on_line: bool


def predicted(script: Script, view: View, pose: Pose) -> Me:
    setup, velocity = script.setup, complex(pose.vx, pose.vy)
    share = setup.delay / (setup.delay + setup.lag + _SHORTEST_LAG)
    gained = at_most((script.sent - velocity) * share, setup.acceleration * setup.delay)
    turn = pose.turn + share * (script.sent_turn - pose.turn)
    place = complex(pose.x, pose.y) + (velocity + 0.5 * gained) * setup.delay
    facing = rect(1.0, pose.heading + 0.5 * (pose.turn + turn) * setup.delay)
    return Me(place, velocity + gained, facing, turn, view.held, view.line is not None)


def contact(script: Script) -> float:
    """From the robot's centre to the centre of a ball that it touches."""
    return script.setup.radius + script.setup.ball_radius


def toward(script: Script, me: Me, spot: complex, gain: float) -> complex:
    """The velocity that stops the robot on a spot."""
    setup = script.setup
    coasting_s = script.tuning.braking * 0.5 * (setup.lag + size(me.velocity) / setup.acceleration)
    return at_most(gain * (spot - me.place - me.velocity * coasting_s), setup.speed)


def past(me: Me, velocity: complex, obstacle: complex, clearance: float) -> complex:
    """Slide past something that is in the way, on the nearer side."""
    offset = along(obstacle - me.place, unit(velocity))
    if not (0 < offset.real < min(2 * clearance, clearance + 0.3 * size(velocity)) and abs(offset.imag) < clearance):
        return velocity
    aside = min(clearance / size(offset), 1.0)
    return size(velocity) * unit(obstacle - me.place) * complex((1 - aside * aside) ** 0.5, -sign(offset.imag) * aside)


def _round_area(script: Script, me: Me, velocity: complex) -> complex:
    """The guard stops a robot at the side of a penalty area. This leads it round the front."""
    setup, place = script.setup, me.place
    beside = abs(place.real) > setup.area_x and abs(place.imag) < setup.area_y + setup.radius
    if (
        beside
        and abs(place.imag) > setup.area_y - setup.radius
        and velocity.imag * sign(place.imag) < -0.4 * setup.speed
    ):
        return complex(-sign(place.real) * abs(velocity.imag), velocity.imag)
    return velocity


def _in_bounds(script: Script, me: Me, velocity: complex) -> complex:
    """Keep farther from the walls than the guard does, as the pose is poorest there. A line is the last warning."""
    setup, tuning = script.setup, script.tuning
    rest = me.place + me.velocity * (0.5 * (setup.lag + size(me.velocity) / setup.acceleration))
    end, side, back = sign(rest.real), sign(rest.imag), -tuning.line_retreat * setup.speed
    to_end = tuning.edge_gain * (0.5 * setup.length - tuning.end_margin * setup.radius - abs(rest.real))
    to_side = tuning.edge_gain * (0.5 * setup.width - tuning.side_margin * setup.radius - abs(rest.imag))
    if me.on_line and abs(me.place.imag) > 0.5 * setup.width - 2.5 * setup.radius:
        to_side = min(to_side, back)
    if me.on_line and abs(me.place.real) > 0.5 * setup.length - 2 * setup.radius:
        to_end = min(to_end, back)
    return complex(end * min(end * velocity.real, to_end), side * min(side * velocity.imag, to_side))


def _carrying(script: Script, me: Me, velocity: complex, turn: float, lag: float) -> complex:
    """Give the ball this velocity as fast as the grip allows. The robot turns round the ball, which costs no grip."""
    setup, tuning = script.setup, script.tuning
    mouth = along(me.velocity, me.facing) + 1j * me.turn * contact(script)
    wanted = (along(velocity, me.facing) - mouth) * (1 / lag)
    pull = at_most(complex(min(wanted.real, 0.0), wanted.imag), tuning.grip * setup.grip)
    push = min(max(wanted.real, 0.0), tuning.thrust * setup.acceleration)
    return mouth + lag * (pull + push - 1j * me.turn * mouth) - 1j * turn * contact(script)


def drive(script: Script, me: Me, velocity: complex, face: complex, armed: bool) -> Drive:
    """Move and face in these directions on the field. An armed kicker fires as soon as it senses the ball."""
    setup, tuning, lag = script.setup, script.tuning, max(script.setup.lag, _SHORTEST_LAG)
    velocity = _in_bounds(script, me, at_most(_round_area(script, me, velocity), setup.speed))
    if not setup.sideways and size(velocity) > 0.2 * setup.speed and not me.held:
        face = velocity
    error = angle(along(face, me.facing)) - tuning.turn_damping * me.turn * lag
    turn = clamp(tuning.turn_gain * error / max(lag / 0.12, 1.0), setup.turn_rate)
    if me.held and setup.catch_speed > 0:
        turn = me.turn + clamp(turn - me.turn, tuning.pivot)
        body = _carrying(script, me, velocity, turn, lag)
    else:
        # The wheels carry their velocity round with them as the robot turns.
        body = along(velocity - 1j * me.turn * lag * me.velocity, me.facing)
    script.sent, script.sent_turn = at_most(body, setup.speed) * me.facing, turn
    return Drive(body.real, body.imag, turn, 0.0, True, 1.0 if armed else 0.0)


def by_sight(script: Script, view: View) -> Drive:
    """With no pose: chase the ball by its bearing, and shoot when the goal is ahead."""
    setup, ball, goal = script.setup, view.ball, view.goal
    script.sent, script.sent_turn = 0j, 0.0
    if ball is None:
        return Drive(0.0, 0.0, 0.3 * setup.turn_rate, 0.0, True, 0.0)
    aim = 1.0 if goal is None else goal.bearing
    armed = 1.0 if abs(aim) < 0.15 else 0.0
    if view.held:
        turn = clamp(3 * aim, 0.4 * setup.turn_rate)
        return Drive(0.2 * setup.speed, -turn * contact(script), turn, 0.0, True, armed)
    body = rect(setup.speed * (0.5 if abs(ball.bearing) < 0.5 else 0.1), ball.bearing)
    return Drive(body.real, body.imag, 3 * ball.bearing, 0.0, True, armed)
