"""What a robot tells its teammate, and the 17 bytes that carry it."""

import math
import struct
from typing import NamedTuple

UNDECIDED, YELLOW, BLUE = 0.0, 1.0, 2.0
"""The values of `attack`."""
ATTACKS: dict[str | None, float] = {None: UNDECIDED, "yellow": YELLOW, "blue": BLUE}

_LAYOUT = struct.Struct("<B7hH")
MESSAGE_BYTES = _LAYOUT.size
_FLAGS = "number", "playing", "located", "ball_seen", "held"
_MAX_MEASURE, _MAX_AGE = 32.767, 65.535


class Message(NamedTuple):
    """Metres, seconds and radians, from the centre spot with +x toward the attacked goal. True is 1 and false is 0."""

    number: float
    attack: float
    playing: float = False
    """False for a robot that is stopped or lifted."""
    located: float = False
    """Whether `x`, `y` and `heading` are known."""
    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    ball_seen: float = False
    """Whether the five numbers of the ball are known."""
    ball_x: float = 0.0
    ball_y: float = 0.0
    ball_vx: float = 0.0
    ball_vy: float = 0.0
    ball_age: float = 0.0
    held: float = False


def pack(message: Message) -> bytes:
    """A pose or a ball that the bytes cannot hold, such as NaN, is sent as unknown."""
    heading = math.remainder(message.heading, math.tau) if math.isfinite(message.heading) else math.nan
    pose = message.x, message.y, heading
    ball = message.ball_x, message.ball_y, message.ball_vx, message.ball_vy
    has_axes = message.attack != UNDECIDED
    located = has_axes and message.located and _fit(pose)
    ball_seen = has_axes and message.ball_seen and _fit(ball) and abs(message.ball_age) <= _MAX_AGE
    known = message._replace(located=located, ball_seen=ball_seen)
    flags = sum(bool(getattr(known, name)) << bit for bit, name in enumerate(_FLAGS))
    measures = *(pose if located else (0,) * 3), *((*ball, max(message.ball_age, 0)) if ball_seen else (0,) * 5)
    return _LAYOUT.pack(flags | int(message.attack) << len(_FLAGS), *(round(1000 * value) for value in measures))


def unpack(data: bytes) -> Message:
    flags, *thousandths = _LAYOUT.unpack(data)
    number, playing, located, ball_seen, held = (float(flags >> bit & 1) for bit in range(len(_FLAGS)))
    x, y, heading, ball_x, ball_y, ball_vx, ball_vy, ball_age = (value / 1000 for value in thousandths)
    attack = float(flags >> len(_FLAGS))
    return Message(
        number, attack, playing, located, x, y, heading, ball_seen, ball_x, ball_y, ball_vx, ball_vy, ball_age, held
    )


def _fit(measures: tuple[float, ...]) -> bool:
    return all(abs(value) <= _MAX_MEASURE for value in measures)
