"""How robots move: delay, drive, lag and walls."""

from functools import reduce
from typing import Any

from numpy.typing import NDArray

from trainer.scenarios.schema import TICK
from trainer.world.constants import Arena, Physics
from trainer.world.drives import DRIVES, Reachable
from trainer.world.jit import Record, f32, i32, inlined, kernel
from trainer.world.kernels.maths import HALF, ONE, ZERO, clamp, cos_sin, wrap

DT = f32(TICK)
PER_SECOND = f32(1 / TICK)
# Dropping the last of an error keeps it from decaying into denormals, which are slow.
_SETTLED = f32(1e-6)


def _with_drive(others: Any, numbered: tuple[int, Reachable]) -> Any:
    """Extend a compiled choice between drives by one more."""
    number, reachable = numbered[0], inlined(numbered[1])

    def choose(drive: int, forward: float, left: float, turn: float, speed: float, turn_rate: float) -> Any:
        if drive == number:
            return reachable(forward, left, turn, speed, turn_rate)
        return others(drive, forward, left, turn, speed, turn_rate)

    choose.__qualname__ += str(number)
    return inlined(choose)


@inlined
def _stand_still(drive: int, forward: float, left: float, turn: float, speed: float, turn_rate: float) -> Any:
    return ZERO, ZERO, ZERO


_reachable = reduce(_with_drive, enumerate(drive.reachable for drive in DRIVES.values()), _stand_still)


@kernel
def receive(source: Record, robot: Record, delay: int, lanes: int) -> None:
    """Let an order arrive, in the lanes where the robot has this delay."""
    for i in range(lanes):
        if robot.delay[i] == i32(delay):
            target = robot.obeyed
            target.forward[i] = source.forward[i]
            target.left[i] = source.left[i]
            target.turn[i] = source.turn[i]
            target.kick[i] = source.kick[i]
            target.auto_kick[i] = source.auto_kick[i]
            target.dribble[i] = source.dribble[i]


@inlined
def _lagged(speed: float, wanted: float, lag_left: float, lag_mean: float) -> tuple[float, float]:
    """Return the speed after one tick of first-order lag, and the mean during it. Both are exact."""
    error = speed - wanted if abs(speed - wanted) > _SETTLED else ZERO
    return wanted + error * lag_left, wanted + error * lag_mean


@kernel
def drive(robot: Record, physics: Physics, arena: Arena, lanes: int) -> None:
    limit_x, limit_y = arena.wall_x - arena.robot_radius, arena.wall_y - arena.robot_radius
    left_over, mean = physics.lag_left, physics.lag_mean
    for i in range(lanes):
        order, scale = robot.obeyed, robot.speed_scale[i]
        forward, left, turn = _reachable(
            physics.drive, order.forward[i], order.left[i], order.turn[i], physics.speed, physics.turn_rate
        )
        robot.forward[i], forward = _lagged(robot.forward[i], forward * scale, left_over, mean)
        robot.left[i], left = _lagged(robot.left[i], left * scale, left_over, mean)
        robot.turn[i], turn = _lagged(robot.turn[i], turn * scale, left_over, mean)
        heading = wrap(robot.heading[i] + turn * DT)
        new_cos, new_sin = cos_sin(heading)
        cos, sin = HALF * (robot.cos[i] + new_cos), HALF * (robot.sin[i] + new_sin)
        robot.heading[i], robot.cos[i], robot.sin[i] = heading, new_cos, new_sin
        old_x, old_y = robot.x[i], robot.y[i]
        x = clamp(old_x + (forward * cos - left * sin) * DT, limit_x) if robot.present[i] else old_x
        y = clamp(old_y + (forward * sin + left * cos) * DT, limit_y) if robot.present[i] else old_y
        robot.x[i], robot.y[i] = x, y
        robot.vx[i], robot.vy[i] = (x - old_x) * PER_SECOND, (y - old_y) * PER_SECOND


@kernel
def shadow_ball(robot: Record, pitch: Record, opponents: NDArray[Any], row: int, lanes: int) -> None:
    """Close on the target as one first-order lag does, but no faster than the opponent's speed."""
    follow, reach, speed, closing = opponents[row, 1], opponents[row, 2], opponents[row, 3], opponents[row, 4]
    for i in range(lanes):
        error = clamp(follow * pitch.y[i], reach) - robot.y[i]
        step = clamp(error * min(closing * robot.speed_scale[i], ONE), speed * DT) if abs(error) > _SETTLED else ZERO
        robot.y[i] += step
        robot.vy[i] = step * PER_SECOND
