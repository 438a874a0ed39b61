"""Robots against each other, the walls, the goals and a squeezed ball. All have equal mass, and none bounces.

Every push is worked out before any is applied, so the order of the robots changes nothing.
"""

from trainer.compiler.jit import Record, f32, i32, kernel
from trainer.compiler.maths import HALF, ONE, TINY, ZERO, clamp, length, signed
from trainer.world.arena import Arena

_TOUCHING = f32(1e-3)
_SUNK = f32(1e-4)
_SHOVING = f32(0.05)
"""A robot that moves into another at this speed is pushing it."""


@kernel
def push_apart(one: Record, other: Record, numbers: tuple[int, int], apart: float, lanes: int) -> None:
    one_bit, other_bit = i32(1 << numbers[0]), i32(1 << numbers[1])
    for i in range(lanes):
        dx, dy = other.x[i] - one.x[i], other.y[i] - one.y[i]
        distance = length(dx, dy)
        scale, overlap = ONE / (distance + TINY), apart - distance
        normal_x, normal_y = dx * scale, dy * scale
        one_in = one.ux[i] * normal_x + one.uy[i] * normal_y
        other_in = -(other.ux[i] * normal_x + other.uy[i] * normal_y)
        closing, touching = one_in + other_in, overlap > -_TOUCHING
        shift, slow = HALF * max(overlap, ZERO), HALF * max(closing, ZERO) if overlap > ZERO else ZERO
        one.push_x[i], one.push_y[i] = one.push_x[i] - shift * normal_x, one.push_y[i] - shift * normal_y
        one.push_ux[i], one.push_uy[i] = one.push_ux[i] - slow * normal_x, one.push_uy[i] - slow * normal_y
        one.contacts[i] |= other_bit if touching else i32(0)
        one.shoved_by[i] |= other_bit if touching & (other_in > _SHOVING) else i32(0)
        other.push_x[i], other.push_y[i] = other.push_x[i] + shift * normal_x, other.push_y[i] + shift * normal_y
        other.push_ux[i], other.push_uy[i] = other.push_ux[i] + slow * normal_x, other.push_uy[i] + slow * normal_y
        other.contacts[i] |= one_bit if touching else i32(0)
        other.shoved_by[i] |= one_bit if touching & (one_in > _SHOVING) else i32(0)


@kernel
def confine(robot: Record, radius: float, arena: Arena, dt: float, lanes: int) -> None:
    """Apply the pushes. A goal is too low to drive into, so to a robot it is a solid block."""
    limit_x, limit_y, per_second = arena.wall_x - radius, arena.wall_y - radius, ONE / dt
    for i in range(lanes):
        x, y = robot.x[i] + robot.push_x[i], robot.y[i] + robot.push_y[i]
        ux, uy = robot.ux[i] + robot.push_ux[i], robot.uy[i] + robot.push_uy[i]
        robot.push_x[i] = robot.push_y[i] = robot.push_ux[i] = robot.push_uy[i] = ZERO

        before, beside = max(arena.goal_line - abs(x), ZERO), max(abs(y) - arena.post_y, ZERO)
        before = _SUNK if before + beside == ZERO else before
        distance = length(before, beside)
        scale, overlap = ONE / distance, max(radius - distance, ZERO)
        out_x, out_y = -signed(before * scale, x), signed(beside * scale, y)
        inward = max(-(ux * out_x + uy * out_y), ZERO) if overlap > ZERO else ZERO
        x, y, ux, uy = x + overlap * out_x, y + overlap * out_y, ux + inward * out_x, uy + inward * out_y

        at_end, at_side = abs(x) >= limit_x, abs(y) >= limit_y
        ux, uy = ZERO if at_end & (ux * x > ZERO) else ux, ZERO if at_side & (uy * y > ZERO) else uy
        if robot.present[i]:
            x, y = clamp(x, limit_x), clamp(y, limit_y)
            robot.x[i], robot.y[i], robot.ux[i], robot.uy[i] = x, y, ux, uy
            robot.forward[i] = ux * robot.cos[i] + uy * robot.sin[i]
            robot.left[i] = uy * robot.cos[i] - ux * robot.sin[i]
            robot.vx[i], robot.vy[i] = (x - robot.start_x[i]) * per_second, (y - robot.start_y[i]) * per_second
            robot.at_wall[i] |= at_end | at_side | (overlap > ZERO)


@kernel
def begin_squeeze(ball: Record, lanes: int) -> None:
    for i in range(lanes):
        ball.dx[i] = ball.dy[i] = ZERO
        ball.hit_vx[i], ball.hit_vy[i] = ball.vx[i], ball.vy[i]


@kernel
def squeeze(ball: Record, robot: Record, number: int, contact: float, share: float, lanes: int) -> None:
    """Move the ball out of a robot that it has sunk into, by a share of the depth."""
    for i in range(lanes):
        x, y = ball.x[i] - robot.x[i], ball.y[i] - robot.y[i]
        distance = length(x, y)
        scale, depth = ONE / (distance + TINY), contact - distance
        normal_x, normal_y = x * scale, y * scale
        closing = max((robot.vx[i] - ball.hit_vx[i]) * normal_x + (robot.vy[i] - ball.hit_vy[i]) * normal_y, ZERO)
        if depth > _SUNK:
            ball.dx[i], ball.dy[i] = ball.dx[i] + share * depth * normal_x, ball.dy[i] + share * depth * normal_y
            ball.vx[i], ball.vy[i] = ball.vx[i] + closing * normal_x, ball.vy[i] + closing * normal_y
            ball.holder[i] = ball.holder[i] if ball.holder[i] == i32(number) else i32(-1)
            robot.touches[i] = 1


@kernel
def give_way(ball: Record, robot: Record, contact: float, dt: float, lanes: int) -> None:
    """A ball that has nowhere to go stops the robot."""
    per_second = ONE / dt
    for i in range(lanes):
        x, y = ball.x[i] - robot.x[i], ball.y[i] - robot.y[i]
        distance = length(x, y)
        scale, depth = ONE / (distance + TINY), max(contact - distance, ZERO)
        normal_x, normal_y = x * scale, y * scale
        slow = min(max(robot.ux[i] * normal_x + robot.uy[i] * normal_y, ZERO), depth * per_second)
        robot.x[i], robot.y[i] = robot.x[i] - depth * normal_x, robot.y[i] - depth * normal_y
        robot.ux[i], robot.uy[i] = robot.ux[i] - slow * normal_x, robot.uy[i] - slow * normal_y
