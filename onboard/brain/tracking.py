"""Remembering what was briefly lost."""

from onboard.brain.signals import HALF_TURN, NO_LINE, UNSEEN, Polar

LONG_AGO_MS = 1_000_000
_LINE_JUMP = 2100


def track(seen: Polar, last: Polar, unseen_ms: int, elapsed_ms: int, remember_ms: int) -> tuple[Polar, int]:
    """Return where a thing is taken to be, and for how long it has been unseen."""
    in_sight = seen.range != UNSEEN
    unseen_ms = 0 if in_sight else min(unseen_ms + elapsed_ms, LONG_AGO_MS)
    remembered = last.range if unseen_ms <= remember_ms else UNSEEN
    bearing, distance = seen.bearing if in_sight else last.bearing, seen.range if in_sight else remembered
    return Polar(bearing, distance), unseen_ms


def track_line(seen: int, last: int) -> int:
    """Return the bearing of the line's far side. Once the centre has crossed it, the board reports the opposite."""
    jump = abs(seen - last)
    crossed = (seen != NO_LINE) & (last != NO_LINE) & (jump > _LINE_JUMP) & (jump < 2 * HALF_TURN - _LINE_JUMP)
    opposite = seen - HALF_TURN if seen > 0 else seen + HALF_TURN
    return opposite if crossed else seen
