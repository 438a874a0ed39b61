"""Judging shots, straight or off a side wall."""

from onboard.players import View
from onboard.players.scripts.moving import Me, contact
from onboard.players.scripts.plane import along, angle, sign, size, unit
from onboard.players.scripts.script import Script

HOPELESS = -1.0


def _room(script: Script, view: View, start: complex, way: complex, length: float, flown: float) -> float:
    """The angle by which one leg of a shot clears every other robot. An opponent has time to move into a long one."""
    setup, tuning, least = script.setup, script.tuning, 1.0
    for number in range(len(view.opponents)):
        other = along(complex(view.opponents[number].x, view.opponents[number].y) - start, way)
        if 0 < other.real < length + setup.radius:
            far = flown + other.real
            reach = tuning.blocker * setup.radius + tuning.blocker_speed * far * far / setup.length
            least = min(least, (abs(other.imag) - reach) / (far + setup.radius))
    mate = view.mate
    if mate is not None:
        other = along(complex(mate.x, mate.y) - start, way)
        if 0 < other.real < length:
            least = min(least, (abs(other.imag) - contact(script)) / (flown + other.real + setup.radius))
    return least


def _wall_y(script: Script) -> float:
    return 0.5 * script.setup.width + script.setup.margin - script.setup.ball_radius


def shot_margin(script: Script, view: View, ball: complex, way: complex) -> float:
    """By how many radians a shot in this direction could be off, and still score. Below zero, it misses."""
    setup, tuning = script.setup, script.tuning
    ahead, post, wall = 0.5 * setup.length - ball.real, 0.5 * setup.goal_width - setup.ball_radius, _wall_y(script)
    if way.real < 0.1 or ahead <= 0 or abs(ball.imag) > wall:
        return HOPELESS
    length = ahead / way.real
    y = ball.imag + length * way.imag
    if abs(y) <= wall:
        margin = min((post - abs(y)) * way.real / length, _room(script, view, ball, way, length, 0.0))
        opening, pose = view.opening, view.pose
        if opening is not None and pose is not None:
            # The goal's colour also shows a keeper that is too far away to be seen as a robot.
            seen = complex(0.5 * setup.length - pose.x, y - pose.y)
            off = abs(angle(along(seen, script.opening)))
            margin = min(margin, max(0.5 * opening.width - off, -0.05) + tuning.hidden_slack)
        return margin
    first = (sign(y) * wall - ball.imag) / way.imag
    bounce, end = (
        ball + first * way,
        complex(0.5 * setup.length, sign(y) * (wall - tuning.bank_bounce * (abs(y) - wall))),
    )
    margin = (post - abs(end.imag)) * way.real / (length * tuning.bank_bounce) - tuning.bank_cost
    second = _room(script, view, bounce, unit(end - bounce), size(end - bounce), first)
    return min(margin, second, _room(script, view, ball, way, first, 0.0))


def best_shot(script: Script, view: View, me: Me, ball: complex) -> tuple[complex, float]:
    """The direction and margin of the shot that is surest, allowing for the time that it takes to turn."""
    setup, tuning, wall = script.setup, script.tuning, _wall_y(script)
    best, best_margin, best_worth = unit(setup.goal_x - ball), HOPELESS, HOPELESS
    for place in range(-4, 5):
        y = place * 0.125 * setup.goal_width if abs(place) < 4 else sign(place) * wall * (1 + 1 / tuning.bank_bounce)
        way = unit(complex(0.5 * setup.length, y) - ball)
        margin = shot_margin(script, view, ball, way)
        worth = margin - tuning.turn_cost * size(way - me.facing)
        if worth > best_worth:
            best, best_margin, best_worth = way, margin, worth
    return best, best_margin


def is_aimed(script: Script, view: View, me: Me) -> bool:
    """Whether a kick that is ordered now would probably score. A robot that has held the ball for long asks less."""
    tuning = script.tuning
    way = me.facing * complex(1.0, me.turn * tuning.aim_lead)
    needed = (
        tuning.shot_margin - tuning.shot_slack - tuning.impatience * script.held_s + tuning.swing_cost * abs(me.turn)
    )
    return shot_margin(script, view, me.place + contact(script) * me.facing, way) > needed
