"""Each robot's random numbers. Every use has its own draw, so that leaving one out changes no other."""

from trainer.compiler.jit import Record, i32, inlined, kernel, u32
from trainer.compiler.maths import GOLDEN, scramble

BALL, MATE, GOAL, OWN_GOAL, KICK, RADIO, OUTAGE = (i32(n) for n in range(7))
EXPLORING = i32(7)
"""And the next two."""
ROBOTS = i32(10)
"""Plus the other robot's number."""
_A_TICK = 40


@inlined
def draw(robot: Record, lane: int, which: int) -> int:
    return scramble(u32(robot.random[lane] + u32(GOLDEN * u32(which))))


@kernel
def next_draws(robot: Record, lanes: int) -> None:
    for i in range(lanes):
        robot.random[i] += u32(GOLDEN * u32(_A_TICK))
