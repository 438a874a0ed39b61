"""From an action and what is in sight to a motion."""

from math import sqrt

from onboard.brain.drill.memory import Memory
from onboard.brain.drill.rules import Move
from onboard.brain.geometry import angle_of, clamp, direction, length, rotate, unit
from onboard.brain.signals import UNSEEN, Motion, Polar

_OPENING = 4
_CURVE = 1.5
"""How sharply a robot curves in behind the ball. Any more, and its delay makes it swing from side to side."""


def _target(memory: Memory, which: int) -> Polar:
    """Return the thing that TARGETS has at this index. "none" is straight ahead."""
    bearing, distance = 0, 1
    if which == 1:
        bearing, distance = memory.ball.bearing, memory.ball.range
    if which == 2:
        bearing, distance = memory.goal.bearing, memory.goal.range
    if which == 3:
        bearing, distance = memory.mate.bearing, memory.mate.range
    if which == _OPENING:
        bearing, distance = memory.opening.bearing, memory.opening.range
    return Polar(bearing, distance)


def _line_through(near: Polar, far: Polar) -> tuple[float, float]:
    """Return the direction from one thing to another."""
    near_cos, near_sin = direction(near.bearing)
    far_cos, far_sin = direction(far.bearing)
    x, y, _ = unit(far_cos * far.range - near_cos * near.range, far_sin * far.range - near_sin * near.range)
    return x, y


def _curved(cos: float, sin: float, line_x: float, line_y: float, nearness: float) -> tuple[float, float]:
    """Turn the direction to a thing outward, by how far the robot is from the line that it should arrive on."""
    along, across = rotate(cos, sin, line_x, -line_y)
    widest = 1.0 if across > 0.0 else -1.0
    off_line = clamp(_CURVE * across, 1.0) if along > 0.0 else widest
    outward = off_line * min(nearness, 1.0)
    return rotate(cos, sin, sqrt(1.0 - outward * outward), outward)


def _along_path(forward: int, left: int, backward: bool) -> tuple[int, int]:
    """Return the speed straight ahead, and the angle to turn through. A robot that points far off only turns."""
    sign = -1.0 if backward else 1.0
    ahead = max(sign * forward, 0.0)
    speed = ahead * ahead / (length(1.0 * forward, 1.0 * left) + 1.0)
    return int(sign * speed), int(1000.0 * angle_of(sign * forward, sign * left))


def steer(move: Move, memory: Memory, face_gain: int) -> Motion:
    """Return the action's motion. The robot neither drives nor turns by a thing that is lost.

    One that sees nothing at all, as with a covered mirror or another venue's colours, does nothing.
    """
    sighted = (memory.ball.range | memory.goal.range | memory.mate.range | memory.own_goal.range) != UNSEEN
    toward = _target(memory, move.toward)
    cos, sin = direction(toward.bearing)
    faced = _target(memory, move.face)
    aim = faced.bearing
    if move.line_up:
        far = _target(memory, move.line_up)
        far_range = memory.goal.range if move.line_up == _OPENING else far.range
        known = (far_range != UNSEEN) & (toward.range != UNSEEN)
        line_x, line_y = _line_through(toward, Polar(far.bearing, far_range))
        cos, sin = _curved(cos, sin, line_x, line_y, move.clearance / (toward.range + 1.0) if known else 0.0)
        # A kick starts from the ball, and this line holds still while the robot moves round it.
        aim = int(1000.0 * angle_of(line_x, line_y)) if known & (move.face == move.line_up) else aim
    forward = int(move.forward * cos - move.left * sin)
    left = int(move.forward * sin + move.left * cos)
    driving = sighted & (toward.range != UNSEEN)

    error = aim + move.offset
    in_sight = faced.range != UNSEEN
    if move.faces_path:
        forward, error = _along_path(forward, left, move.forward < 0)
        left, in_sight = 0, driving
    rate = min(abs(error) * face_gain >> 4, move.turn) if in_sight else 0
    facing = rate if error > 0 else -rate
    turn = facing if move.face | move.faces_path else move.turn
    return Motion(
        forward if driving else 0,
        left if driving else 0,
        turn if sighted else 0,
        move.kick if sighted & (memory.held != 0) else 0,
        move.auto_kick if sighted else 0,
        sighted & (move.dribble != 0),
    )
