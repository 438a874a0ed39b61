"""How the ball moves: rolling, swept contacts with robots, walls and goals, dribblers and kickers."""

from math import sqrt

from trainer.world.constants import Arena, Physics
from trainer.world.jit import Record, f32, i32, inlined, kernel
from trainer.world.kernels.bodies import DT
from trainer.world.kernels.maths import HALF, ONE, TINY, ZERO, length, signed
from trainer.world.layout import NOBODY

_NO_HIT = f32(2)
_SLACK = f32(1e-4)


@kernel
def roll(pitch: Record, physics: Physics, lanes: int) -> None:
    """Slow the ball, and note how far it would go this tick."""
    for i in range(lanes):
        vx, vy = pitch.vx[i], pitch.vy[i]
        speed, step = length(vx, vy), pitch.friction_scale[i] * DT
        loss = (physics.friction + physics.drag * speed) * step * (ONE - HALF * physics.drag * step)
        kept = max(speed - loss, ZERO) / (speed + TINY)
        pitch.vx[i], pitch.vy[i] = vx * kept, vy * kept
        pitch.dx[i], pitch.dy[i] = vx * (ONE + kept) * (HALF * DT), vy * (ONE + kept) * (HALF * DT)
        pitch.hit_time[i], pitch.hit_by[i] = _NO_HIT, NOBODY


@kernel
def sweep(pitch: Record, robot: Record, number: int, arena: Arena, lanes: int) -> None:
    """Note a robot that the ball's path meets before any other. No speed can tunnel through a path."""
    contact = arena.robot_radius + arena.ball_radius
    for i in range(lanes):
        step_x, step_y = robot.vx[i] * DT, robot.vy[i] * DT
        x, y = pitch.x[i] - (robot.x[i] - step_x), pitch.y[i] - (robot.y[i] - step_y)
        dx, dy = pitch.dx[i] - step_x, pitch.dy[i] - step_y
        closing, outside = -(x * dx + y * dy), x * x + y * y - contact * contact
        discriminant = closing * closing - (dx * dx + dy * dy) * outside
        time = max(outside, ZERO) / (closing + sqrt(max(discriminant, ZERO)) + TINY)
        meets = (closing > ZERO) & (discriminant >= ZERO) & (time <= ONE)
        buried = outside < -_SLACK * contact
        time = ZERO if buried else time
        if (meets | buried) & (time < pitch.hit_time[i]) & (pitch.holder[i] != i32(number)):
            pitch.hit_time[i], pitch.hit_by[i] = time, number
            pitch.hit_x[i], pitch.hit_y[i] = x + dx * time, y + dy * time
            pitch.hit_vx[i], pitch.hit_vy[i] = robot.vx[i], robot.vy[i]
            pitch.hitter_x[i], pitch.hitter_y[i] = robot.x[i], robot.y[i]


@kernel
def bounce(pitch: Record, physics: Physics, arena: Arena, lanes: int) -> None:
    """Rebound from the robot that was met. The ball stays against it for the rest of the tick."""
    contact = arena.robot_radius + arena.ball_radius
    for i in range(lanes):
        hit = pitch.hit_by[i] != i32(NOBODY)
        scale = ONE / (length(pitch.hit_x[i], pitch.hit_y[i]) + TINY)
        normal_x, normal_y = pitch.hit_x[i] * scale, pitch.hit_y[i] * scale
        vx, vy = pitch.vx[i], pitch.vy[i]
        closing = (pitch.hit_vx[i] - vx) * normal_x + (pitch.hit_vy[i] - vy) * normal_y
        push = (ONE + physics.robot_bounce) * max(closing, ZERO) if hit else ZERO
        pitch.arriving_vx[i], pitch.arriving_vy[i] = vx, vy
        pitch.vx[i], pitch.vy[i] = vx + push * normal_x, vy + push * normal_y
        if hit:
            pitch.dx[i] = pitch.hitter_x[i] + normal_x * contact - pitch.x[i]
            pitch.dy[i] = pitch.hitter_y[i] + normal_y * contact - pitch.y[i]
            pitch.holder[i] = NOBODY


@kernel
def carry(pitch: Record, robot: Record, number: int, arena: Arena, lanes: int) -> None:
    """Move a ball that this robot's dribbler holds."""
    contact = arena.robot_radius + arena.ball_radius
    for i in range(lanes):
        if pitch.holder[i] == i32(number):
            pitch.dx[i] = robot.x[i] + robot.cos[i] * contact - pitch.x[i]
            pitch.dy[i] = robot.y[i] + robot.sin[i] * contact - pitch.y[i]
            swing = robot.turn[i] * contact
            pitch.vx[i], pitch.vy[i] = robot.vx[i] - robot.sin[i] * swing, robot.vy[i] + robot.cos[i] * swing


@inlined
def _rebound(place: float, speed: float, low: float, high: float, bounce: float) -> tuple[float, float, bool]:
    inside = min(max(place, low), high)
    over = place - inside
    return min(max(inside - over * bounce, low), high), -speed * bounce if over * speed > ZERO else speed, over != ZERO


@kernel
def meet_walls(pitch: Record, physics: Physics, arena: Arena, lanes: int) -> None:
    """Move the ball. It enters a goal only if it wholly clears the post, and otherwise rebounds."""
    radius = arena.ball_radius
    mouth, inner, outer = arena.goal_line - radius, arena.post_y - radius, arena.post_y + radius
    wall_x, wall_y = arena.wall_x - radius, arena.wall_y - radius
    for i in range(lanes):
        old_x, old_y, dx, dy = pitch.x[i], pitch.y[i], pitch.dx[i], pitch.dy[i]
        x, y = old_x + dx, old_y + dy
        behind = abs(old_x) > mouth
        level_y = old_y if behind else old_y + dy * min((signed(mouth, x) - old_x) / signed(abs(dx) + TINY, x), ONE)
        entering = abs(level_y) <= (arena.post_y if behind else inner)
        end = f32(1e3) if entering else wall_x if behind | (abs(level_y) >= outer) else mouth
        x, pitch.vx[i], met_end = _rebound(x, pitch.vx[i], -end, end, physics.wall_bounce)
        deep = abs(x) > mouth
        high = inner if deep & entering else wall_y
        low = -high
        beside = deep & (not entering)
        low, high = outer if beside & (level_y > ZERO) else low, -outer if beside & (level_y < ZERO) else high
        y, pitch.vy[i], met_side = _rebound(y, pitch.vy[i], low, high, physics.wall_bounce)
        pitch.x[i], pitch.y[i] = x, y
        pitch.at_wall[i] = met_end | met_side


@kernel
def handle(pitch: Record, robot: Record, number: int, physics: Physics, arena: Arena, lanes: int) -> None:
    """Work one robot's ball sensor, dribbler and kicker, and note whether it touched the ball."""
    contact = arena.robot_radius + arena.ball_radius
    for i in range(lanes):
        x, y = pitch.x[i] - robot.x[i], pitch.y[i] - robot.y[i]
        distance = length(x, y)
        # A ball against a wall cannot give way, so the robot must.
        squeeze = min(ONE - contact / (distance + TINY), ZERO) if pitch.at_wall[i] else ZERO
        robot.x[i], robot.y[i] = robot.x[i] + x * squeeze, robot.y[i] + y * squeeze

        ahead, near = x * robot.cos[i] + y * robot.sin[i], distance <= contact + physics.reach
        holding = pitch.holder[i] == i32(number)
        in_reach = holding | (near & (ahead >= physics.kick_cos * distance))
        recharge = max(i32(robot.recharge[i] - 1), i32(0))
        kick, auto_kick, dribble = robot.obeyed.kick[i], robot.obeyed.auto_kick[i], robot.obeyed.dribble[i]
        power = min(max(kick, auto_kick), physics.kick_speed)
        fires = (recharge == 0) & ((kick > ZERO) | (in_reach & (power > ZERO)))
        kicks = fires & in_reach
        robot.recharge[i] = physics.recharge_ticks if fires else recharge

        closing_x, closing_y = pitch.arriving_vx[i] - robot.vx[i], pitch.arriving_vy[i] - robot.vy[i]
        slow = closing_x * closing_x + closing_y * closing_y < physics.catch_speed * physics.catch_speed
        just_kicked = (pitch.kicked[i] != 0) & (pitch.last_touch[i] == i32(number)) & (pitch.hit_by[i] != i32(number))
        catches = near & (ahead >= physics.catch_cos * distance) & slow & (not (just_kicked & (recharge > 0)))
        holds = (holding | catches) & (dribble > ZERO) & (not kicks)
        robot.held[i] = (holds | in_reach) & (not kicks)
        if holds | holding | kicks:
            pitch.holder[i] = number if holds else NOBODY
        if kicks:
            speed = max(power * robot.kick_scale[i] + physics.kick_carry * robot.forward[i], ZERO)
            pitch.vx[i], pitch.vy[i] = robot.cos[i] * speed, robot.sin[i] * speed
        touches = kicks | holds | (pitch.hit_by[i] == i32(number))
        robot.touches[i] = touches
        if touches:
            pitch.last_touch[i], pitch.kicked[i] = number, kicks
