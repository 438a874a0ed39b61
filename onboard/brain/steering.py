"""From an action and what is in sight to a motion."""

from onboard.brain.rules import Move
from onboard.brain.signals import HALF_TURN, UNSEEN, Motion, Polar, Senses


def direction(bearing: int) -> tuple[float, float]:
    """Return cosine and sine to 0.001, by arithmetic alone so that every machine gets the same bits."""
    half_turns = bearing * (1.0 / HALF_TURN)
    return _sine(0.5 - abs(half_turns)), _sine(half_turns)


def _sine(half_turns: float) -> float:
    parabola = 4.0 * half_turns * (1.0 - abs(half_turns))
    return parabola * (0.775 + 0.225 * abs(parabola))


def _target(senses: Senses, which: int) -> Polar:
    """Return the thing that TARGETS has at this index. "none" is straight ahead."""
    bearing, distance = 0, 1
    if which == 1:
        bearing, distance = senses.ball.bearing, senses.ball.range
    if which == 2:
        bearing, distance = senses.goal.bearing, senses.goal.range
    if which == 3:
        bearing, distance = senses.mate.bearing, senses.mate.range
    if which == 4:
        bearing, distance = senses.opening.bearing, senses.opening.range
    return Polar(bearing, distance)


def steer(move: Move, senses: Senses, face_gain: int) -> Motion:
    """Return the action's motion. The robot neither drives nor turns by a thing that is lost."""
    toward = _target(senses, move.toward)
    cos, sin = direction(toward.bearing)
    forward = int(move.forward * cos - move.left * sin)
    left = int(move.forward * sin + move.left * cos)
    driving = toward.range != UNSEEN

    faced = _target(senses, move.face)
    rate = min(abs(faced.bearing) * face_gain >> 4, move.turn) if faced.range != UNSEEN else 0
    facing = rate if faced.bearing > 0 else -rate
    return Motion(
        forward if driving else 0,
        left if driving else 0,
        facing if move.face else move.turn,
        move.kick if senses.held else 0,
        move.auto_kick,
        move.dribble != 0,
    )
