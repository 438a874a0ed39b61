"""Keeping off the walls, out of the penalty areas and clear of the teammate, whatever the table says."""

from math import sqrt

from onboard.brain.rules import GuardRules
from onboard.brain.signals import FAR, NO_LINE, UNSEEN, Motion, Polar, Senses
from onboard.brain.steering import direction

# The side of a penalty area lies at most this squarely toward the centre spot; a boundary seen from outside, more.
_INWARD_COSINE = 0.55


def locate(goal: Polar, own_goal: Polar, goal_x: float) -> tuple[float, float, float, float]:
    """Return the robot's distance along and to the left of the axis toward the nearer goal, and that axis's direction.

    A mirror's range is poor far away, so this uses both bearings and only the nearer range.
    """
    attacked_is_nearer = goal.range <= own_goal.range
    near_x, near_y = direction(goal.bearing if attacked_is_nearer else own_goal.bearing)
    far_x, far_y = direction(own_goal.bearing if attacked_is_nearer else goal.bearing)
    cos, sin = near_x * far_x + near_y * far_y, near_x * far_y - near_y * far_x
    apart = 2.0 * goal_x
    on_halfway_line = apart / sqrt(max(2.0 - 2.0 * cos, 1.0))
    near = min(float(min(goal.range, own_goal.range)), on_halfway_line)
    far = near * cos + sqrt(max(apart * apart - near * near * sin * sin, 0.0))
    axis_x, axis_y = (near * near_x - far * far_x) * (1.0 / apart), (near * near_y - far * far_y) * (1.0 / apart)
    along = goal_x - near * (near_x * axis_x + near_y * axis_y)
    return along, near * (near_x * axis_y - near_y * axis_x), axis_x, axis_y


def _cap(x: float, y: float, toward_x: float, toward_y: float, allowed: float) -> tuple[float, float]:
    """Take from a velocity whatever exceeds `allowed` in one direction."""
    excess = max(x * toward_x + y * toward_y - allowed, 0.0)
    return x - excess * toward_x, y - excess * toward_y


def _allowed(rules: GuardRules, room: float) -> float:
    return max(rules.braking * room, -rules.retreat_speed)


def _slow_early(
    rules: GuardRules, attacked_end: bool, along: float, across: float, to_goal: float, to_side: float
) -> tuple[float, float]:
    """Cap the speeds toward the nearer goal line and the nearer side."""
    before_area = (rules.attacked_area_x if attacked_end else rules.own_area_x) - along
    beside_area = across - (rules.attacked_area_y if attacked_end else rules.own_area_y)
    in_front = before_area > beside_area
    ahead = min(before_area, rules.limit_x - along) if in_front else rules.limit_x - along
    inward = rules.limit_y + across if in_front else beside_area
    to_side = max(to_side, -_allowed(rules, inward))
    return min(to_goal, _allowed(rules, ahead)), min(to_side, _allowed(rules, rules.limit_y - across))


def _straight(asked: float, x: float, y: float) -> float:
    """Return the speed straight ahead that closes on a limit as fast as the capped velocity (x, y) does."""
    cut = asked - x
    return x - y * y / cut if abs(cut) > 1.0 else x


def guard(rules: GuardRules, motion: Motion, senses: Senses) -> Motion:
    x, y = float(motion.forward), float(motion.left)
    asked_squared = x * x + y * y
    mate_x, mate_y = direction(senses.mate.bearing)
    to_mate = _allowed(rules, senses.mate.range - rules.mate_gap) if senses.mate.range != UNSEEN else 1e9
    x, y = _cap(x, y, mate_x, mate_y, to_mate)

    along, across, axis_x, axis_y = locate(senses.goal, senses.own_goal, rules.goal_x)
    side_x, side_y = (-axis_y, axis_x) if across > 0 else (axis_y, -axis_x)
    across = abs(across)
    attacked_end = senses.goal.range <= senses.own_goal.range
    to_goal, to_side = _slow_early(rules, attacked_end, along, across, x * axis_x + y * axis_y, x * side_x + y * side_y)
    nearer = min(senses.goal.range, senses.own_goal.range)
    located = (nearer != UNSEEN) & (nearer < FAR)
    x, y = (to_goal * axis_x + to_side * side_x, to_goal * axis_y + to_side * side_y) if located else (x, y)

    line_x, line_y = direction(senses.line)
    inward = -along * (line_x * axis_x + line_y * axis_y) - across * (line_x * side_x + line_y * side_y)
    outside = located & (inward > 0) & (inward * inward > _INWARD_COSINE**2 * (along * along + across * across))
    line_x, line_y = (-line_x, -line_y) if outside else (line_x, line_y)
    back_x, back_y = _cap(x, y, line_x, line_y, -rules.retreat_speed)
    x, y = (back_x, back_y) if senses.line != NO_LINE else (x, y)
    x, y = (x, y) if rules.sideways else (_straight(float(motion.forward), x, y), 0.0)

    # Backing off may start a robot that stood still, but never makes one faster than it was asked to be.
    most_squared = max(asked_squared, rules.retreat_speed * rules.retreat_speed)
    most_squared = most_squared if located else min(most_squared, rules.blind_speed * rules.blind_speed)
    scale = sqrt(min(most_squared / (x * x + y * y + 1e-9), 1.0))
    return Motion(int(x * scale), int(y * scale), motion.turn, motion.kick, motion.auto_kick, motion.dribble)
