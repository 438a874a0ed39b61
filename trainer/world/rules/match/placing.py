"""Where the referee puts robots and ball: kick-offs, the neutral spots, and practice starts."""

from onboard.brain import geometry
from trainer.compiler.jit import Record, f32, inlined, kernel, u32
from trainer.compiler.maths import HALF, ONE, PI, ZERO, clamp, length, scramble, signed, uniform, wrap
from trainer.world.arena import Arena
from trainer.world.layout import Memory
from trainer.world.outcomes import NOBODY, TEAM
from trainer.world.physics.ball import put_ball
from trainer.world.physics.bodies import put, take_off
from trainer.world.rules.common import TRIES, is_foul, restart_player
from trainer.world.rules.match.laws import Laws

SPOTS = 5
_ROOM = f32(0.02)
_NUDGE = f32(0.05)
_ASKEW = f32(0.3)
_PRACTICE_SPEED = f32(1)


@inlined
def event_key(pitch: Record, i: int) -> int:
    """A new key for each tick of each episode."""
    return scramble(u32(pitch.key[i] + scramble(u32(pitch.tick[i] + 1))))


@inlined
def spot_place(laws: Laws, spot: int) -> tuple[float, float]:
    x, y = laws.spot_x if spot & 1 else -laws.spot_x, laws.spot_y if spot & 2 else -laws.spot_y
    x, y = (ZERO, ZERO) if spot == SPOTS - 1 else (x, y)
    return x, y


@kernel
def _is_free(memory: Memory, i: int, x: float, y: float, radius: float, mover: int, ball_radius: float) -> bool:
    """Whether robot `mover`, or the ball if that is NOBODY, has room here."""
    ball = memory.pitch[0].ball
    free: bool = mover == NOBODY or length(x - ball.x[i], y - ball.y[i]) > radius + ball_radius + _ROOM
    for number in range(len(memory.robots)):
        robot = memory.robots[number]
        free &= (
            number == mover
            or length(x - robot.x[i], y - robot.y[i]) > radius + memory.seats[number].body.radius + _ROOM
        )
    return free


@kernel
def free_spot(
    memory: Memory, arena: Arena, laws: Laws, i: int, mover: int, origin: tuple[float, float], sign: int, skip: int
) -> int:
    """The free spot that is nearest to `origin` if `sign` is 1, or farthest if it is -1. NOBODY if none is free."""
    radius = arena.ball_radius if mover == NOBODY else memory.seats[mover].body.radius
    best, least, key = NOBODY, f32(1e9), event_key(memory.pitch[0], i)
    for spot in range(SPOTS):
        x, y = spot_place(laws, spot)
        # A hair of randomness settles ties, which would otherwise favour one end.
        distance = f32(sign) * length(x - origin[0], y - origin[1]) + uniform(key, 20 + spot, ZERO, f32(1e-4))
        if spot != skip and distance < least and _is_free(memory, i, x, y, radius, mover, arena.ball_radius):
            best, least = spot, distance
    return best


@kernel
def nearest_spot(laws: Laws, x: float, y: float) -> int:
    best, least = NOBODY, f32(1e9)
    for spot in range(SPOTS):
        spot_x, spot_y = spot_place(laws, spot)
        if length(spot_x - x, spot_y - y) < least:
            best, least = spot, length(spot_x - x, spot_y - y)
    return best


@kernel
def set_ball(memory: Memory, laws: Laws, i: int, x: float, y: float) -> None:
    """Put the ball down, and start watching it afresh."""
    pitch = memory.pitch[0]
    notes = pitch.match
    put_ball(pitch.ball, i, x, y)
    notes.anchor_x[i], notes.anchor_y[i], notes.spot[i], notes.played_by[i] = x, y, NOBODY, NOBODY
    notes.still[i] = notes.passer[i] = notes.goal[i] = notes.pushed_ball[i] = 0
    notes.patience[i] = uniform(event_key(pitch, i), 0, laws.least_patience, laws.most_patience)
    for robot in memory.robots:
        robot.match.must_play[i] = robot.held[i] = 0


@kernel
def nudge_back(memory: Memory, i: int, number: int, arena: Arena) -> None:
    """Whatever is in the way moves with it."""
    robot, radius, ball = memory.robots[number], memory.seats[number].body.radius, memory.pitch[0].ball
    x = clamp(robot.x[i], arena.wall_x - radius - _NUDGE)
    y = clamp(robot.y[i], arena.wall_y - radius - _NUDGE)
    for _ in range(TRIES):
        outside, off_x, off_y = geometry.outside_area(arena, x, y)
        if outside > _NUDGE - radius and not is_foul(arena, radius + _ROOM, x, y):
            break
        beside = off_y > off_x or abs(y) > arena.post_y
        x, y = x - signed(f32(0.005), x), y + signed(f32(0.005), y) if beside and abs(y) < arena.area_y else y
    dx, dy = x - robot.x[i], y - robot.y[i]
    moves_ball = length(ball.x[i] - x, ball.y[i] - y) < radius + arena.ball_radius
    reach = radius + arena.ball_radius + arena.ball_radius if moves_ball else radius
    for other in range(len(memory.robots)):
        near, size = memory.robots[other], memory.seats[other].body.radius
        if other != number and length(near.x[i] - x, near.y[i] - y) < reach + size:
            put(near, i, near.x[i] + dx, near.y[i] + dy, near.heading[i])
            moves_ball |= length(ball.x[i] - near.x[i], ball.y[i] - near.y[i]) < size + arena.ball_radius
    if moves_ball:
        put_ball(ball, i, ball.x[i] + dx, ball.y[i] + dy)
    put(robot, i, x, y, robot.heading[i])


@kernel
def _kick_off_place(number: int, kicks: bool, key: int, radius: float, arena: Arena, laws: Laws) -> tuple[float, float]:
    """How far a robot stands behind the halfway line, and to its left. Robot 0 stands forward, and robot 1 back."""
    goal = min(arena.area_x, arena.goal_line - radius) - radius - _ROOM
    if number % TEAM:
        return uniform(key, 0, goal - radius, goal), uniform(key, 1, -HALF, HALF) * arena.post_y
    near = radius + (arena.ball_radius + _ROOM if kicks else arena.ball_radius + laws.kick_off_gap)
    return uniform(key, 0, near, near + radius), uniform(key, 1, -ONE, ONE) * (radius if kicks else arena.post_y)


@kernel
def line_up(memory: Memory, arena: Arena, laws: Laws, i: int, kicking: int, anywhere: bool) -> None:
    """Start play with every robot of both teams, at a kick-off or, for practice, anywhere."""
    pitch, robots = memory.pitch[0], memory.robots
    key = event_key(pitch, i)
    set_ball(memory, laws, i, ZERO, ZERO)
    if anywhere:
        x, y = uniform(key, 1, -ONE, ONE) * arena.goal_line, uniform(key, 2, -ONE, ONE) * arena.side_line
        set_ball(memory, laws, i, x * f32(0.9), y * f32(0.95))
        speed = max(uniform(key, 3, -ONE, ONE), ZERO) * _PRACTICE_SPEED
        pitch.ball.vx[i], pitch.ball.vy[i] = uniform(key, 4, -speed, speed), uniform(key, 5, -speed, speed)
    for number in range(len(robots)):
        take_off(robots[number], i, number)
    for number in range(len(robots)):
        robot, radius, end = robots[number], memory.seats[number].body.radius, memory.seats[number].end
        robot.match.out[i] = robot.match.pushed[i] = robot.match.off_ticks[i] = 0
        restart_player(memory, number, i)
        for attempt in range(TRIES if robot.match.in_team[i] else 0):
            own = scramble(u32(key + u32(len(robots) * attempt + number + 1)))
            back, left = _kick_off_place(number, number // TEAM == kicking, own, radius, arena, laws)
            left *= ONE + f32(attempt // 100)  # Large robots need more room beside each other.
            x, y, heading = (
                -end * back,
                end * left,
                wrap(uniform(own, 2, -_ASKEW, _ASKEW) + (PI if end < ZERO else ZERO)),
            )
            if anywhere:
                x, y = uniform(own, 0, -ONE, ONE) * arena.goal_line, uniform(own, 1, -ONE, ONE) * arena.side_line
                heading = uniform(own, 2, -PI, PI)
            in_bounds = not is_foul(arena, radius + _NUDGE, x, y) and geometry.outside_area(arena, x, y)[0] > ZERO
            if in_bounds and _is_free(memory, i, x, y, radius, number, arena.ball_radius):
                put(robot, i, x, y, heading)
                robot.present[i] = 1
                break
        pitch.counters.jammed |= robot.present[i] != robot.match.in_team[i]
