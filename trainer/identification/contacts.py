"""Kicks and bounces, found by following the rolls before and after them to where they meet."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from trainer.identification.driving import Driving
from trainer.identification.findings import Estimate, Finding, if_sharp
from trainer.identification.rolling import Roll, Rolling
from trainer.identification.trace import Array, Trace
from trainer.scenarios.schema import World
from trainer.world.arena import arena_of

_LONGEST_UNSEEN_S = 0.5
_FULL_POWER = 0.95
_STRAIGHT_AHEAD = 0.4
_KICK_BIAS = 0.025
"""The goals give the mirror's scale, and the ball is nearer than they are."""
_LEAST_CLOSING = 0.3
"""Metres a second."""


class Departure(NamedTuple):
    """The ball leaves our robot."""

    frame: int
    velocity: complex
    ahead: complex
    robot_velocity: complex
    power: float


def _departure(trace: Trace, driving: Driving, roll: Roll, base: World) -> Departure | None:
    contact, times = base.robot.radius + base.ball.radius, roll.began - np.arange(0, _LONGEST_UNSEEN_S, 0.005)
    place, velocity = roll.at(times)
    offset = place - np.interp(times, trace.time, driving.place)
    gap = np.nan_to_num(np.abs(offset), nan=math.inf)
    if gap.min() > 1.25 * contact or abs(roll.velocity) == 0:
        return None
    when = int(np.argmax(gap <= max(gap.min(), contact)))
    frame = int(np.abs(trace.time[: roll.frames[0] + 1] - times[when]).argmin())
    # The moment at which the ball left is only known to a few frames.
    commands = slice(*np.searchsorted(trace.time, times[when] - driving.body.delay + np.array([-0.2, 0.05])))
    ahead = np.exp(1j * driving.heading[frame])
    power = float(trace.kick[commands].max(initial=0))
    return Departure(frame, velocity[when], ahead, driving.path.velocity[frame] * ahead, power)


def kicks_in(trace: Trace, driving: Driving, rolling: Rolling, base: World) -> list[Departure]:
    """Those at full power."""
    kicks: list[Departure] = []
    for roll in rolling.rolls:
        left = _departure(trace, driving, roll, base)
        if left is None or left.power < _FULL_POWER or (kicks and left.frame - kicks[-1].frame < 10):
            continue
        straight = abs(np.angle(left.velocity / left.ahead)) < _STRAIGHT_AHEAD
        if straight and abs(left.velocity) > (1 + base.ball.robot_bounce) * abs(left.robot_velocity) + _LEAST_CLOSING:
            kicks.append(left)
    return kicks


def kick_findings(trace: Trace, driving: Driving, rolling: Rolling, base: World) -> Iterator[Finding]:
    kicks = kicks_in(trace, driving, rolling, base)
    speeds, paces = np.abs([kick.velocity for kick in kicks]), np.real([k.robot_velocity / k.ahead for k in kicks])
    carry = Finding("kicker.carry", "", None, "too few kicks were made both standing and driving")
    if len(kicks) >= 4 and np.ptp(paces) > _LEAST_CLOSING:
        (slope, _), covariance = np.polyfit(paces, speeds, 1, cov=True)
        found = Estimate.around(slope, math.sqrt(covariance[0, 0]), len(kicks) - 1, _KICK_BIAS)
        carry = if_sharp(carry.name, "", found, 0.5, carry.note)
    speed = Finding("kicker.speed", "m/s", None, f"{len(kicks)} kicks at full power were seen, which is too few")
    if 0 < (hardest := trace.kick.max()) < _FULL_POWER:
        speed = speed._replace(note=f"no kick had over {hardest:.0%} of full power; see `kick_power` in the profile")
    scatter = Finding("errors.kick", "", None, speed.note)
    if len(kicks) >= 2:
        # A carry that the kicks cannot tell from the base's would only add its noise to their speed.
        told = carry.estimate
        if told and told.low <= base.kicker.carry <= told.high:
            carry = carry._replace(estimate=told._replace(value=base.kicker.carry))
        standing = speeds - paces * (carry.estimate.value if carry.estimate else base.kicker.carry)
        mean = float(standing.mean())
        found = Estimate.mean_of(standing, 0.01 * mean, math.hypot(_KICK_BIAS, rolling.scale_error) * mean)
        speed = if_sharp(speed.name, speed.unit, found, 0.3 * mean, f"the {len(kicks)} kicks differ too much")
        spread = math.sqrt(3) * float(standing.std(ddof=1)) / mean
        if len(kicks) >= 4:
            error = spread / math.sqrt(2 * (len(kicks) - 1))
            scatter = Finding(scatter.name, "", Estimate.around(spread, error, len(kicks)).within(0.0, 0.9))
    yield from (speed, carry, scatter)


def wall_bounce_finding(rolling: Rolling, base: World) -> Finding:
    pairs = [(one, other) for one, other in pairwise(rolling.rolls) if other.began - one.ended < 2 * _LONGEST_UNSEEN_S]
    bounces = [share for pair in pairs if (share := _off_a_wall(*pair, base)) is not None]
    untold = Finding("ball.wall_bounce", "", None, "too few clear bounces off a wall were seen")
    if len(bounces) < 2:
        return untold
    return if_sharp(untold.name, "", Estimate.mean_of(bounces, 0.02, 0.02), 0.2, untold.note, most=1.0)


def _along(vector: Array | complex, normal: complex) -> Array:
    return np.asarray(np.real(vector * np.conj(normal)))


def _off_a_wall(before: Roll, after: Roll, base: World) -> float | None:
    arena = arena_of(base)
    times = np.arange(before.ended, after.began, 0.005)
    (place, velocity), (place_after, velocity_after) = before.at(times), after.at(times)
    walls = {1: arena.wall_x, -1: arena.wall_x, 1j: arena.wall_y, -1j: arena.wall_y}
    meeting, slack = int(np.abs(place - place_after).argmin()), 0.06 * arena.wall_y + arena.wedge_width / 2
    near = [
        normal for normal, wall in walls.items() if _along(place[meeting], normal) > wall - arena.ball_radius - slack
    ]
    if len(near) != 1 or abs(place[meeting] - place_after[meeting]) > slack or abs(place[meeting].imag) < arena.post_y:
        return None
    arriving, leaving = float(_along(velocity[meeting], near[0])), -float(_along(velocity_after[meeting], near[0]))
    climb = 2 * arena.wedge_pull * max(arena.wedge_width - arena.ball_radius, 0.0)
    if arriving < math.sqrt(2 * climb) + _LEAST_CLOSING or leaving < -_LEAST_CLOSING:
        return None
    return math.sqrt(max(leaving * abs(leaving) - climb, 0.0) / (arriving**2 - climb))
