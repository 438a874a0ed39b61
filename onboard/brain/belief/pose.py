"""The robot's place and heading: an extended Kalman filter on both goals, checked against the line sensors."""

from math import sqrt

from onboard.brain.belief.state import LONG_AGO, Belief, Pose
from onboard.brain.geometry import clamp, direction, outside_area, rotate, unit
from onboard.brain.setup import Setup
from onboard.brain.signals import FAR, HALF_TURN, NO_LINE, UNSEEN, Polar, Senses

_BEARING_VARIANCE = 0.025**2
_RANGE_SPREAD, _FAR_SPREAD = 0.035, 0.015
_LINE_GAIN = 0.8
_LINE_PULL = 0.25
"""Toward the middle of where an outer line can be felt. The goals' ranges are often all short, which hides a wall."""
_HIDING = 1.2
"""A hidden part moves the bearing the same way in frame after frame, so it counts for more than noise of its size."""
_OUTLIER = 9.0
"""A reading that is this many variances off is trusted less, and raises doubt."""
_MOST_DOUBT_S = 0.15
_MOST_UNAIDED_S = 1.0
_MOST_VARIANCE = 0.3**2
_DOUBTED = 0.15**2
_LINE_JUMP = 2100
_LINE_SLACK = 0.005
_FAR_FROM_LINES = 0.25
_ALONG = 0.6
"""The cosine from which a line's bearing counts as along an axis."""


def place_of(pose: Pose, seen: Polar) -> tuple[float, float]:
    forward, left = direction(seen.bearing)
    dx, dy = rotate(forward, left, pose.cos, pose.sin)
    return pose.x + dx * (seen.range * 0.001), pose.y + dy * (seen.range * 0.001)


def _measure(pose: Pose, by_x: float, by_y: float, by_h: float, error: float, variance: float, used: bool) -> bool:
    """Take in one reading, given its slopes by x, y and heading. Return whether it was an outlier."""
    x = pose.xx * by_x + pose.xy * by_y + pose.xh * by_h
    y = pose.xy * by_x + pose.yy * by_y + pose.yh * by_h
    h = pose.xh * by_x + pose.yh * by_y + pose.hh * by_h
    expected, excessive = x * by_x + y * by_y + h * by_h + variance, error * error * (1.0 / _OUTLIER)
    weight = (1.0 if used else 0.0) / max(expected, excessive)
    gain_x, gain_y, gain_h = x * weight, y * weight, h * weight
    dx, dy, angle = gain_x * error, gain_y * error, clamp(gain_h * error, 0.5)
    pose.x, pose.y = pose.x + dx, pose.y + dy
    pose.shift_x, pose.shift_y, pose.shift_h = pose.shift_x + dx, pose.shift_y + dy, pose.shift_h + angle
    pose.cos, pose.sin = rotate(pose.cos, pose.sin, 1.0 - 0.5 * angle * angle, angle)
    pose.xx, pose.xy, pose.xh = pose.xx - gain_x * x, pose.xy - gain_x * y, pose.xh - gain_x * h
    pose.yy, pose.yh, pose.hh = pose.yy - gain_y * y, pose.yh - gain_y * h, pose.hh - gain_h * h
    return used & (excessive > expected)


def _correct(belief: Belief, seen: Polar, seen_width: int, end: float, setup: Setup) -> None:
    pose, post = belief.pose, 0.5 * setup.goal_width
    used, ranged = (seen.range != UNSEEN) & (pose.located != 0), seen.range < FAR
    forward, left = direction(seen.bearing)
    ray_x, ray_y = rotate(forward, left, pose.cos, pose.sin)

    # The goal's bearing halves the angle between its posts.
    ahead = end * (0.5 * setup.length) - pose.x
    left_y, right_y = post - pose.y, -post - pose.y
    per_left = 1.0 / sqrt(ahead * ahead + left_y * left_y + 1e-4)
    per_right = 1.0 / sqrt(ahead * ahead + right_y * right_y + 1e-4)
    sum_x, sum_y = ahead * (per_left + per_right), left_y * per_left + right_y * per_right
    sin, cos = (
        abs(ahead) * setup.goal_width * per_left * per_right,
        (ahead * ahead + left_y * right_y) * per_left * per_right,
    )
    width = sin * (1.0 + 0.21 * sin * sin) if cos > sin else 1.571 - cos * (1.0 + 0.21 * cos * cos)
    error = (sum_x * ray_y - sum_y * ray_x) * (0.5 + width * width * (0.06 + 0.012 * width * width))
    error = error if sum_x * ray_x + sum_y * ray_y > 0.0 else 1.5
    # A robot that hides one end moves the middle of what shows, by half of what it hides.
    hidden = 0.5 * max(0.95 * width - seen_width * 0.001, 0.0) if seen_width > 0 else 0.0
    unsure = _HIDING * hidden if seen_width > 0 else 0.1 * width
    error -= clamp(error, hidden)
    by_x = 0.5 * (left_y * per_left * per_left + right_y * per_right * per_right)
    by_y = -0.5 * ahead * (per_left * per_left + per_right * per_right)
    doubtful = _measure(pose, by_x, by_y, -1.0, error, _BEARING_VARIANCE + unsure * unsure, used)

    # Its range ends on its back wall or, seen from the side, on its side wall. A mirror's range is poor far away.
    distance = seen.range * 0.001
    ray_x, ray_y = rotate(forward, left, pose.cos, pose.sin)
    to_back, to_side = end * setup.goal_x - pose.x, (post if ray_y > 0.0 else -post) - pose.y
    side = (abs(to_side * ray_x) < abs(to_back * ray_y)) & (abs(ray_y) > 0.7)
    along, gap, by_h = (ray_y, to_side, ray_x) if side else (ray_x, to_back, -ray_y)
    spread = distance * (abs(along) * (_RANGE_SPREAD + distance * (_FAR_SPREAD / setup.goal_x)) + 0.02 * abs(by_h))
    by_x, by_y = (0.0, 1.0) if side else (1.0, 0.0)
    doubtful |= _measure(
        pose, by_x, by_y, distance * by_h, gap - distance * along, spread * spread + 2e-4, used & ranged
    )

    pose.doubt_s = pose.doubt_s + belief.dt if doubtful else max(pose.doubt_s - 0.25 * belief.dt, 0.0)
    pose.unaided_s = 0.0 if used else pose.unaided_s


def correct_by_goal(belief: Belief, senses: Senses, setup: Setup) -> None:
    _correct(belief, senses.goal, senses.goal_width, 1.0, setup)


def correct_by_own_goal(belief: Belief, senses: Senses, setup: Setup) -> None:
    _correct(belief, senses.own_goal, senses.own_goal_width, -1.0, setup)


def _line_miss(gap: float, toward: float, reach: float, pull: float) -> float:
    """How much too far a line is believed to be. Its bearing shows which side of it the robot's centre is on."""
    least, most = -_LINE_SLACK if toward > _ALONG else -reach, _LINE_SLACK if toward < -_ALONG else reach
    possible = min(max(gap, least), most)
    return gap - possible + pull * (possible - 0.5 * (least + most))


def correct_by_line(belief: Belief, senses: Senses, setup: Setup) -> None:
    """A robot that feels a line is within its sensors' reach of the nearest one."""
    pose, seen, last = belief.pose, senses.line, belief.line
    # Once the centre has crossed a line, the board reports the opposite bearing.
    jump = abs(seen - last)
    crossed = (seen != NO_LINE) & (last != NO_LINE) & (jump > _LINE_JUMP) & (jump < 2 * HALF_TURN - _LINE_JUMP)
    opposite = seen - HALF_TURN if seen > 0 else seen + HALF_TURN
    belief.line = opposite if crossed else seen

    # Work in the quarter of the field where x and y are positive. The bearing tells the lines apart.
    end, side = 1.0 if pose.x > 0.0 else -1.0, 1.0 if pose.y > 0.0 else -1.0
    forward, left = direction(seen)
    line_x, line_y = rotate(forward, left, pose.cos, pose.sin)
    line_x, line_y, inset = end * line_x, side * line_y, 0.5 * setup.line_width
    reach = setup.line_sensor_radius + inset + _LINE_SLACK
    to_area, off_x, off_y = outside_area(setup, pose.x, pose.y)
    area_x, area_y, _ = unit(off_x, -off_y)
    toward_area = line_x * area_x + line_y * area_y
    area_miss = _line_miss(to_area + inset, toward_area, reach, 0.0)
    end_miss = _line_miss(0.5 * setup.length - inset - end * pose.x, line_x, reach, _LINE_PULL)
    side_miss = _line_miss(0.5 * setup.width - inset - side * pose.y, line_y, reach, _LINE_PULL)
    # A robot comes to a line from the open field, so the side on which it first feels it is a strong hint.
    first = 1.0 if last == NO_LINE else 0.0
    area_cost = abs(area_miss) + _FAR_FROM_LINES * (1.0 - abs(toward_area) + 1.5 * (first * toward_area < -_ALONG))
    end_cost = abs(end_miss) + _FAR_FROM_LINES * (abs(pose.y) < setup.area_y) if abs(line_x) > _ALONG else 1.0
    side_cost = abs(side_miss) + _FAR_FROM_LINES * (first * line_y < 0.0) if abs(line_y) > _ALONG else 1.0
    outer_cost = min(end_cost, side_cost)
    dx = end_miss if end_cost < _FAR_FROM_LINES else 0.0
    dy = side_miss if (side_cost < _FAR_FROM_LINES) | (side_cost < end_cost) else 0.0
    dx, dy = (area_miss * area_x, area_miss * area_y) if area_cost < outer_cost else (dx, dy)
    felt, near = (seen != NO_LINE) & (pose.located != 0), min(area_cost, outer_cost) < 2.2 * _FAR_FROM_LINES
    pose.x += _LINE_GAIN * end * dx if felt & near else 0.0
    pose.y += _LINE_GAIN * side * dy if felt & near else 0.0
    pose.doubt_s += belief.dt if felt & (not near) else 0.0


def _is_vague(pose: Pose) -> bool:
    return (pose.unaided_s > _MOST_UNAIDED_S) | (pose.xx + pose.yy > _MOST_VARIANCE)


def is_lost(pose: Pose) -> bool:
    return (pose.located == 0) | (pose.doubt_s > _MOST_DOUBT_S) | _is_vague(pose)


def relocate(belief: Belief, senses: Senses, setup: Setup) -> None:
    """Start again from both goals' bearings and the nearer one's range, or give the pose up."""
    pose, goal, own_goal = belief.pose, senses.goal, senses.own_goal
    nearer = min(goal.range, own_goal.range)
    pose.doubt_s = 0.0
    if not UNSEEN < nearer < FAR:
        # One goal cannot give a new pose, so the old one is only trusted less.
        pose.xx, pose.yy, pose.hh = pose.xx + _DOUBTED, pose.yy + _DOUBTED, min(pose.hh + _DOUBTED, 1.0)
        pose.located = (pose.located != 0) & (not _is_vague(pose))
        return
    pose.located = True
    end = 1.0 if goal.range <= own_goal.range else -1.0
    near_x, near_y = direction(goal.bearing if end > 0.0 else own_goal.bearing)
    far_x, far_y = direction(own_goal.bearing if end > 0.0 else goal.bearing)
    cos, sin = near_x * far_x + near_y * far_y, near_x * far_y - near_y * far_x
    apart = 2.0 * setup.goal_x
    near = min(nearer * 0.001, apart / sqrt(max(2.0 - 2.0 * cos, 1.0)))
    far = near * cos + sqrt(max(apart * apart - near * near * sin * sin, 0.0))
    cos, sin, _ = unit(end * (near * near_x - far * far_x), -end * (near * near_y - far * far_y))
    dx, dy = rotate(near * near_x, near * near_y, cos, sin)
    x, y = end * setup.goal_x - dx, -dy

    moved = abs(x - pose.x) + abs(y - pose.y) > 0.25 * setup.goal_x or cos * pose.cos + sin * pose.sin < 0.95
    if moved:  # These were placed by the wrong pose.
        belief.ball.age = belief.ball.own_age = belief.ball.unexplained_s = belief.mate_sighted_s = LONG_AGO
        belief.first.age = belief.second.age = belief.third.age = LONG_AGO
    pose.x, pose.y, pose.cos, pose.sin, pose.unaided_s = x, y, cos, sin, 0.0
    pose.xx = pose.yy = min((0.08 * setup.goal_x) ** 2, 0.25 * _MOST_VARIANCE)
    pose.xy = pose.xh = pose.yh = pose.shift_x = pose.shift_y = pose.shift_h = 0.0
    pose.hh = 0.1**2
