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
    """Return the action's motion. The robot neither drives nor turns by a thing that is lost.

    One that sees nothing at all, as with a covered mirror or another venue's colours, does nothing.
    """
    sighted = (senses.ball.range | senses.goal.range | senses.mate.range | senses.own_goal.range) != UNSEEN
    toward = _target(senses, move.toward)
    cos, sin = direction(toward.bearing)
    forward = int(move.forward * cos - move.left * sin)
    left = int(move.forward * sin + move.left * cos)
    driving = sighted & (toward.range != UNSEEN)

    faced = _target(senses, move.face)
    error = faced.bearing + move.offset
    rate = min(abs(error) * face_gain >> 4, move.turn) if faced.range != UNSEEN else 0
    facing = rate if error > 0 else -rate
    turn = facing if move.face else move.turn
    return Motion(
        forward if driving else 0,
        left if driving else 0,
        turn if sighted else 0,
        move.kick if sighted & senses.held else 0,
        move.auto_kick if sighted else 0,
        sighted & (move.dribble != 0),
    )
