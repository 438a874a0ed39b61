"""How the ball moves: rolling, the wedge, and swept contacts with robots, walls and goals."""

from math import sqrt

from trainer.compiler.jit import Record, f32, i32, inlined, kernel
from trainer.compiler.maths import HALF, ONE, TINY, ZERO, length, signed
from trainer.world.arena import Arena
from trainer.world.constants import Physics
from trainer.world.outcomes import NOBODY

_NO_HIT = f32(2)
_SLACK = f32(1e-4)
_AT_ONCE = f32(0.02)
"""Of a step."""
_SEVERAL = i32(-2)
"""Two robots met the ball at the very same moment. Neither comes first, so it is left to be squeezed."""


@inlined
def put_ball(ball: Record, i: int, x: float, y: float) -> None:
    ball.x[i], ball.y[i], ball.vx[i], ball.vy[i] = x, y, ZERO, ZERO
    ball.holder[i] = ball.last_holder[i] = NOBODY


@inlined
def _on_wedge(place: float, step: float, foot: float) -> float:
    """The share of this step that is spent past the wedge's foot. A whole step or none would make or lose energy."""
    start, end = abs(place) - foot, abs(place + step) - foot
    return (max(start, ZERO) + max(end, ZERO)) / (abs(start) + abs(end) + TINY)


@kernel
def roll(ball: Record, physics: Physics, lanes: int) -> None:
    """Slow the ball, and note how far it would go in this step."""
    for i in range(lanes):
        vx, vy = ball.vx[i], ball.vy[i]
        speed, step = length(vx, vy), ball.friction_scale[i] * physics.dt
        loss = (physics.friction + physics.drag * speed) * step * (ONE - HALF * physics.drag * step)
        kept = max(speed - loss, ZERO) / (speed + TINY)
        ball.vx[i], ball.vy[i] = vx * kept, vy * kept
        ball.dx[i], ball.dy[i] = vx * (ONE + kept) * (HALF * physics.dt), vy * (ONE + kept) * (HALF * physics.dt)
        ball.hit_time[i], ball.hit_by[i], ball.given_vx[i], ball.given_vy[i] = _NO_HIT, NOBODY, ZERO, ZERO
        ball.at_wall[i] = ball.in_goal[i] = ball.touched[i] = ball.controlled[i] = ball.claims[i] = ball.kickers[i] = 0
        ball.claimant[i], ball.kicked[i] = NOBODY, 0


@kernel
def descend_wedge(ball: Record, arena: Arena, dt: float, lanes: int) -> None:
    foot_x, foot_y, gain = arena.wall_x - arena.wedge_width, arena.wall_y - arena.wedge_width, arena.wedge_pull * dt
    for i in range(lanes):
        x, y = ball.x[i], ball.y[i]
        back_x = signed(gain * _on_wedge(x, ball.dx[i], foot_x), x) if abs(y) > arena.post_y else ZERO
        back_y = signed(gain * _on_wedge(y, ball.dy[i], foot_y), y)
        ball.vx[i], ball.vy[i] = ball.vx[i] - back_x, ball.vy[i] - back_y
        ball.dx[i], ball.dy[i] = ball.dx[i] - back_x * (HALF * dt), ball.dy[i] - back_y * (HALF * dt)


@kernel
def sweep(ball: Record, robot: Record, number: int, contact: float, dt: float, lanes: int) -> None:
    """Note a robot that the ball's path meets before any other. No speed can tunnel through a path."""
    for i in range(lanes):
        step_x, step_y = robot.vx[i] * dt, robot.vy[i] * dt
        x, y = ball.x[i] - (robot.x[i] - step_x), ball.y[i] - (robot.y[i] - step_y)
        dx, dy = ball.dx[i] - step_x, ball.dy[i] - step_y
        closing, outside = -(x * dx + y * dy), x * x + y * y - contact * contact
        discriminant = closing * closing - (dx * dx + dy * dy) * outside
        time = max(outside, ZERO) / (closing + sqrt(max(discriminant, ZERO)) + TINY)
        meets = (closing > ZERO) & (discriminant >= ZERO) & (time <= ONE)
        buried = outside < -_SLACK * contact
        time = ZERO if buried else time
        # Of robots that touch it already, the one that presses harder comes first.
        rank = time if time > ZERO else min(-closing, -TINY)
        if (meets | buried) & (rank <= ball.hit_time[i]) & (ball.holder[i] != i32(number)):
            ball.hit_by[i] = _SEVERAL if rank == ball.hit_time[i] else i32(number)
            ball.hit_time[i], ball.hit_contact[i] = rank, contact
            ball.hit_x[i], ball.hit_y[i] = x + dx * time, y + dy * time
            ball.hit_vx[i], ball.hit_vy[i] = robot.vx[i], robot.vy[i]
            ball.hitter_x[i], ball.hitter_y[i] = robot.x[i], robot.y[i]


@kernel
def bounce(ball: Record, physics: Physics, lanes: int) -> None:
    """Rebound from the robot that was met. The ball stays against it for the rest of the step."""
    for i in range(lanes):
        hit = ball.hit_by[i] >= i32(0)
        scale = ONE / (length(ball.hit_x[i], ball.hit_y[i]) + TINY)
        normal_x, normal_y = ball.hit_x[i] * scale, ball.hit_y[i] * scale
        vx, vy = ball.vx[i], ball.vy[i]
        closing = (ball.hit_vx[i] - vx) * normal_x + (ball.hit_vy[i] - vy) * normal_y
        push = (ONE + physics.robot_bounce) * max(closing, ZERO) if hit else ZERO
        ball.arriving_vx[i], ball.arriving_vy[i] = vx, vy
        ball.vx[i], ball.vy[i] = vx + push * normal_x, vy + push * normal_y
        # A ball that was touching already rolls along the robot. Otherwise steady pressure would glue it on.
        across = (vy - ball.hit_vy[i]) * normal_x - (vx - ball.hit_vx[i]) * normal_y
        slide = across * physics.dt if ball.hit_time[i] < _AT_ONCE else ZERO
        if hit:
            ball.dx[i] = ball.hitter_x[i] + normal_x * ball.hit_contact[i] - normal_y * slide - ball.x[i]
            ball.dy[i] = ball.hitter_y[i] + normal_y * ball.hit_contact[i] + normal_x * slide - ball.y[i]
        if ball.hit_by[i] != i32(NOBODY):
            ball.holder[i] = NOBODY


@inlined
def _rebound(place: float, speed: float, low: float, high: float, bounce: float) -> tuple[float, float, bool]:
    inside = min(max(place, low), high)
    over = place - inside
    return min(max(inside - over * bounce, low), high), -speed * bounce if over * speed > ZERO else speed, over != ZERO


@kernel
def meet_walls(ball: Record, physics: Physics, arena: Arena, lanes: int) -> None:
    """Move the ball. It enters a goal only if it wholly clears the post, and otherwise rebounds."""
    radius = arena.ball_radius
    mouth, inner, outer = arena.goal_line - radius, arena.post_y - radius, arena.post_y + radius
    wall_x, wall_y = arena.wall_x - radius, arena.wall_y - radius
    for i in range(lanes):
        old_x, old_y, dx, dy = ball.x[i], ball.y[i], ball.dx[i], ball.dy[i]
        x, y = old_x + dx, old_y + dy
        behind = abs(old_x) > mouth
        level_y = old_y if behind else old_y + dy * min((signed(mouth, x) - old_x) / signed(abs(dx) + TINY, x), ONE)
        entering = abs(level_y) <= (arena.post_y if behind else inner)
        end = arena.back_x - radius if entering else wall_x if behind | (abs(level_y) >= outer) else mouth
        x, ball.vx[i], met_end = _rebound(x, ball.vx[i], -end, end, physics.wall_bounce)
        deep = abs(x) > mouth
        high = inner if deep & entering else wall_y
        low = -high
        beside = deep & (not entering)
        low, high = outer if beside & (level_y > ZERO) else low, -outer if beside & (level_y < ZERO) else high
        y, ball.vy[i], met_side = _rebound(y, ball.vy[i], low, high, physics.wall_bounce)
        ball.x[i], ball.y[i] = x, y
        ball.at_wall[i] |= met_end | met_side
        if entering & met_end:
            ball.in_goal[i] = 1 if x > ZERO else -1
