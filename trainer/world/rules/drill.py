"""A drill: its starts, and what counts as a pass, a goal, a collision and a foul."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trainer.compiler.jit import Record, f32, i32, inlined, kernel, u32
from trainer.compiler.maths import ONE, PI, ZERO, clamp, length, scramble, uniform, wrap
from trainer.compiler.records import NARROW, Records, packed, unpack
from trainer.scenarios.schema import Scenario
from trainer.world.arena import Arena
from trainer.world.constants import Constants
from trainer.world.layout import Memory
from trainer.world.outcomes import NOBODY, NOT_YET, OUTCOME, PASSER, SHOOTER, STEP, TEAM, Ending
from trainer.world.physics.ball import put_ball
from trainer.world.physics.bodies import put, take_off
from trainer.world.rules import keepers
from trainer.world.rules.common import TRIES, begin_episode, is_foul, restart_player

RUNNING, GOAL, COLLISION, FOUL, SAVED, OWN_GOAL, UNEARNED, TIMEOUT = (i32(ending) for ending in Ending)
_BALL = 2
_VARIED, _NO_STALLS = 40, 41
"""Which of an episode's random numbers decide these."""


class Laws(NamedTuple):
    pass_distance: float
    pass_ticks: int
    tick_limit: int
    alone: int
    """The role that always plays alone, or NOBODY."""
    always_alone: int
    """Whether the team is one robot, which takes either role."""
    pushers: int
    """A bit for each robot that has no kicker, and so may push the ball in."""
    ball_places: int
    keeper_spread: float
    varied_keepers: float
    """The share of episodes, like `no_stalls`."""
    no_stalls: float


class Rules(NamedTuple):
    laws: Records
    starts: NDArray[np.float32]
    """Passer, shooter and ball, by x, y and heading, by least and most."""
    keepers: NDArray[np.float32]
    outcomes: Records
    steps: Records
    """The decisions of the finished episodes, if they are recorded."""


def rules_of(scenario: Scenario, alone: int, training: bool) -> Rules:
    attempt, starts, practice = scenario.attempt, scenario.start, scenario.training
    shares = (share * training for share in (practice.opponent_lag, practice.keepers, practice.no_stalls))
    pass_ticks = round(attempt.pass_time / scenario.tick)
    pushers = sum(1 << number for number in range(TEAM) if not scenario.for_robot(number).kicker.speed)
    team = alone, alone == NOBODY and scenario.team_size == 1, pushers
    laws = Laws(attempt.pass_distance, pass_ticks, scenario.tick_limit, *team, starts.ball.places, *shares)
    boxes = [(start.x, start.y, np.radians(start.heading_deg)) for start in (starts.passer, starts.shooter)]
    return Rules(
        packed(laws, NARROW),
        np.array([*boxes, (starts.ball.x, starts.ball.y, (0, 0))], np.float32),
        keepers.keepers_of(scenario),
        np.empty(0, OUTCOME),
        np.empty(0, STEP),
    )


@kernel
def _place(memory: Memory, i: int, key: int, anywhere: bool, places: int, arena: Arena, starts: NDArray[Any]) -> None:
    pitch = memory.pitch[0]
    for number in range(TEAM + 1):
        box = starts[number]
        x, y = uniform(key, 3 * number, box[0, 0], box[0, 1]), uniform(key, 3 * number + 1, box[1, 0], box[1, 1])
        heading = wrap(uniform(key, 3 * number + 2, box[2, 0], box[2, 1]))
        if anywhere:
            inset = arena.ball_radius if number == _BALL or arena.fouls else memory.seats[number].body.radius
            x = uniform(key, 3 * number, inset - arena.goal_line, arena.goal_line - inset)
            y = uniform(key, 3 * number + 1, inset - arena.side_line, arena.side_line - inset)
            heading = uniform(key, 3 * number + 2, -PI, PI)
        elif number == _BALL and places:
            # A golden-ratio lattice spreads any number of places evenly.
            place = pitch.episode[i] % places + 0.5
            x = f32(box[0, 0] + (box[0, 1] - box[0, 0]) * place / places)
            y = f32(box[1, 0] + (box[1, 1] - box[1, 0]) * (place * 0.618034 % 1.0))
        if number == _BALL:
            put_ball(pitch.ball, i, x, y)
        elif pitch.drill.alone[i] == NOBODY or pitch.drill.alone[i] == number:
            put(memory.robots[number], i, x, y, heading)
        else:
            take_off(memory.robots[number], i, number)
    for number in range(TEAM, len(memory.robots)):
        keeper = memory.robots[number].drill
        put(memory.robots[number], i, keeper.x[i], clamp(keeper.follow[i] * pitch.ball.y[i], keeper.reach[i]), PI)


@kernel
def _is_legal(ball: Record, robots: Records, seats: Records, i: int, arena: Arena) -> bool:
    within = abs(ball.x[i]) <= arena.goal_line - arena.ball_radius
    legal: bool = within and abs(ball.y[i]) <= arena.wall_y - arena.ball_radius
    for number in range(len(robots)):
        x, y, radius = robots[number].x[i], robots[number].y[i], seats[number].body.radius
        legal &= length(x - ball.x[i], y - ball.y[i]) > radius + arena.ball_radius
        if number < TEAM and robots[number].present[i]:
            legal &= abs(x) <= arena.wall_x - radius and abs(y) <= arena.wall_y - radius
            legal &= not (arena.fouls and is_foul(arena, radius, x, y))
            for other in range(number + 1, len(robots)):
                legal &= length(x - robots[other].x[i], y - robots[other].y[i]) > radius + seats[other].body.radius
    return legal


@kernel
def start(memory: Memory, constants: Constants, rules: Rules, i: int) -> None:
    pitch, robots, laws, mix = memory.pitch[0], memory.robots, rules.laws[0], constants.mix
    notes, key = pitch.drill, begin_episode(memory, constants, i)
    chance, alone = uniform(key, 0, ZERO, ONE), ONE if laws.always_alone else mix.alone
    notes.alone[i] = int(chance + chance < alone) if chance < alone else laws.alone
    notes.last_touch[i], notes.pass_tick[i], notes.kicked[i], notes.clean[i] = NOBODY, NOT_YET, 0, 0
    for number in range(TEAM):
        robots[number].drill.first_touch[i] = NOT_YET
        restart_player(memory, number, i)
    anywhere, varied = uniform(key, 1, ZERO, ONE) < mix.anywhere, uniform(key, _VARIED, ZERO, ONE) < laws.varied_keepers
    for attempt in range(TRIES):
        attempt_key = scramble(u32(key + u32(TEAM + 1 + attempt)))
        for number in range(TEAM, len(robots)):
            robots[number].present[i], keeper, span = 1, robots[number].drill, rules.keepers[number - TEAM]
            if varied and attempt < TRIES // 2:  # Fixed starts may leave room only for the scenario's own.
                keepers.draw(keeper, i, span, scramble(u32(attempt_key + u32(number))))
            else:
                keepers.use_own(keeper, i, span, key, number, laws.keeper_spread)
        _place(memory, i, attempt_key, anywhere, laws.ball_places, constants.arena, rules.starts)
        if _is_legal(pitch.ball, robots, memory.seats, i, constants.arena):
            return
    pitch.counters.jammed = 1


@inlined
def before_step(memory: Memory, constants: Constants, rules: Rules) -> None:
    pitch = memory.pitch[0]
    for number in range(TEAM, len(memory.robots)):
        keepers.shadow_ball(memory.robots[number], pitch.ball, constants.physics.dt, pitch.counters.lanes)


@kernel
def _judge_ball(pitch: Record, passer: Record, shooter: Record, laws: Laws, lanes: int) -> None:
    ball, notes = pitch.ball, pitch.drill
    for i in range(lanes):
        tick, x, y = pitch.tick[i], ball.x[i], ball.y[i]
        by_passer, by_shooter = ball.touched[i] & i32(1 << PASSER) != 0, ball.touched[i] & i32(1 << SHOOTER) != 0
        if by_passer:
            notes.released_x[i], notes.released_y[i], notes.released_tick[i] = x, y, tick
        if by_passer | by_shooter:
            notes.last_touch[i] = i32(SHOOTER) if by_shooter else i32(PASSER)
            notes.kicked[i] = ball.kickers[i] | (ball.touched[i] & laws.pushers)
        clean = by_passer | ((notes.clean[i] != 0) & (ball.at_wall[i] == 0))
        dx, dy = x - notes.released_x[i], y - notes.released_y[i]
        far_enough = dx * dx + dy * dy >= laws.pass_distance * laws.pass_distance
        in_time = i32(tick - notes.released_tick[i]) <= laws.pass_ticks
        if by_shooter & clean & far_enough & in_time & (notes.pass_tick[i] == i32(NOT_YET)):
            notes.pass_tick[i] = tick
        notes.clean[i] = clean & (not by_shooter)
        if by_passer & (passer.first_touch[i] == i32(NOT_YET)):
            passer.first_touch[i] = tick
        if by_shooter & (shooter.first_touch[i] == i32(NOT_YET)):
            shooter.first_touch[i] = tick

        teamwork = (notes.pass_tick[i] != i32(NOT_YET)) & (notes.last_touch[i] == i32(SHOOTER))
        earned = (notes.kicked[i] != 0) & (teamwork | (notes.alone[i] != i32(NOBODY)))
        ending = TIMEOUT if tick >= laws.tick_limit else RUNNING
        if ball.in_goal[i]:
            ending = OWN_GOAL if ball.in_goal[i] < 0 else GOAL if earned else UNEARNED
        ending = SAVED if ball.hit_by[i] >= i32(TEAM) else ending
        pitch.ending[i] = ending if pitch.ending[i] == RUNNING else pitch.ending[i]


@kernel
def _judge_fouls(pitch: Record, robot: Record, radius: float, arena: Arena, lanes: int) -> None:
    for i in range(lanes):
        if is_foul(arena, radius, robot.x[i], robot.y[i]) & (robot.present[i] != 0):
            pitch.ending[i] = FOUL


@kernel
def _judge_collisions(pitch: Record, robot: Record, other: Record, apart: float, lanes: int) -> None:
    for i in range(lanes):
        dx, dy = robot.x[i] - other.x[i], robot.y[i] - other.y[i]
        if dx * dx + dy * dy < apart * apart:
            pitch.ending[i] = COLLISION


@inlined
def after_step(memory: Memory, constants: Constants, rules: Rules) -> None:
    pitch, robots, seats = memory.pitch[0], memory.robots, memory.seats
    lanes = pitch.counters.lanes
    _judge_ball(pitch, robots[PASSER].drill, robots[SHOOTER].drill, unpack(Laws, rules.laws[0]), lanes)
    for number in range(TEAM):
        radius = seats[number].body.radius
        if constants.arena.fouls:
            _judge_fouls(pitch, robots[number], radius, constants.arena, lanes)
        for other in range(number + 1, len(robots)):
            _judge_collisions(pitch, robots[number], robots[other], radius + seats[other].body.radius, lanes)


@inlined
def after_tick(memory: Memory, constants: Constants, rules: Rules) -> None:
    """A drill has no calls to make. In some practice episodes it keeps the tables' stall timers at zero."""
    pitch, share = memory.pitch[0], rules.laws[0].no_stalls
    for number in range(TEAM if share > ZERO else 0):
        table = memory.robots[number].table
        for i in range(pitch.counters.lanes):
            table.waited_ms[i] = i32(0) if uniform(pitch.key[i], _NO_STALLS, ZERO, ONE) < share else table.waited_ms[i]


@kernel
def file(memory: Memory, rules: Rules, players: Any, i: int, count: int) -> None:
    pitch, outcome, last = memory.pitch[0], rules.outcomes[count], rules.outcomes[max(count - 1, 0)]
    used = last.first_step[SHOOTER] + last.steps[SHOOTER] if count else 0
    outcome.episode, outcome.ending, outcome.ticks = pitch.episode[i], pitch.ending[i], pitch.tick[i]
    outcome.pass_tick, outcome.alone = pitch.drill.pass_tick[i], pitch.drill.alone[i]
    for number in range(TEAM):
        steps = memory.robots[number].steps[i]
        outcome.first_touch[number] = memory.robots[number].drill.first_touch[i]
        outcome.first_step[number], outcome.steps[number] = used, steps
        for step in range(steps):
            rules.steps[used + step] = players.in_play[number, i, step]
        used += steps
