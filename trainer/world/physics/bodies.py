"""How robots move: delay, drive, lag and walls."""

from functools import reduce
from typing import Any

from onboard.brain import wheels
from trainer.compiler.jit import Record, f32, i32, inlined, kernel, named, share
from trainer.compiler.maths import HALF, ONE, TINY, ZERO, clamp, cos_sin, length, wrap
from trainer.compiler.records import assign, lane
from trainer.drives import DRIVES, Reachable
from trainer.scenarios.schema import UNLIMITED
from trainer.world.arena import Arena
from trainer.world.constants import Body

share(wheels)

# Dropping the last of an error keeps it from decaying into denormals, which are slow.
_SETTLED = f32(1e-6)


def _with_drive(others: Any, numbered: tuple[int, Reachable]) -> Any:
    """Extend a compiled choice between drives by one more."""
    number, reachable = numbered[0], inlined(numbered[1])

    def choose(drive: int, forward: float, left: float, turn: float, speed: float, turn_rate: float) -> Any:
        if drive == number:
            return reachable(forward, left, turn, speed, turn_rate)
        return others(drive, forward, left, turn, speed, turn_rate)

    return inlined(named(choose, str(number)))


@inlined
def _stand_still(drive: int, forward: float, left: float, turn: float, speed: float, turn_rate: float) -> Any:
    return ZERO, ZERO, ZERO


_reachable = reduce(_with_drive, enumerate(drive.reachable for drive in DRIVES.values()), _stand_still)


@kernel
def receive(source: Record, robot: Record, delay: int, lanes: int) -> None:
    """Let an order arrive, in the lanes where the robot has this delay."""
    for i in range(lanes):
        if robot.delay[i] == i32(delay):
            assign(lane(robot.obeyed, i), lane(source, i))


@inlined
def _lagged(speed: float, wanted: float, body: Body) -> tuple[float, float]:
    """Return the speed after one step of first-order lag, and the mean during it. Both are exact."""
    error = speed - wanted if abs(speed - wanted) > _SETTLED else ZERO
    return wanted + error * body.lag_left, wanted + error * body.lag_mean


@inlined
def _within_motors(speed: float, turn: float, wanted: float, wanted_turn: float, body: Body) -> tuple[float, float]:
    """While both motors give all that they have to change the speed, nothing is left to change the turn."""
    along, across = wanted - speed, (wanted_turn - turn) * body.wheel_distance
    left, right = clamp(along - across, body.motor_reach), clamp(along + across, body.motor_reach)
    return speed + HALF * (left + right), turn + HALF * (right - left) / body.wheel_distance


@kernel
def drive(robot: Record, body: Body, arena: Arena, dt: float, lanes: int) -> None:
    # As a constant, this lets the compiler drop the traction of wheels that never slip.
    if body.acceleration < UNLIMITED or body.motor_reach > ZERO:
        _drive(robot, body, arena, dt, True, lanes)
    else:
        _drive(robot, body, arena, dt, False, lanes)


@inlined
def _drive(robot: Record, body: Body, arena: Arena, dt: float, limited: bool, lanes: int) -> None:
    limit_x, limit_y, per_second = arena.wall_x - body.radius, arena.wall_y - body.radius, ONE / dt
    for i in range(lanes):
        order, scale, present = robot.obeyed, robot.speed_scale[i], robot.present[i] != 0
        forward, left, turn = _reachable(
            body.drive, order.forward[i], order.left[i], order.turn[i], body.speed, body.turn_rate
        )
        if body.wheels.per_turn > ZERO:
            scale /= max(wheels.wheel_load(body.wheels, forward, left, turn), ONE)
        forward, turn = forward * scale, turn * scale
        if limited & (body.motor_reach > ZERO):
            forward, turn = _within_motors(robot.forward[i], robot.turn[i], forward, turn, body)
        end_forward, forward = _lagged(robot.forward[i], forward, body)
        end_left, left = _lagged(robot.left[i], left * scale, body)
        robot.turn[i], turn = _lagged(robot.turn[i], turn, body)
        heading, old_cos, old_sin = wrap(robot.heading[i] + turn * dt), robot.cos[i], robot.sin[i]
        cos, sin = cos_sin(heading)
        robot.heading[i], robot.cos[i], robot.sin[i] = heading, cos, sin
        mean_cos, mean_sin = HALF * (old_cos + cos), HALF * (old_sin + sin)
        vx, vy = forward * mean_cos - left * mean_sin, forward * mean_sin + left * mean_cos
        ux, uy = end_forward * cos - end_left * sin, end_forward * sin + end_left * cos

        # The wheels slip if that asks for more than their traction, in any direction.
        old_ux = robot.forward[i] * old_cos - robot.left[i] * old_sin
        old_uy = robot.forward[i] * old_sin + robot.left[i] * old_cos
        gripping = body.acceleration * robot.acceleration_scale[i] * dt / (length(ux - old_ux, uy - old_uy) + TINY)
        if limited & (gripping < ONE):
            ux, uy = old_ux + gripping * (ux - old_ux), old_uy + gripping * (uy - old_uy)
            vx, vy = HALF * (old_ux + ux), HALF * (old_uy + uy)
            end_forward, end_left = ux * cos + uy * sin, uy * cos - ux * sin
        robot.forward[i], robot.left[i], robot.ux[i], robot.uy[i] = end_forward, end_left, ux, uy

        old_x, old_y = robot.x[i], robot.y[i]
        x = clamp(old_x + vx * dt, limit_x) if present else old_x
        y = clamp(old_y + vy * dt, limit_y) if present else old_y
        robot.x[i], robot.y[i], robot.start_x[i], robot.start_y[i] = x, y, old_x, old_y
        robot.vx[i], robot.vy[i] = (x - old_x) * per_second, (y - old_y) * per_second
        robot.touches[i] = robot.contacts[i] = robot.shoved_by[i] = robot.at_wall[i] = 0


@inlined
def put(robot: Record, i: int, x: float, y: float, heading: float) -> None:
    """Stand a robot still somewhere."""
    robot.x[i], robot.y[i], robot.heading[i] = x, y, heading
    robot.cos[i], robot.sin[i] = cos_sin(heading)
    robot.vx[i] = robot.vy[i] = robot.forward[i] = robot.left[i] = robot.turn[i] = ZERO
    robot.held[i] = robot.just_kicked[i] = robot.free_steps[i] = 0


@inlined
def take_off(robot: Record, i: int, number: int) -> None:
    """Far from the field and from every other robot, it touches and hides nothing."""
    put(robot, i, f32(1000 + 10 * number), f32(1000), ZERO)
    robot.present[i] = 0
