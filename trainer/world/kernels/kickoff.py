"""Starting an episode. All its chance comes from the seed and its number, whichever lane or thread plays it."""

from typing import Any

from numpy.typing import NDArray

from onboard.brain.signals import NO_LINE, UNSEEN
from onboard.brain.state import NO_STATE
from trainer.world.constants import Arena, Flaws, Lineup
from trainer.world.jit import Record, f32, inlined, kernel, u32
from trainer.world.kernels.maths import GOLDEN, ONE, PI, ZERO, clamp, cos_sin, length, scramble, wrap
from trainer.world.layout import NOBODY, NOT_YET, TEAM, Records
from trainer.world.referee import RUNNING, is_foul

_TRIES = 1000
_BALL = 2
_OFF_FIELD = f32(1000)
_NOISIEST = f32(3)


@inlined
def _uniform(key: int, count: int, low: float, high: float) -> float:
    return low + (high - low) * f32(scramble(u32(key + GOLDEN * u32(count))) >> u32(8)) * f32(2.0**-24)


@kernel
def _place(
    pitch: Record, robots: Records, i: int, key: int, anywhere: bool, lineup: Lineup, arena: Arena, starts: NDArray[Any]
) -> None:
    for number in range(TEAM + 1):
        box = starts[number]
        x, y = _uniform(key, 3 * number, box[0, 0], box[0, 1]), _uniform(key, 3 * number + 1, box[1, 0], box[1, 1])
        heading = wrap(_uniform(key, 3 * number + 2, box[2, 0], box[2, 1]))
        if anywhere:
            inset = arena.ball_radius if number == _BALL or arena.fouls else arena.robot_radius
            x = _uniform(key, 3 * number, inset - arena.goal_line, arena.goal_line - inset)
            y = _uniform(key, 3 * number + 1, inset - arena.side_line, arena.side_line - inset)
            heading = _uniform(key, 3 * number + 2, -PI, PI)
        elif number == _BALL and lineup.ball_places:
            # A golden-ratio lattice spreads any number of places evenly.
            place = pitch.episode[i] % lineup.ball_places + 0.5
            x = f32(box[0, 0] + (box[0, 1] - box[0, 0]) * place / lineup.ball_places)
            y = f32(box[1, 0] + (box[1, 1] - box[1, 0]) * (place * 0.618034 % 1.0))
        if number == _BALL:
            pitch.x[i], pitch.y[i] = x, y
        else:
            robot = robots[number]
            robot.x[i], robot.y[i] = (x, y) if robot.present[i] else (_OFF_FIELD, _OFF_FIELD)
            robot.heading[i] = heading
            robot.cos[i], robot.sin[i] = cos_sin(heading)


@kernel
def _is_legal(pitch: Record, robots: Records, i: int, arena: Arena) -> bool:
    radius = arena.robot_radius
    legal: bool = (
        abs(pitch.x[i]) <= arena.goal_line - arena.ball_radius and abs(pitch.y[i]) <= arena.wall_y - arena.ball_radius
    )
    for number in range(len(robots)):
        x, y = robots[number].x[i], robots[number].y[i]
        legal &= length(x - pitch.x[i], y - pitch.y[i]) > radius + arena.ball_radius
        if number < TEAM and robots[number].present[i]:
            legal &= abs(x) <= arena.wall_x - radius and abs(y) <= arena.wall_y - radius
            legal &= not (arena.fouls and is_foul(arena, x, y))
            for other in range(number + 1, len(robots)):
                legal &= length(x - robots[other].x[i], y - robots[other].y[i]) > radius + radius
    return legal


@kernel
def _forget(thing: Record, i: int) -> None:
    thing.bearing[i], thing.range[i], thing.unseen_ms[i] = 0, UNSEEN, 0


@inlined
def _noise_scale(chance: float, lineup: Lineup) -> float:
    """The lowest chances make a steady camera, and the highest a noisy one."""
    if chance < lineup.steady_share:
        return (chance / lineup.steady_share) ** 2
    if ONE - chance < lineup.noisy_share:
        return _NOISIEST - (_NOISIEST - ONE) * (ONE - chance) / lineup.noisy_share
    return ONE


@kernel
def _switch_on(robot: Record, orders: Records, i: int, key: int, flaws: Flaws, lineup: Lineup) -> None:
    robot.noise_scale[i] = _noise_scale(_uniform(key, 3, ZERO, ONE), lineup)
    robot.speed_scale[i] = _uniform(key, 0, ONE - flaws.speed, ONE + flaws.speed)
    robot.kick_scale[i] = _uniform(key, 1, ONE - flaws.kick, ONE + flaws.kick)
    robot.range_scale[i] = _uniform(key, 2, ONE - flaws.range_bias, ONE + flaws.range_bias)
    robot.random[i] = scramble(u32(key ^ GOLDEN))
    robot.delay[i] = flaws.least_delay + scramble(robot.random[i]) % (flaws.most_delay - flaws.least_delay + 1)
    robot.recharge[i] = robot.held[i] = robot.waited_ms[i] = robot.stalls[i] = robot.steps[i] = robot.action[i] = 0
    robot.first_touch[i], robot.state[i], robot.due[i] = NOT_YET, NO_STATE, 0
    recent = robot.recent
    recent.a[i] = recent.b[i] = recent.c[i] = recent.d[i] = recent.e[i] = recent.f[i] = NO_STATE
    robot.seen_line[i] = robot.line[i] = NO_LINE
    for thing in (robot.ball, robot.goal, robot.mate, robot.opening, robot.own_goal):
        _forget(thing, i)
    for slot in range(len(orders)):
        order = orders[slot]
        order.forward[i] = order.left[i] = order.turn[i] = order.kick[i] = order.auto_kick[i] = order.dribble[i] = ZERO


@kernel
def kick_off(
    pitch: Record,
    robots: Records,
    orders: Records,
    i: int,
    lineup: Lineup,
    arena: Arena,
    flaws: Flaws,
    starts: NDArray[Any],
    opponents: NDArray[Any],
) -> None:
    """Start the next episode in one lane. Past the last that was asked for, the lane plays on unheeded."""
    counters = pitch.counters
    pitch.episode[i], pitch.active[i] = counters.next_episode, counters.next_episode < counters.episode_limit
    counters.next_episode += pitch.active[i]
    key = scramble(u32(scramble(u32(pitch.episode[i])) + u32(lineup.seed) + scramble(u32(pitch.episode[i] >> 32))))
    chance = _uniform(key, 0, ZERO, ONE)
    pitch.alone[i] = int(chance + chance < lineup.alone_share) if chance < lineup.alone_share else lineup.alone
    anywhere = _uniform(key, 1, ZERO, ONE) < lineup.anywhere_share
    pitch.friction_scale[i] = _uniform(key, 2, ONE - flaws.friction, ONE + flaws.friction)
    pitch.vx[i] = pitch.vy[i] = ZERO
    pitch.holder[i] = pitch.last_touch[i] = NOBODY
    pitch.tick[i] = pitch.kicked[i] = pitch.clean[i] = 0
    pitch.pass_tick[i], pitch.ending[i] = NOT_YET, RUNNING
    for number in range(len(robots)):
        robot = robots[number]
        robot.vx[i] = robot.vy[i] = robot.forward[i] = robot.left[i] = robot.turn[i] = ZERO
        robot.present[i] = number >= TEAM or pitch.alone[i] == NOBODY or pitch.alone[i] == number
        robot.speed_scale[i] = ONE + lineup.opponent_spread * _uniform(key, 3 + number, -ONE, ONE)
        if number < TEAM:
            _switch_on(robot, orders[number], i, scramble(u32(key + u32(number + 1))), flaws, lineup)
    for attempt in range(_TRIES):
        _place(pitch, robots, i, scramble(u32(key + u32(TEAM + 1 + attempt))), anywhere, lineup, arena, starts)
        for row in range(len(opponents)):
            robot = robots[TEAM + row]
            robot.x[i], robot.y[i] = opponents[row, 0], clamp(opponents[row, 1] * pitch.y[i], opponents[row, 2])
        if _is_legal(pitch, robots, i, arena):
            return
    counters.jammed = 1
