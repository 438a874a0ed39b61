"""Keeping off the walls, out of the penalty areas and clear of the teammate, whatever the player says."""

from collections.abc import Sequence
from math import sqrt
from typing import Annotated, NamedTuple

from msgspec import Meta

from onboard.brain.belief.motion import heading_for_driving, is_blind, resting_place
from onboard.brain.belief.state import Belief, Pose, Track
from onboard.brain.geometry import clamp, direction, rotate, unit
from onboard.brain.settings import Guard, Speed
from onboard.brain.setup import Setup
from onboard.brain.signals import NO_LINE, Motion
from onboard.field import Gap
from onboard.support.settings import Settings

_MATE_KNOWN_S = 0.25
_TURNING_ROOM = 0.5
_AT_RISK = 1.0
"""In robot radii from a limit."""
_PAST_LIMIT = 0.03
_HARD_BRAKING = 0.25
_SURE = 0.025**2
# The side of a penalty area lies at most this squarely toward the centre spot; a boundary seen from outside, more.
_INWARD_COSINE = 0.55
_CAUTION, _MOST_CAUTION = 30.0, 0.15
"""Metres of room that are given up for each square metre of the pose's variance, and the most."""


class GuardMargins(Settings, frozen=True):
    wall: Gap = 0.1
    """The guard brakes so as to stop this far from a foul at a wall."""
    area: Gap = 0.1
    keeper: Gap = 0.06
    mate: Gap = 0.08
    braking: Annotated[float, Meta(gt=0, le=30)] = 2.5
    blind_speed: Speed = 0.3
    retreat_speed: Speed = 0.3
    look_ahead: bool = False


class MatchMargins(GuardMargins, frozen=True):
    area: Gap = 0.09
    mate: Gap = 0.02
    braking: Annotated[float, Meta(gt=0, le=30)] = 7.0
    retreat_speed: Speed = 0.8
    look_ahead: bool = True


MATCH_MARGINS = MatchMargins()


class GuardRules(NamedTuple):
    """A Guard as compiled code reads it."""

    limit_x: float
    limit_y: float
    own_area_x: float
    own_area_y: float
    attacked_area_x: float
    attacked_area_y: float
    mate_gap: float
    braking: float
    blind_speed: float
    retreat_speed: float
    sideways: bool
    look_ahead: bool


def guard_rules(settings: Guard) -> GuardRules:
    return GuardRules(*(getattr(settings, name) for name in GuardRules._fields))


def guard_for(setup: Setup, margins: GuardMargins, keepers: Sequence[tuple[float, float]] = ()) -> Guard:
    """The limits for this robot and field. A drill's `keepers` are each an x, and how far it slides to a side."""
    radius, goal_line = setup.radius, setup.length / 2
    area_x = min(setup.area_x, goal_line) + radius - margins.area
    area_y = max(setup.area_y - radius + margins.area, setup.goal_width / 2 + radius + 0.75 * margins.wall)
    clearance = 2 * radius + margins.keeper
    # A robot that cannot move sideways needs time to turn before it can leave a wall.
    wall = margins.wall + (_TURNING_ROOM * radius if margins.look_ahead and not setup.sideways else 0.0)
    keepers = [(x, reach) for x, reach in keepers if x > min(setup.area_x, goal_line) - radius]
    limits = {
        "limit_x": goal_line + setup.margin - radius - wall,
        "limit_y": setup.width / 2 + setup.margin - radius - wall,
        "own_area_x": area_x,
        "own_area_y": area_y,
        "attacked_area_x": min([area_x, *(x - clearance for x, _ in keepers)]),
        "attacked_area_y": max([area_y, *(reach + clearance for _, reach in keepers)]),
    }
    return Guard(
        goal_x=setup.goal_x,
        **{name: round(max(limit, 0.0), 3) for name, limit in limits.items()},
        mate_gap=2 * radius + margins.mate,
        braking=margins.braking,
        blind_speed=margins.blind_speed,
        retreat_speed=margins.retreat_speed,
        sideways=setup.sideways,
        look_ahead=margins.look_ahead,
    )


def _cap(x: float, y: float, toward_x: float, toward_y: float, allowed: float) -> tuple[float, float]:
    """Take from a velocity whatever exceeds `allowed` in one direction."""
    excess = max(x * toward_x + y * toward_y - allowed, 0.0)
    return x - excess * toward_x, y - excess * toward_y


def _allowed(rules: GuardRules, room: float) -> float:
    return max(rules.braking * room, -rules.retreat_speed)


def _slow_early(
    rules: GuardRules, x: float, y: float, vx: float, vy: float, here_x: float, here_y: float
) -> tuple[float, float]:
    """Cap the speeds toward the nearer goal line and the nearer side."""
    end, side = 1.0 if x > 0.0 else -1.0, 1.0 if here_y > 0.0 else -1.0
    area_x = rules.attacked_area_x if x > 0.0 else rules.own_area_x
    area_y = rules.attacked_area_y if x > 0.0 else rules.own_area_y
    along, across = end * x, side * y
    before_area, beside_area = area_x - along, across - area_y
    # Which face of the area the robot would meet depends on where it comes from.
    in_front = area_x - end * here_x > side * here_y - area_y
    ahead = min(before_area, rules.limit_x - along) if in_front else rules.limit_x - along
    inward = rules.limit_y + across if in_front else beside_area
    to_side = min(max(side * vy, -_allowed(rules, inward)), _allowed(rules, rules.limit_y - across))
    return end * min(end * vx, _allowed(rules, ahead)), side * to_side


def _caution(variance: float) -> float:
    return min(_CAUTION * max(variance - _SURE, 0.0), _MOST_CAUTION)


def _brake_first(vx: float, vy: float, cut_x: float, cut_y: float, now_x: float, now_y: float) -> tuple[float, float]:
    """The wheels have only so much traction. While a limit needs it for braking, little is left for steering."""
    cut_x, cut_y, cut = unit(cut_x, cut_y)
    braking, steering = rotate(now_x - vx, now_y - vy, cut_x, -cut_y)
    excess = steering - clamp(steering, 0.5 * braking) if (cut > 0.01) & (braking > _HARD_BRAKING) else 0.0
    return vx - excess * cut_y, vy + excess * cut_x


def _straight(rules: GuardRules, asked: float, forward: float, left: float) -> float:
    """Return the speed straight ahead that closes on a limit as fast as the capped velocity does."""
    cut = asked - forward
    straight = forward - left * left / cut if abs(cut) > 0.001 else forward
    # A robot that stands along a limit gains little by backing off, and a small turn sends it the wrong way.
    slowed = min(max(straight, min(asked, 0.0)), max(asked, 0.0))
    squarely = cut * cut / (cut * cut + left * left + 1e-9)
    return slowed + squarely * (straight - slowed) if rules.look_ahead else straight


def _back_first(rules: GuardRules, pose: Pose, vx: float, vy: float) -> tuple[float, float]:
    """Past a limit, stop driving along the wall: a robot that is in the way would steer this one into it."""
    along_side = min(max(1.0 - (abs(pose.y) - rules.limit_y) * (1.0 / _PAST_LIMIT), 0.0), 1.0)
    along_end = min(max(1.0 - (abs(pose.x) - rules.limit_x) * (1.0 / _PAST_LIMIT), 0.0), 1.0)
    return vx if abs(pose.x) > rules.limit_x else vx * along_side, vy if abs(pose.y) > rules.limit_y else vy * along_end


def _nearer(pose: Pose, track: Track, x: float, y: float, least: float) -> tuple[float, float, float]:
    apart = (track.x - pose.x) * (track.x - pose.x) + (track.y - pose.y) * (track.y - pose.y)
    return (track.x, track.y, apart) if (track.age < _MATE_KNOWN_S) & (apart < least) else (x, y, least)


def _stranger_at_risk(rules: GuardRules, belief: Belief, setup: Setup) -> tuple[float, float, bool]:
    """With no word from the teammate, the nearest robot may be it. Return its place, and whether a push could foul it.

    A robot that an opponent pushes out is put back, but one that its teammate pushes out is sent off.
    """
    x, y, least = _nearer(belief.pose, belief.first, 0.0, 0.0, 1e9)
    x, y, least = _nearer(belief.pose, belief.second, x, y, least)
    x, y, least = _nearer(belief.pose, belief.third, x, y, least)
    at_edge = (abs(y) > rules.limit_y - _AT_RISK * setup.radius) | (abs(x) > rules.own_area_x - 0.5 * setup.radius)
    return x, y, at_edge & (setup.robots > 1) & (belief.mate_stopped == 0)


def guard(rules: GuardRules, motion: Motion, belief: Belief, setup: Setup) -> Motion:
    pose, mate = belief.pose, belief.mate
    asked_forward, asked_left = motion.forward * 0.001, motion.left * 0.001
    x, y, cos, sin = pose.x, pose.y, pose.cos, pose.sin
    if rules.look_ahead:
        x, y = resting_place(belief, setup)
        x += _caution(pose.xx) * (1.0 if x > 0.0 else -1.0)
        y += _caution(pose.yy) * (1.0 if y > 0.0 else -1.0)
        cos, sin = heading_for_driving(belief, setup)
    vx, vy = rotate(asked_forward, asked_left, cos, sin)

    other_x, other_y, known = mate.x, mate.y, mate.age < _MATE_KNOWN_S
    if rules.look_ahead:
        stranger_x, stranger_y, at_risk = _stranger_at_risk(rules, belief, setup)
        other_x, other_y, known = (mate.x, mate.y, known) if known else (stranger_x, stranger_y, at_risk)
    mate_x, mate_y, apart = unit(other_x - pose.x, other_y - pose.y)
    room = apart - rules.mate_gap - ((x - pose.x) * mate_x + (y - pose.y) * mate_y)
    vx, vy = _cap(vx, vy, mate_x, mate_y, _allowed(rules, room) if known else 1e9)

    located, sideways = pose.located != 0, (rules.sideways != 0) & (setup.sideways != 0)
    slow_x, slow_y = _slow_early(rules, x, y, vx, vy, pose.x, pose.y) if located else (vx, vy)
    if rules.look_ahead:
        slow_x, slow_y = _back_first(rules, pose, slow_x, slow_y) if located & sideways else (slow_x, slow_y)
    now_x, now_y = rotate(belief.velocity.forward, belief.velocity.left, pose.cos, pose.sin)
    vx, vy = (
        _brake_first(slow_x, slow_y, vx - slow_x, vy - slow_y, now_x, now_y) if rules.look_ahead else (slow_x, slow_y)
    )
    forward, left = rotate(vx, vy, cos, -sin)

    # A robot that is lost has only its line sensors, and one that does not look ahead backs off every line.
    line_x, line_y = direction(belief.line)
    on_line = (belief.line != NO_LINE) & ((not located) | (rules.look_ahead == 0))
    centre_x, centre_y = rotate(-pose.x, -pose.y, pose.cos, -pose.sin)
    inward = line_x * centre_x + line_y * centre_y
    outside = located & (inward > 0.0) & (inward * inward > _INWARD_COSINE**2 * (pose.x * pose.x + pose.y * pose.y))
    line_x, line_y = (-line_x, -line_y) if outside else (line_x, line_y)
    back_off = min(rules.retreat_speed, rules.blind_speed)
    forward, left = _cap(forward, left, line_x, line_y, -back_off if on_line else 1e9)
    forward, left = (forward, left) if sideways else (_straight(rules, asked_forward, forward, left), 0.0)

    # Backing off may start a robot that stood still, but never makes one faster than it was asked to be.
    retreat = 0.0 if is_blind(belief) else min(rules.retreat_speed, setup.speed)
    most_squared = max(asked_forward * asked_forward + asked_left * asked_left, retreat * retreat)
    most_squared = most_squared if located else min(most_squared, rules.blind_speed * rules.blind_speed)
    scale = 1000.0 * sqrt(min(most_squared / (forward * forward + left * left + 1e-12), 1.0))
    return Motion(int(forward * scale), int(left * scale), motion.turn, motion.kick, motion.auto_kick, motion.dribble)
