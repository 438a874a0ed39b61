"""A scenario as the records that compiled code reads, so that one compilation serves every scenario."""

import math
from typing import NamedTuple

import numpy as np

from onboard.brain.guard import GuardRules, guard_rules
from onboard.brain.settings import Guard
from onboard.brain.setup import Setup
from onboard.brain.wheels import USUAL_WHEEL_DISTANCE, Wheels
from trainer.compiler.records import NARROW, WIDE, Records, dtype_of, packed
from trainer.drives import DRIVES
from trainer.scenarios.schema import UNLIMITED, AnyScenario, MatchScenario, Practice
from trainer.world.arena import Arena, arena_of
from trainer.world.outcomes import TEAM

_SLOWEST_STEPS = 30
"""Physics takes at least this many steps a second, however slow the camera is."""
_MOST_STEPS = 600
_FREE_S = 0.25
"""How long a ball that has left a dribbler rolls before the same dribbler can catch it again."""

NO_BELIEF, POSE_BELIEF, WHOLE_BELIEF = range(3)
"""How much of the belief a player reads. The rest is not worked out."""


class Physics(NamedTuple):
    dt: float
    steps: int
    """In a tick."""
    solid: int
    """Whether robots push each other. Rules that end at the first collision have no need of it."""
    friction: float
    drag: float
    wall_bounce: float
    robot_bounce: float


class Body(NamedTuple):
    """One robot's own numbers."""

    radius: float
    drive: int
    speed: float
    turn_rate: float
    acceleration: float
    motor_reach: float
    """The error in a wheel's speed at which its motor gives all that it has. Zero is no such limit."""
    wheel_distance: float
    lag_left: float
    """The share of a speed error that is left after one step."""
    lag_mean: float
    """The mean share of it during the step."""
    kick_speed: float
    kick_step: float
    kick_carry: float
    kick_aim: float
    reach: float
    kick_cos: float
    recharge_steps: int
    catch_cos: float
    catch_speed: float
    least_grip: float
    most_grip: float
    free_steps: int
    line_reach: float
    gyro: int
    wheels: Wheels


class Errors(NamedTuple):
    least_delay: int
    most_delay: int
    speed: float
    acceleration: float
    kick: float
    friction: float
    range_bias: float
    infrared_bias: float


class Camera(NamedTuple):
    fps: float
    bearing: float
    range: float
    dropped_in_1024: int
    occlusion: int
    calibrated_range: float
    ball_sight: float
    band: int
    robot_sight: float
    robot_range: float
    robots_missed_in_1024: int
    false_robots_in_1024: int
    infrared: int
    infrared_bearing: float
    infrared_range: float


class Radio(NamedTuple):
    messages_a_tick: float
    least_ticks: float
    most_ticks: float
    lost_in_1024: int
    outage_chance: float
    """For each message."""
    outage_messages: float


class Mix(NamedTuple):
    """The seed, and the shares of practice episodes of each kind."""

    seed: int
    alone: float
    anywhere: float
    steady: float
    noisy: float
    late: float
    slippery: float


class Constants(NamedTuple):
    arena: Arena
    physics: Physics
    errors: Errors
    camera: Camera
    radio: Radio
    mix: Mix
    players: int
    """How many robots sense and act. They come first, two to a team. The rules move any others."""


SEAT = np.dtype(
    [
        ("setup", dtype_of(Setup, WIDE)),
        ("guard", dtype_of(GuardRules, WIDE)),
        ("body", dtype_of(Body, NARROW)),
        ("end", np.float32),
        *((name, np.int32) for name in ("belief", "guarded")),
    ]
)
"""One robot's constants. `end` is 1 if it attacks along +x, and otherwise -1."""


class Equipment(NamedTuple):
    """What one team's robots know, and what guards them."""

    setups: tuple[Setup, ...]
    guard: Guard | None
    belief: int = WHOLE_BELIEF


def match_setups(scenario: MatchScenario) -> list[tuple[Setup, ...]]:
    """The home team's robots, and then the away team's."""
    sizes = scenario.match.home_robots, max(scenario.match.away_robots, 1)
    return [tuple(setup._replace(robots=size) for setup in scenario.setups) for size in sizes]


def seats_of(scenario: AnyScenario, teams: list[Equipment], count: int) -> Records:
    seats = np.zeros(count, SEAT)
    steps = steps_a_tick(scenario)
    seats["body"] = _body(scenario, steps)
    for number in range(TEAM * len(teams)):
        (setups, guard, belief), seat = teams[number // TEAM], seats[number]
        seat["setup"], seat["end"] = setups[number % TEAM], 1 - 2 * (number // TEAM)
        seat["body"] = _body(scenario.for_robot(number % TEAM), steps)
        seat["belief"], seat["guarded"] = belief, guard is not None
        if guard:
            seat["guard"] = guard_rules(guard)
    return seats


def constants_of(scenario: AnyScenario, seed: int, training: bool) -> Records:
    is_match, ball, practice = isinstance(scenario, MatchScenario), scenario.ball, scenario.training
    steps = steps_a_tick(scenario)
    physics = Physics(
        scenario.tick / steps, steps, is_match, ball.friction, ball.drag, ball.wall_bounce, ball.robot_bounce
    )
    key = int(np.random.SeedSequence([seed, training]).generate_state(1)[0] >> 1)
    mix = Mix(key, **{name: getattr(practice, name) * training for name in Practice.__struct_fields__})
    parts = arena_of(scenario), physics, _errors(scenario), _camera(scenario), _radio(scenario), mix
    return packed(Constants(*parts, TEAM * (1 + is_match)), NARROW)


def steps_a_tick(scenario: AnyScenario) -> int:
    """Robots that push each other must not move farther than their radius in a step, or they could pass through."""
    robot, solid = scenario.robot, isinstance(scenario, MatchScenario)
    fastest = (
        max(robot.speed, scenario.for_robot(1).robot.speed) * (1 + scenario.errors.speed) / robot.radius if solid else 0
    )
    return math.ceil(max(_SLOWEST_STEPS, min(fastest, _MOST_STEPS)) / scenario.camera.fps)


def lag_over(seconds: float, dt: float) -> tuple[float, float]:
    left = math.exp(-dt / seconds) if seconds else 0.0
    return left, seconds / dt * (1 - left)


def _body(scenario: AnyScenario, steps: int) -> Body:
    robot, kicker, dribbler, line_width = scenario.robot, scenario.kicker, scenario.dribbler, scenario.field.line_width
    dt = scenario.tick / steps
    lag_left, lag_mean = lag_over(robot.lag, dt)
    weak_motors = robot.motor_acceleration < UNLIMITED and not DRIVES[robot.drive].sideways
    return Body(
        radius=robot.radius,
        drive=list(DRIVES).index(robot.drive),
        speed=robot.speed,
        turn_rate=robot.turn_rate,
        acceleration=robot.acceleration,
        motor_reach=robot.motor_acceleration * dt / (1 - lag_left) if weak_motors else 0.0,
        wheel_distance=robot.wheel_distance or USUAL_WHEEL_DISTANCE * robot.radius,
        lag_left=lag_left,
        lag_mean=lag_mean,
        kick_speed=kicker.speed,
        kick_step=kicker.speed / kicker.powers if kicker.powers else 0.0,
        kick_carry=kicker.carry,
        kick_aim=math.radians(scenario.errors.aim_deg),
        reach=kicker.reach,
        kick_cos=math.cos(math.radians(kicker.half_angle_deg)),
        recharge_steps=round(kicker.recharge / dt),
        catch_cos=math.cos(math.radians(dribbler.half_angle_deg)),
        catch_speed=dribbler.catch_speed,
        least_grip=dribbler.grip[0],
        most_grip=dribbler.grip[1],
        free_steps=round(_FREE_S / dt) if dribbler.grip[0] < UNLIMITED else 0,
        line_reach=robot.line_sensor_radius + line_width / 2 if line_width and robot.line_sensor_radius else 0.0,
        gyro=robot.gyro,
        wheels=scenario.setup().wheels,
    )


def _errors(scenario: AnyScenario) -> Errors:
    errors = scenario.errors
    least, most = (round(thirtieths * scenario.camera.fps / 30) for thirtieths in errors.delay_ticks)
    biases = errors.range_bias, errors.infrared_range / 2
    return Errors(least, most, errors.speed, errors.acceleration, errors.kick, errors.friction, *biases)


def _camera(scenario: AnyScenario) -> Camera:
    errors, camera = scenario.errors, scenario.camera
    return Camera(
        fps=camera.fps,
        bearing=math.radians(errors.bearing_deg),
        range=errors.range,
        dropped_in_1024=math.ceil(errors.dropped * 1024),
        occlusion=camera.occlusion,
        calibrated_range=camera.calibrated_range,
        ball_sight=camera.ball_sight,
        band=camera.band,
        robot_sight=camera.robot_sight,
        robot_range=errors.robot_range,
        robots_missed_in_1024=math.ceil(errors.robots_missed * 1024),
        false_robots_in_1024=math.ceil(errors.false_robots * 1024),
        infrared=scenario.ball.infrared,
        infrared_bearing=math.radians(errors.infrared_bearing_deg),
        infrared_range=errors.infrared_range,
    )


def _radio(scenario: AnyScenario) -> Radio:
    radio, fps = scenario.radio, scenario.camera.fps
    rate = min(radio.rate, fps)
    messages = max(radio.outage_s * rate, 1)
    chance = radio.outages / max(1 - radio.outages, 1e-9) / messages
    least, most = (seconds * fps for seconds in radio.latency_s)
    return Radio(rate / fps, least, most, math.ceil(radio.lost * 1024), chance, messages)
