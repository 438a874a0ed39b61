"""What a robot's board reports: the ball sensor, the line sensors and a gyro."""

from onboard.brain import geometry
from onboard.brain.signals import NO_LINE
from trainer.compiler.jit import Record, i32, kernel, share
from trainer.compiler.maths import ONE, TINY, ZERO, angle_of, length, signed, wrap
from trainer.world.arena import Arena
from trainer.world.sensors.camera import thousandths

share(geometry)


@kernel
def _feel_lines(robot: Record, reach: float, arena: Arena, lanes: int) -> None:
    """Like a ring of sensors, give the mean direction of the lines under the robot."""
    inset = arena.half_line
    for i in range(lanes):
        x, y = robot.x[i], robot.y[i]
        to_end, to_side = arena.goal_line - inset - abs(x), arena.side_line - inset - abs(y)
        to_area, off_x, off_y = geometry.outside_area(arena, x, y)
        on_end = (abs(to_end) < reach) & (abs(y) < arena.side_line + reach)
        on_side = (abs(to_side) < reach) & (abs(x) < arena.goal_line + reach)
        on_area = abs(to_area + inset) < reach
        area = signed(ONE / (length(off_x, off_y) + TINY), to_area + inset) if on_area else ZERO
        out_x = (signed(ONE, to_end) if on_end else ZERO) + off_x * area
        out_y = (signed(ONE, to_side) if on_side else ZERO) - off_y * area
        bearing = thousandths(wrap(angle_of(out_x * signed(ONE, x), out_y * signed(ONE, y)) - robot.heading[i]))
        robot.senses.line[i] = bearing if on_end | on_side | on_area else i32(NO_LINE)


@kernel
def feel(robot: Record, body: Record, arena: Arena, lanes: int) -> None:
    for i in range(lanes):
        robot.senses.held[i] = robot.held[i]
    if body.line_reach > ZERO:
        _feel_lines(robot, body.line_reach, arena, lanes)
    for i in range(lanes if body.gyro else 0):
        robot.senses.gyro[i] = thousandths(robot.turn[i])
