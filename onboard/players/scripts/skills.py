"""What the match scripts are made of: watching, fetching, attacking, keeping goal and sharing the work."""

from cmath import rect
from math import asin

from onboard.brain.geometry import clamp
from onboard.players import Drive, Pose, View
from onboard.players.scripts.moving import Me, contact, drive, past, predicted, toward
from onboard.players.scripts.plane import along, angle, sign, size, unit
from onboard.players.scripts.script import Script
from onboard.players.scripts.shooting import best_shot, is_aimed

_FAR_AWAY = 1000.0


def watch(script: Script, view: View, pose: Pose) -> Me:
    """Call this once in each step. It times a ball that lies still, and one that is held."""
    ball, opening = view.ball, view.opening
    script.held_s = script.held_s + view.dt if view.held else max(script.held_s - 2 * view.dt, 0.0)
    script.still_s += view.dt
    if ball is not None and size(complex(ball.x, ball.y) - script.ball_was) > script.setup.radius * (1.5 + ball.range):
        script.ball_was, script.still_s = complex(ball.x, ball.y), 0.0
    if opening is not None:
        script.opening = rect(1.0, pose.heading + opening.bearing)
    return predicted(script, view, pose)


def ball_in(script: Script, view: View, seconds: float) -> complex:
    """Where the ball will be this long after the command arrives. A lost ball is where it was last seen."""
    ball, setup = view.ball, script.setup
    if ball is None:
        return script.ball_was
    seconds += setup.delay
    place = complex(ball.x, ball.y) + complex(ball.vx, ball.vy) * (seconds / (1 + 0.5 * setup.ball_drag * seconds))
    return complex(
        clamp(place.real, 0.5 * setup.length + setup.margin), clamp(place.imag, 0.5 * setup.width + setup.margin)
    )


def nearest_opponent(view: View, place: complex) -> complex:
    nearest = complex(_FAR_AWAY, 0.0)
    for number in range(len(view.opponents)):
        other = complex(view.opponents[number].x, view.opponents[number].y)
        nearest = other if size(other - place) < size(nearest - place) else nearest
    return nearest


def search(script: Script, view: View, me: Me) -> Drive:
    """Circle in front of the own goal, to see round whatever hides the ball."""
    setup = script.setup
    swing = rect(0.25 * setup.width, 1.5 * view.playing_s + 3 * setup.number)
    spot = complex(0.5 * swing.real - 0.25 * setup.length * setup.number, swing.imag)
    return drive(script, me, toward(script, me, spot, script.tuning.drive_gain), script.ball_was - me.place, False)


def fetch(script: Script, view: View, me: Me) -> Drive:
    """Meet the ball dribbler first. Curve in from the own goal's side, the more so if an opponent is near it."""
    setup, tuning, seen = script.setup, script.tuning, view.ball
    if seen is None:
        return search(script, view, me)
    now = ball_in(script, view, 0.0)
    gap = max(size(now - me.place) - contact(script), 0.0)
    ball = ball_in(script, view, min(tuning.intercept * gap / setup.speed, 0.6))
    to_ball, to_goal = unit(ball - me.place), unit(setup.goal_x - ball)
    contested = size(nearest_opponent(view, now) - now) < gap + tuning.contest_range * setup.radius
    way = unit(ball + setup.goal_x) if contested and ball.real < 0 else to_goal
    curve = tuning.contested_curve if contested or setup.catch_speed == 0 else tuning.curve
    # There is no room to go round a ball at the edge of the field.
    if abs(ball.imag) > 0.5 * setup.width - setup.radius or ball.real < -setup.area_x + setup.radius:
        curve *= tuning.edge_curve
    tangent = asin(min(tuning.clearance * setup.radius / (size(ball - me.place) + 1e-6), 1.0))
    heading = to_ball * rect(1.0, clamp(curve * angle(along(to_ball, way)), tangent))

    face = unit(now - me.place + 0.5 * (ball - now))
    askew = max(abs(angle(along(face, me.facing))) - tuning.catch_angle, 0.0)
    closing = tuning.closing_speed * setup.speed + tuning.closing_gain * (gap - askew * tuning.standoff * setup.radius)
    # A ball that is met from the wrong side may roll on into the own goal.
    closing /= 1 + tuning.care * max(along(heading, unit(-setup.goal_x - ball)).real, 0.0) * (ball.real < 0)
    velocity = heading * min(max(closing, 0.0), 2 * setup.speed) + tuning.follow * complex(seen.vx, seen.vy)
    if contested and along(to_ball, way).real > 0.5:  # Stay between the ball and the own goal.
        velocity += 1j * way * tuning.block * setup.speed * clamp(along(to_ball, way).imag * 3, 1.0)
    face *= rect(1.0, clamp(angle(along(to_goal, face)), tuning.face_goal))
    return drive(script, me, velocity, face, gap < 3 * setup.radius and is_aimed(script, view, me))


def _slowed(script: Script, me: Me, velocity: complex) -> complex:
    """Slow down before the guard has to, as its sudden braking would lose the ball."""
    setup = script.setup
    end, side = min(setup.area_x, 0.5 * setup.length) - setup.radius, 0.5 * setup.width - setup.radius
    x = min(max(velocity.real, -3 * (end + me.place.real)), 3 * (end - me.place.real))
    return complex(x, min(max(velocity.imag, -3 * (side + me.place.imag)), 3 * (side - me.place.imag)))


def carry(script: Script, view: View, me: Me) -> Drive:
    """Turn to the best shot, and run toward the goal, round whoever is in the way."""
    setup, tuning, ball = script.setup, script.tuning, me.place + contact(script) * me.facing
    aim, _ = best_shot(script, view, me, ball)
    to_goal = unit(setup.goal_x - ball)
    velocity = tuning.advance * to_goal - 1j * tuning.inward * ball.imag / (0.5 * setup.width)
    blocker = along(nearest_opponent(view, ball + setup.radius * to_goal) - ball, to_goal)
    if blocker.real > -setup.radius and size(blocker) < tuning.dodge_range * setup.radius:
        drift = along(me.velocity, to_goal).imag
        velocity += 1j * to_goal * tuning.dodge * sign(0.2 * drift - blocker.imag - 0.1 * ball.imag)
    velocity = _slowed(script, me, velocity * setup.speed) if setup.kick_speed > 0 else aim * setup.speed
    return drive(script, me, velocity, aim, is_aimed(script, view, me))


def attack(script: Script, view: View, me: Me) -> Drive:
    return carry(script, view, me) if me.held else fetch(script, view, me)


def stand(script: Script, view: View, me: Me, spot: complex) -> Drive:
    """Go to a spot and face the ball, without knocking it toward the own goal on the way."""
    setup, ball, mate = script.setup, ball_in(script, view, 0.0), view.mate
    # Two robots that both touch the penalty area would be called for multiple defence.
    front = script.tuning.area_gap * setup.radius - setup.area_x
    if mate is not None and mate.x < front and abs(mate.y) < setup.area_y + 1.5 * setup.radius:
        spot = complex(max(spot.real, front), spot.imag)
    velocity = toward(script, me, spot, script.tuning.keeper_gain)
    if ball.real < me.place.real:
        velocity = past(me, velocity, ball, 1.4 * contact(script))
    return drive(script, me, velocity, ball - me.place, False)


def goal_spot(script: Script, view: View, depth: float) -> complex:
    """The place this far before the own goal line that halves the ball's view of the goal, or meets a shot."""
    setup, seen = script.setup, view.ball
    ball, line, post = ball_in(script, view, script.tuning.keeper_lead), -0.5 * setup.length, 0.5 * setup.goal_width
    way = unit(complex(line, post) - ball) + unit(complex(line, -post) - ball)
    if seen is not None and seen.vx < -0.6 * setup.speed:
        on_target = abs(seen.y + seen.vy * (line - seen.x) / seen.vx) < post + setup.radius
        if on_target:
            ball, way = complex(seen.x, seen.y), complex(seen.vx, seen.vy)
    x = max(
        min(line + depth, ball.real - script.tuning.keeper_gap * setup.radius),
        -min(setup.area_x, -line - 2 * setup.radius),
    )
    y = ball.imag + way.imag * min(x - ball.real, 0.0) / min(way.real, -0.01)
    return complex(x, clamp(y, post + setup.radius))


def keep_goal(script: Script, view: View, me: Me) -> Drive:
    """The farther away the ball is, the farther out the keeper stands."""
    setup, tuning = script.setup, script.tuning
    room = max(ball_in(script, view, 0.0).real + 0.25 * setup.length, 0.0)
    return stand(
        script, view, me, goal_spot(script, view, tuning.keeper_depth * setup.radius + tuning.keeper_advance * room)
    )


def must_play(script: Script, view: View) -> bool:
    """The referee sends off a robot that leaves a still ball alone."""
    return script.still_s > script.tuning.patience and not view.mate_held


def _effort(script: Script, place: complex, ball: complex) -> float:
    return size(ball - place) + script.tuning.wrong_side_cost * max(place.real - ball.real, 0.0)


def is_my_ball(script: Script, view: View, me: Me) -> bool:
    """Whether this robot is better placed than its teammate. With no word from one, any robot in sight may be it."""
    setup, tuning, mate, ball = script.setup, script.tuning, view.mate, ball_in(script, view, 0.2)
    loyalty = tuning.loyalty * setup.radius * (1 if script.attacking else -1)
    mine = _effort(script, me.place, ball) - loyalty
    if me.held or view.mate_held:
        script.attacking = me.held
    elif mate is not None:
        bias = tuning.keeper_bias * setup.radius * clamp((mate.x - me.place.real) / setup.radius, 1.0)
        script.attacking = mine + bias < _effort(script, complex(mate.x, mate.y), ball)
    else:
        script.attacking = setup.number == 0 or mine < size(nearest_opponent(view, ball) - ball)
    return script.attacking
