"""From an action and what is in sight to a motion."""

from onboard.brain.drill.memory import Memory
from onboard.brain.drill.rules import Move
from onboard.brain.geometry import direction
from onboard.brain.signals import UNSEEN, Motion, Polar


def _target(memory: Memory, which: int) -> Polar:
    """Return the thing that TARGETS has at this index. "none" is straight ahead."""
    bearing, distance = 0, 1
    if which == 1:
        bearing, distance = memory.ball.bearing, memory.ball.range
    if which == 2:
        bearing, distance = memory.goal.bearing, memory.goal.range
    if which == 3:
        bearing, distance = memory.mate.bearing, memory.mate.range
    if which == 4:
        bearing, distance = memory.opening.bearing, memory.opening.range
    return Polar(bearing, distance)


def steer(move: Move, memory: Memory, face_gain: int) -> Motion:
    """Return the action's motion. The robot neither drives nor turns by a thing that is lost.

    One that sees nothing at all, as with a covered mirror or another venue's colours, does nothing.
    """
    sighted = (memory.ball.range | memory.goal.range | memory.mate.range | memory.own_goal.range) != UNSEEN
    toward = _target(memory, move.toward)
    cos, sin = direction(toward.bearing)
    forward = int(move.forward * cos - move.left * sin)
    left = int(move.forward * sin + move.left * cos)
    driving = sighted & (toward.range != UNSEEN)

    faced = _target(memory, move.face)
    error = faced.bearing + move.offset
    rate = min(abs(error) * face_gain >> 4, move.turn) if faced.range != UNSEEN else 0
    facing = rate if error > 0 else -rate
    turn = facing if move.face else move.turn
    return Motion(
        forward if driving else 0,
        left if driving else 0,
        turn if sighted else 0,
        move.kick if sighted & (memory.held != 0) else 0,
        move.auto_kick if sighted else 0,
        sighted & (move.dribble != 0),
    )
