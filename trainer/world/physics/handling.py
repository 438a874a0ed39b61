"""Ball sensors, dribblers and kickers. Every robot makes its claim first, so that none has priority."""

from math import ceil

from trainer.compiler.jit import Record, f32, i32, inlined, kernel
from trainer.compiler.maths import HALF, ONE, TINY, ZERO, length, spread_of
from trainer.world.constants import Body
from trainer.world.draws import KICK, draw
from trainer.world.outcomes import NOBODY

_ROUNDING = f32(0.01)


@inlined
def _mouth_velocity(robot: Record, i: int, contact: float) -> tuple[float, float]:
    swing = robot.turn[i] * contact
    return robot.vx[i] - robot.sin[i] * swing, robot.vy[i] + robot.cos[i] * swing


@kernel
def carry(ball: Record, robot: Record, number: int, contact: float, dt: float, lanes: int) -> None:
    """Move a ball that this robot's dribbler holds. The body pushes it forward, but only the grip can pull it."""
    for i in range(lanes):
        vx, vy = _mouth_velocity(robot, i, contact)
        more_x, more_y, cos, sin = vx - ball.vx[i], vy - ball.vy[i], robot.cos[i], robot.sin[i]
        back, across, most = min(more_x * cos + more_y * sin, ZERO), more_y * cos - more_x * sin, robot.grip[i] * dt
        holding, slips = ball.holder[i] == i32(number), back * back + across * across > most * most
        if holding & slips:
            ball.holder[i] = NOBODY
        if holding & (not slips):
            ball.dx[i] = robot.x[i] + cos * contact - ball.x[i]
            ball.dy[i] = robot.y[i] + sin * contact - ball.y[i]
            ball.vx[i], ball.vy[i] = vx, vy


@kernel
def reach(ball: Record, robot: Record, number: int, body: Body, contact: float, lanes: int) -> None:
    """Work one robot's ball sensor, dribbler and kicker, and note whether it touched the ball."""
    bit, per_step = i32(1 << number), ONE / (body.kick_step + TINY)
    for i in range(lanes):
        x, y, cos, sin = ball.x[i] - robot.x[i], ball.y[i] - robot.y[i], robot.cos[i], robot.sin[i]
        distance = length(x, y)
        # A ball against a wall cannot give way, so the robot must.
        squeeze = min(ONE - contact / (distance + TINY), ZERO) if ball.at_wall[i] else ZERO
        robot.x[i], robot.y[i] = robot.x[i] + x * squeeze, robot.y[i] + y * squeeze

        ahead, near = x * cos + y * sin, distance <= contact + body.reach
        holding = ball.holder[i] == i32(number)
        in_reach = holding | (near & (ahead >= body.kick_cos * distance))
        recharge = max(i32(robot.recharge[i] - 1), i32(0))
        kick, auto_kick, dribble = robot.obeyed.kick[i], robot.obeyed.auto_kick[i], robot.obeyed.dribble[i]
        power = min(max(kick, auto_kick), body.kick_speed)
        fires = (recharge == 0) & (power > ZERO) & ((kick > ZERO) | in_reach)
        kicks = fires & in_reach
        robot.recharge[i] = body.recharge_steps if fires else recharge

        closing_x, closing_y = ball.arriving_vx[i] - robot.vx[i], ball.arriving_vy[i] - robot.vy[i]
        slow = closing_x * closing_x + closing_y * closing_y < body.catch_speed * body.catch_speed
        leaving = (robot.just_kicked[i] != 0) & (ball.hit_by[i] == i32(NOBODY)) & (recharge > 0)
        in_mouth = near & (ahead >= body.catch_cos * distance) & slow & (not leaving)
        claims = (holding | in_mouth) & (dribble > ZERO) & (not kicks)
        lost = (ball.last_holder[i] == i32(number)) & (not holding)
        free_steps = body.free_steps if lost else max(i32(robot.free_steps[i] - 1), i32(0))
        grips = claims & (free_steps == 0)
        touches = kicks | grips | (ball.hit_by[i] == i32(number)) | (robot.touches[i] != 0)
        robot.held[i], robot.touches[i] = (claims | in_reach) & (not kicks), touches
        robot.just_kicked[i], robot.free_steps[i] = kicks | leaving, free_steps

        stepped = max(f32(ceil(power * per_step - _ROUNDING)), ONE) * body.kick_step if body.kick_step > ZERO else power
        speed = max(stepped * robot.kick_scale[i] + body.kick_carry * robot.forward[i], ZERO)
        wide = body.kick_aim * spread_of(draw(robot, i, KICK))
        along, across = speed * (ONE - HALF * wide * wide), speed * wide
        vx, vy = _mouth_velocity(robot, i, contact)
        given_vx, given_vy, kickers = ball.given_vx[i], ball.given_vy[i], ball.kickers[i]
        if kicks:
            given_vx, given_vy = (given_vx, given_vy) if kickers else (ZERO, ZERO)
            given_vx, given_vy = given_vx + cos * along - sin * across, given_vy + sin * along + cos * across
        elif grips & (kickers == 0):
            given_vx, given_vy = vx, vy
        ball.given_vx[i], ball.given_vy[i], ball.kickers[i] = given_vx, given_vy, kickers + kicks
        ball.claims[i] += claims
        ball.claimant[i] = i32(number) if grips else ball.claimant[i]
        ball.touched[i] |= bit if touches else i32(0)
        ball.kicked[i] |= bit if kicks else i32(0)
        ball.controlled[i] |= bit if kicks | grips else i32(0)


@kernel
def settle(ball: Record, lanes: int) -> None:
    """A ball that two dribblers pull at is held by neither, and two kicks at once meet half way."""
    for i in range(lanes):
        kickers = ball.kickers[i]
        holder = ball.claimant[i] if (ball.claims[i] == i32(1)) & (kickers == 0) else i32(NOBODY)
        ball.holder[i] = ball.last_holder[i] = holder
        share = ONE / max(f32(kickers), ONE)
        if (kickers > 0) | (holder != i32(NOBODY)):
            ball.vx[i], ball.vy[i] = ball.given_vx[i] * share, ball.given_vy[i] * share
