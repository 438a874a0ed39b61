"""What drills and matches share: numbering episodes, drawing errors, and where a robot may stand.

All of an episode's randomness comes from the seed and its number, whichever lane or thread plays it.
"""

from onboard.brain import geometry
from trainer.compiler.jit import Record, f32, i32, inlined, kernel, u32
from trainer.compiler.maths import GOLDEN, ONE, ZERO, scramble, uniform
from trainer.world.arena import Arena
from trainer.world.constants import NO_BELIEF, Constants, Mix
from trainer.world.layout import Memory
from trainer.world.outcomes import Ending
from trainer.world.players import brain

RUNNING = i32(Ending.RUNNING)
TRIES = 1000
_NOISIEST = f32(3)


@inlined
def is_foul(arena: Arena, radius: float, x: float, y: float) -> bool:
    """Whether a robot here touches a wall or a goal, or is wholly inside a penalty area."""
    at_wall = (abs(x) >= arena.wall_x - radius) | (abs(y) >= arena.wall_y - radius)
    before, beside = max(arena.goal_line - abs(x), ZERO), max(abs(y) - arena.post_y, ZERO)
    at_goal = before * before + beside * beside <= radius * radius
    return at_wall | at_goal | (geometry.outside_area(arena, x, y)[0] <= -radius)


@inlined
def _noise_scale(chance: float, mix: Mix) -> float:
    """The lowest draws make a steady camera, and the highest a noisy one."""
    if chance < mix.steady:
        return (chance / mix.steady) ** 2
    if ONE - chance < mix.noisy:
        return _NOISIEST - (_NOISIEST - ONE) * (ONE - chance) / mix.noisy
    return ONE


@kernel
def _draw_errors(robot: Record, body: Record, i: int, key: int, constants: Constants) -> None:
    errors, mix = constants.errors, constants.mix
    robot.noise_scale[i] = _noise_scale(uniform(key, 3, ZERO, ONE), mix)
    robot.speed_scale[i] = uniform(key, 0, ONE - errors.speed, ONE + errors.speed)
    robot.kick_scale[i] = uniform(key, 1, ONE - errors.kick, ONE + errors.kick)
    robot.range_scale[i] = uniform(key, 2, ONE - errors.range_bias, ONE + errors.range_bias)
    robot.infrared_scale[i] = uniform(key, 8, ONE - errors.infrared_bias, ONE + errors.infrared_bias)
    robot.acceleration_scale[i] = uniform(key, 4, ONE - errors.acceleration, ONE + errors.acceleration)
    robot.grip[i] = uniform(key, 5, body.least_grip, body.most_grip) / (1 + (uniform(key, 6, ZERO, ONE) < mix.slippery))
    robot.random[i] = scramble(u32(key ^ GOLDEN))
    delay = errors.least_delay + scramble(robot.random[i]) % (errors.most_delay - errors.least_delay + 1)
    robot.delay[i] = delay * (1 + (uniform(key, 7, ZERO, ONE) < mix.late))
    robot.sight_scale[i], robot.present[i] = ONE, 1
    robot.belief.extra_delay[i] = robot.belief.extra_speed[i] = 0.0
    robot.recharge[i] = robot.steps[i] = robot.outage[i] = robot.heard[i] = 0


@kernel
def begin_episode(memory: Memory, constants: Constants, i: int) -> int:
    """Start the next episode in one lane, and return its key. Past the last that was asked for, it plays unheeded."""
    pitch, errors = memory.pitch[0], constants.errors
    counters = pitch.counters
    pitch.episode[i], pitch.active[i] = counters.next_episode, counters.next_episode < counters.episode_limit
    counters.next_episode += pitch.active[i]
    episode = pitch.episode[i]
    key = pitch.key[i] = scramble(u32(scramble(u32(episode)) + u32(constants.mix.seed) + scramble(u32(episode >> 32))))
    pitch.ball.friction_scale[i] = uniform(key, 2, ONE - errors.friction, ONE + errors.friction)
    pitch.tick[i], pitch.ending[i] = 0, RUNNING
    for number in range(constants.players):
        _draw_errors(
            memory.robots[number], memory.seats[number].body, i, scramble(u32(key + u32(number + 1))), constants
        )
    return key


@kernel
def restart_player(memory: Memory, number: int, i: int) -> None:
    brain.restart(memory.robots[number], memory.orders[number], memory.seats[number].belief != NO_BELIEF, i)
    for slot in range(memory.messages.shape[1]):
        memory.messages[number ^ 1, slot].due[i] = 0
