"""The ball's place and velocity, by a Kalman filter that expects kicks, and the goal's opening."""

from onboard.brain.belief.pose import place_of
from onboard.brain.belief.state import Ball, Belief, Track
from onboard.brain.geometry import clamp, direction, rotate, unit
from onboard.brain.setup import Setup
from onboard.brain.signals import FAR, UNSEEN, Senses

_REMEMBER_S = 3.0
_ROLL_ON_S = 0.5
"""An unseen ball has probably been stopped by whatever hides it."""
_RADIO_DELAY_S = 0.09
_JOSTLING = 0.6
"""The variance that a second adds to the velocity."""
_SURPRISE = 7.0
_FASTEST = 5.0
_VANISHED_S, _LONGEST_HIDDEN_S, _IN_SIGHT_S = 0.12, 8.0, 0.15
_INFRARED_ERROR, _INFRARED_TRUST = 0.45, 0.3
"""An infrared range may be off by the first share. Within that, only the second share of a change is believed."""
_HIDING_REACH = 2.7
"""In distances from a robot's centre to a ball that touches it."""


def has_ball(belief: Belief) -> bool:
    return belief.ball.unexplained_s < _REMEMBER_S


def follow_ball(belief: Belief, senses: Senses, setup: Setup) -> None:
    ball, pose, dt, radio = belief.ball, belief.pose, belief.dt, senses.radio
    kept = max(1.0 - dt * (setup.ball_drag if ball.age < _ROLL_ON_S else 8.0), 0.0)
    wall_x, wall_y = 0.5 * setup.length + setup.margin, 0.5 * setup.width + setup.margin
    x, y, vx, vy = ball.x + ball.vx * dt, ball.y + ball.vy * dt, ball.vx * kept, ball.vy * kept
    if pose.located:
        x, y = clamp(x, max(wall_x, setup.goal_x)), clamp(y, wall_y)
    age, own_age = ball.age + dt, ball.own_age + dt
    pp, pv, vv = ball.pp + dt * (2.0 * ball.pv + dt * ball.vv), ball.pv + dt * ball.vv, ball.vv + _JOSTLING * dt

    seen, distance = senses.ball.range != UNSEEN, senses.ball.range * 0.001
    beyond_curve = senses.ball.range >= FAR
    share = setup.goal_x / (FAR * 0.001) if beyond_curve else 1.0
    seen_x, seen_y = place_of(pose, senses.ball)
    dx, dy = pose.x + (seen_x - pose.x) * share - x, pose.y + (seen_y - pose.y) * share - y
    spread = 0.012 + 0.035 * distance * share
    if setup.infrared:
        ray_x, ray_y, _ = unit(seen_x - pose.x, seen_y - pose.y)
        along = dx * ray_x + dy * ray_y
        error = clamp(along, _INFRARED_ERROR * max(distance, distance - along))
        doubted = (1.0 - _INFRARED_TRUST) * error if age < _ROLL_ON_S else 0.0
        dx, dy = dx - doubted * ray_x, dy - doubted * ray_y
    noise, missed = spread * spread, dx * dx + dy * dy
    # What noise cannot explain was a kick or a bounce, which changed the velocity as well as the place.
    jump, per_second = 0.5 * max(missed - _SURPRISE * (pp + noise), 0.0), 1.0 / (age + 0.02)
    pp, pv, vv = pp + jump, pv + jump * per_second, vv + jump * per_second * per_second
    weight = (1.0 if seen else 0.0) / (pp + noise)
    reach = _FASTEST * age + 4.0 * spread
    afresh = seen & ((age > _ROLL_ON_S) | (missed > reach * reach))
    gain, velocity_gain = 1.0 if afresh else pp * weight, pv * weight
    x, y, vx, vy = x + gain * dx, y + gain * dy, vx + velocity_gain * dx, vy + velocity_gain * dy
    pp, pv, vv = pp - gain * pp, pv - gain * pv, vv - velocity_gain * pv
    if afresh:
        vx, vy, pp, pv, vv = 0.0, 0.0, noise, 0.0, 0.5

    if senses.held:
        contact = setup.radius + setup.ball_radius
        x, y = pose.x + contact * pose.cos, pose.y + contact * pose.sin
        vx, vy = rotate(belief.velocity.forward, belief.velocity.left, pose.cos, pose.sin)
        pp, pv, vv = 1e-4, 0.0, 0.5
    if seen | (senses.held != 0):
        age = own_age = 0.0

    told_age = radio.ball_age_ms * 0.001 + _RADIO_DELAY_S
    if (radio.heard != 0) & (radio.playing != 0) & (radio.located != 0) & (pose.located != 0) & (told_age < age):
        vx, vy = radio.ball_vx * 0.001, radio.ball_vy * 0.001
        x, y = radio.ball_x * 0.001 + vx * _RADIO_DELAY_S, radio.ball_y * 0.001 + vy * _RADIO_DELAY_S
        age, pp, pv, vv = told_age, 0.01, 0.0, 0.5
    ball.x, ball.y, ball.vx, ball.vy = x, y, clamp(vx, _FASTEST), clamp(vy, _FASTEST)
    ball.unexplained_s = min(ball.unexplained_s + dt, age)
    ball.age, ball.own_age, ball.pp, ball.pv, ball.vv = age, own_age, min(pp, 1.0), min(pv, 1.0), min(vv, 25.0)


def _nearer(track: Track, ball: Ball, x: float, y: float, least: float) -> tuple[float, float, float]:
    apart = (track.x - ball.x) * (track.x - ball.x) + (track.y - ball.y) * (track.y - ball.y)
    return (track.x, track.y, apart) if (track.age < _IN_SIGHT_S) & (apart < least) else (x, y, least)


def follow_hidden_ball(belief: Belief, senses: Senses, setup: Setup) -> None:
    """A ball that has vanished beside an opponent is behind it, and goes where it goes."""
    ball, pose, contact = belief.ball, belief.pose, setup.radius + setup.ball_radius
    reach = (_HIDING_REACH * contact) ** 2
    x, y, least = _nearer(belief.first, ball, 0.0, 0.0, reach)
    x, y, least = _nearer(belief.second, ball, x, y, least)
    x, y, least = _nearer(belief.third, ball, x, y, least)
    away_x, away_y, _ = unit(x - pose.x, y - pose.y)
    slow = ball.vx * ball.vx + ball.vy * ball.vy < setup.speed * setup.speed
    if (least < reach) & (ball.age > _VANISHED_S) & (ball.age < _LONGEST_HIDDEN_S) & slow & has_ball(belief):
        ball.x += 0.4 * (x + contact * away_x - ball.x)
        ball.y += 0.4 * (y + contact * away_y - ball.y)
        ball.unexplained_s = 0.0


def follow_opening(belief: Belief, senses: Senses, setup: Setup) -> None:
    """Smooth the opening's place, and start again when the wider side of the keeper changes."""
    pose, seen = belief.pose, senses.opening.range != UNSEEN
    forward, left = direction(senses.opening.bearing)
    ray_x, ray_y = rotate(forward, left, pose.cos, pose.sin)
    post = 0.5 * setup.goal_width
    change = clamp(pose.y + (0.5 * setup.length - pose.x) * ray_y / max(ray_x, 0.1), post) - belief.opening_y
    gain = 1.0 if abs(change) > 0.5 * post else 0.5
    belief.opening_y += gain * change if seen else 0.0
    belief.opening_width += 0.6 * (senses.opening.range * 0.001 - belief.opening_width)
