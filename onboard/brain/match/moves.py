"""The velocity over the field that each of a match policy's moves asks for."""

from onboard.brain.belief.motion import delay_of, resting_place
from onboard.brain.belief.state import Belief
from onboard.brain.geometry import angle_between, clamp, rotate, shortened, turned, unit
from onboard.brain.match.features import ball_ahead, bounce_y, is_carrying
from onboard.brain.match.options import BLOCK, CURVE, FETCH, KEEP, STOP, WAIT, Choice
from onboard.brain.match.skills import Skills, top_speed
from onboard.brain.setup import Setup

Point = tuple[float, float]
_DIAGONAL = 0.5**0.5


def _keeping_spot(belief: Belief, setup: Setup, skills: Skills, ball_x: float, ball_y: float) -> Point:
    """Before the goal: where a shot will pass, off a wall too, or else between the ball and the goal."""
    ball, wall = belief.ball, bounce_y(setup)
    x = (skills.keeper_depth - 1.0) * setup.radius - min(setup.area_x, 0.5 * setup.length - 2.0 * setup.radius)
    x += skills.keeper_advance * max(ball_x - x, 0.0)
    post = 0.5 * setup.goal_width + skills.keeper_reach * setup.radius
    between = ball_y * min((x + setup.goal_x) / max(ball_x + setup.goal_x, 0.01), 1.0)
    straight = ball.y + ball.vy * (x - ball.x) / min(ball.vx, -0.01)
    passing = clamp(straight, wall) - setup.wall_bounce * (straight - clamp(straight, wall))
    shot = (
        (ball.vx < -skills.shot_speed * top_speed(setup, skills)) & (ball.x > x) & (abs(passing) < post + setup.radius)
    )
    return x, clamp(passing if shot else between, post)


def _spot(choice: Choice, belief: Belief, setup: Setup, skills: Skills, ball_x: float, ball_y: float) -> Point:
    """Where one of the moves that have a place leads."""
    move, pose, radius = choice.move, belief.pose, setup.radius
    defending = move == BLOCK
    way_x, way_y = (-setup.goal_x if defending else setup.goal_x) - ball_x, -ball_y
    way_x, way_y = (ball_x - pose.x, ball_y - pose.y) if move == FETCH else (way_x, way_y)
    way_x, way_y, _ = unit(way_x, way_y)
    along, across = rotate(pose.x - ball_x, pose.y - ball_y, way_x, -way_y)
    # A robot on the wrong side goes round the ball, not through it.
    wrong_side = (-along if defending else along) > -0.85 * radius
    aside = (skills.aside if across > 0.0 else -skills.aside) if wrong_side & (move != FETCH) else 0.0
    # One that fetches the ball stands off until its dribbler faces it.
    askew = min(1.0 - (way_x * pose.cos + way_y * pose.sin), 0.8)
    ahead = -skills.stand_off * askew if move == FETCH else skills.block if defending else -skills.behind
    dx, dy = rotate(ahead * radius, aside * radius, way_x, way_y)
    x, y = _keeping_spot(belief, setup, skills, ball_x, ball_y) if move == KEEP else (ball_x + dx, ball_y + dy)
    wing_x = min(ball_x + skills.wing_ahead * setup.length, 0.25 * setup.length)
    wing_y = -skills.wing_aside * setup.width * choice.mirror
    return wing_x if move == WAIT else x, wing_y if move == WAIT else y


def _curve(belief: Belief, setup: Setup, skills: Skills, to_ball: Point, onward: Point) -> Point:
    """Swing round the ball, so as to meet it while driving `onward`."""
    way_x, way_y, _ = unit(onward[0], onward[1])
    back = skills.contact_point * setup.radius
    line_x, line_y, distance = unit(to_ball[0] - back * way_x, to_ball[1] - back * way_y)
    widest = min(skills.curve_clearance * setup.radius / (distance + 1e-6), min(skills.widest_curve, 1.7))
    curve = clamp(-skills.curve * angle_between(line_x, line_y, way_x, way_y), widest)
    speed = top_speed(setup, skills) * max(1.0 - skills.curve_slowing * abs(curve), 0.2)
    vx, vy = turned(speed * line_x, speed * line_y, curve)
    return vx + skills.follow * belief.ball.vx, vy + skills.follow * belief.ball.vy


def velocity_of(choice: Choice, belief: Belief, setup: Setup, skills: Skills, place: Point, target: Point) -> Point:
    """`place` is where the robot will be when this command reaches its wheels, and `target` is what it aims at."""
    move, ball, pose, carrying, (x, y) = choice.move, belief.ball, belief.pose, is_carrying(belief, setup), place
    away = abs(ball.x - x) + abs(ball.y - y)
    intercept_s = min(away * (skills.intercept / (top_speed(setup, skills) + 1e-6)), skills.longest_intercept_s)
    ball_x, ball_y = ball_ahead(belief, setup, delay_of(belief, setup) + skills.lead * setup.lag + intercept_s)
    to_x, to_y = (0.5 * setup.length if carrying else ball_x) - x, (belief.opening_y if carrying else ball_y) - y
    line_x, line_y, _ = unit(to_x, to_y)
    # The moves before STOP are eight directions from the line, each an eighth of a turn on from the last.
    along = 1.0 if (move <= 1) | (move == 7) else -1.0 if (move >= 3) & (move <= 5) else 0.0
    across = 1.0 if (move >= 1) & (move <= 3) else -1.0 if move >= 5 else 0.0
    speed = top_speed(setup, skills) * (_DIAGONAL if move & 1 else 1.0)
    vx, vy = rotate(speed * along, speed * across * choice.mirror, line_x, line_y)
    onward = target[0] - ball_x, target[1] - ball_y
    vx, vy = _curve(belief, setup, skills, onward if carrying else (to_x, to_y), onward) if move == CURVE else (vx, vy)

    spot_x, spot_y = _spot(choice, belief, setup, skills, ball_x, ball_y)
    rest_x, rest_y = resting_place(belief, setup)
    gain = skills.keeper_gain if move == KEEP else skills.drive_gain
    to_x, to_y = shortened(
        gain * (spot_x - pose.x - skills.braking * (rest_x - pose.x)),
        gain * (spot_y - pose.y - skills.braking * (rest_y - pose.y)),
        top_speed(setup, skills),
    )
    return (vx, vy) if (move < STOP) | (move == CURVE) else (to_x, to_y) if move > STOP else (0.0, 0.0)


def careful(belief: Belief, setup: Setup, skills: Skills, place: Point, velocity: Point, dribbles: bool) -> Point:
    """Meet the ball slowly enough for the dribbler to catch it, and do not bump it toward the own goal."""
    ball, pose, (vx, vy) = belief.ball, belief.pose, velocity
    ball_x, ball_y = ball_ahead(belief, setup, delay_of(belief, setup))
    line_x, line_y, distance = unit(ball_x - place[0], ball_y - place[1])
    along, across = rotate(-setup.goal_x - ball_x, -ball_y, line_x, -line_y)
    catches = (line_x * pose.cos + line_y * pose.sin > 0.9) & dribbles
    risky = (along > 0.0) & (abs(across) < skills.own_goal_width * setup.goal_width + 0.3 * along) & (not catches)
    leaving, gap = ball.vx * line_x + ball.vy * line_y, max(distance - skills.own_goal_gap * setup.radius, 0.0)
    catching = max(skills.closing_speed * setup.catch_speed + leaving, 0.0) + skills.closing_gain * gap
    allowed = skills.own_goal_gain * gap if risky else catching if catches else 1e9
    excess = 0.0 if is_carrying(belief, setup) else max(vx * line_x + vy * line_y - allowed, 0.0)
    return vx - excess * line_x, vy - excess * line_y
