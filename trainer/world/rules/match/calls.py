"""The referee's calls, by the 2026 RoboCupJunior rules."""

from trainer.compiler.jit import Record, i32, inlined, kernel
from trainer.compiler.maths import PI, ZERO, length
from trainer.world.arena import Arena
from trainer.world.layout import Memory
from trainer.world.outcomes import AWAY, HOME, NOBODY, TEAM, TIME_UP, Call, Ending
from trainer.world.physics.bodies import put, take_off
from trainer.world.rules.common import restart_player
from trainer.world.rules.match.laws import Laws
from trainer.world.rules.match.placing import free_spot, line_up, nearest_spot, nudge_back, set_ball, spot_place

_NEAREST, _FARTHEST = 1, -1
_TIMEOUT = i32(Ending.TIMEOUT)
_KICK_OFF, _GOAL, _OWN_GOAL, _HALF_TIME, _OUT_OF_BOUNDS, _PUSHED_OUT = (int(call) for call in list(Call)[:6])
_LACK_OF_PROGRESS, _MULTIPLE_DEFENCE, _PUSHING, _DAMAGED, _BACK_ON = (int(call) for call in list(Call)[6:])


@inlined
def _team(notes: Record, team: int) -> Record:
    return notes.away if team == AWAY else notes.home


@kernel
def _send_off(memory: Memory, laws: Laws, i: int, number: int, call: int) -> None:
    notes, robot = memory.pitch[0].match, memory.robots[number]
    take_off(robot, i, number)
    robot.match.off_ticks[i], robot.match.must_play[i] = max(laws.penalty_ticks, 1), 0
    _team(notes, number // TEAM).sent_off[i] += 1
    notes.calls[i] |= call
    robot.match.calls[i] |= call
    _let_go(memory.pitch[0].ball, i, number)


@inlined
def _let_go(ball: Record, i: int, number: int) -> None:
    if ball.holder[i] == number:
        ball.holder[i] = NOBODY


@kernel
def _move_ball(memory: Memory, arena: Arena, laws: Laws, i: int, sign: int) -> None:
    """To the nearest or farthest free spot, but not to the one on which it has just lain."""
    ball, notes = memory.pitch[0].ball, memory.pitch[0].match
    spot = free_spot(memory, arena, laws, i, NOBODY, (ball.x[i], ball.y[i]), sign, notes.spot[i])
    x, y = spot_place(laws, spot) if spot != NOBODY else (ball.x[i], ball.y[i])
    set_ball(memory, laws, i, x, y)
    notes.spot[i] = spot
    for robot in memory.robots:
        robot.match.must_play[i] = robot.present[i] and nearest_spot(laws, robot.x[i], robot.y[i]) == spot


@kernel
def _move_robot(memory: Memory, arena: Arena, laws: Laws, i: int, number: int, heading: float) -> bool:
    """To the free spot that is farthest from the ball."""
    ball = memory.pitch[0].ball
    spot = free_spot(memory, arena, laws, i, number, (ball.x[i], ball.y[i]), _FARTHEST, NOBODY)
    if spot != NOBODY:
        x, y = spot_place(laws, spot)
        put(memory.robots[number], i, x, y, heading)
        _let_go(ball, i, number)
    return spot != NOBODY


@kernel
def _award_goal(memory: Memory, arena: Arena, laws: Laws, i: int) -> None:
    pitch = memory.pitch[0]
    notes = pitch.match
    conceding = AWAY if notes.goal[i] > 0 else HOME
    own_goal = notes.played_by[i] == conceding
    _team(notes, 1 - conceding).goals[i] += 1
    _team(notes, conceding).own_goals[i] += own_goal
    notes.calls[i] |= _OWN_GOAL if own_goal else _GOAL
    notes.result[i] = notes.goal[i] * (1 + own_goal)
    notes.clock[i] += laws.restart_ticks
    if laws.practice:
        pitch.ending[i] = _TIMEOUT
    else:
        line_up(memory, arena, laws, i, conceding, False)
        notes.calls[i] |= _KICK_OFF


@kernel
def call_play(memory: Memory, arena: Arena, laws: Laws, i: int) -> None:
    pitch, robots = memory.pitch[0], memory.robots
    ball, notes = pitch.ball, pitch.match
    if notes.pushed_ball[i]:  # This also makes a goal void.
        for number in range(len(robots)):
            robots[number].match.calls[i] |= _PUSHING * (notes.pushed_ball[i] >> number & 1)
        _move_ball(memory, arena, laws, i, _FARTHEST)
        notes.pushing[i] += 1
        notes.calls[i] |= _PUSHING
    elif notes.goal[i]:
        _award_goal(memory, arena, laws, i)
        return
    elif notes.still[i] >= notes.patience[i]:
        for number in range(len(robots)):
            if robots[number].match.must_play[i] and notes.spot[i] != NOBODY:
                _send_off(memory, laws, i, number, _DAMAGED)
        _move_ball(memory, arena, laws, i, _NEAREST)
        notes.lack_of_progress[i] += 1
        notes.calls[i] |= _LACK_OF_PROGRESS
    for number in range(len(robots)):
        robot = robots[number]
        if robot.match.out[i] and robot.match.pushed[i] and robot.present[i]:
            nudge_back(memory, i, number, arena)
            _let_go(ball, i, number)
            notes.calls[i] |= _PUSHED_OUT
        elif robot.match.out[i] and robot.present[i]:
            _send_off(memory, laws, i, number, _OUT_OF_BOUNDS)
        robot.match.out[i] = 0
    for first in range(0, len(robots), TEAM):
        one, other = robots[first], robots[first + 1]
        if notes.crowded[i] >> first & one.present[i] & other.present[i]:
            one_away = length(one.x[i] - ball.x[i], one.y[i] - ball.y[i])
            farther = first + (length(other.x[i] - ball.x[i], other.y[i] - ball.y[i]) > one_away)
            if _move_robot(memory, arena, laws, i, farther, robots[farther].heading[i]):
                _team(notes, first // TEAM).multiple_defence[i] += 1
                notes.calls[i] |= _MULTIPLE_DEFENCE
                one.match.calls[i] |= _MULTIPLE_DEFENCE
                other.match.calls[i] |= _MULTIPLE_DEFENCE


@kernel
def call_return(memory: Memory, arena: Arena, laws: Laws, i: int, number: int) -> None:
    """A robot comes back facing its own goal. With no free spot, it waits."""
    robot = memory.robots[number]
    if _move_robot(memory, arena, laws, i, number, PI if memory.seats[number].end > ZERO else ZERO):
        robot.present[i], robot.match.off_ticks[i], robot.match.pushed[i] = 1, 0, 0
        restart_player(memory, number, i)
        memory.pitch[0].match.calls[i] |= _BACK_ON


@kernel
def call_time(memory: Memory, arena: Arena, laws: Laws, i: int) -> None:
    """The field is the same at both ends, so the teams keep their places in memory when ends change."""
    pitch = memory.pitch[0]
    notes = pitch.match
    if laws.practice or notes.half[i]:
        pitch.ending[i], notes.result[i] = _TIMEOUT, TIME_UP
    else:
        notes.half[i], notes.clock[i] = 1, 0
        line_up(memory, arena, laws, i, 1 - pitch.episode[i] % 2, False)
        notes.calls[i] |= _HALF_TIME | _KICK_OFF
