"""A scenario as tuples of 32-bit numbers. Compiled code takes them by value, so one compilation serves all."""

import math
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from onboard.brain import rules
from onboard.brain.settings import Brain
from trainer.scenarios.schema import TICK, Scenario
from trainer.world.drives import DRIVES
from trainer.world.layout import NOBODY

TupleT = TypeVar("TupleT", bound=tuple[Any, ...])


class Arena(NamedTuple):
    """Half-sizes, from the centre spot."""

    goal_line: float
    side_line: float
    wall_x: float
    wall_y: float
    post_y: float
    back_x: float
    area_x: float
    area_y: float
    area_corner: float
    half_line: float
    robot_radius: float
    ball_radius: float
    line_reach: float
    fouls: int


class Physics(NamedTuple):
    drive: int
    speed: float
    turn_rate: float
    lag_left: float
    """The share of a speed error that is left after one tick."""
    lag_mean: float
    """The mean share of it during the tick."""
    friction: float
    drag: float
    wall_bounce: float
    robot_bounce: float
    kick_speed: float
    kick_carry: float
    reach: float
    kick_cos: float
    recharge_ticks: int
    catch_cos: float
    catch_speed: float


class Flaws(NamedTuple):
    least_delay: int
    most_delay: int
    speed: float
    kick: float
    friction: float
    range_bias: float
    bearing: float
    range: float
    dropped_in_1024: int
    occlusion: int
    calibrated_range: float
    ball_sight: float


class Laws(NamedTuple):
    pass_distance: float
    pass_ticks: int
    tick_limit: int


class Lineup(NamedTuple):
    seed: int
    alone: int
    """The role that always plays alone, or NOBODY."""
    alone_share: float
    anywhere_share: float
    steady_share: float
    noisy_share: float
    opponent_spread: float
    ball_places: int


class Mind(NamedTuple):
    state: rules.StateRules
    guard: rules.GuardRules
    guarded: int
    face_gain: int


class Constants(NamedTuple):
    arena: Arena
    physics: Physics
    flaws: Flaws
    laws: Laws
    lineup: Lineup
    mind: Mind
    starts: NDArray[np.float32]
    """Passer, shooter and ball, by x, y and heading, by least and most."""
    opponents: NDArray[np.float32]
    """A row each: x, follow, reach, speed, and the share of the way to its target that it goes in a tick."""
    moves: NDArray[np.int32]


def constants_of(scenario: Scenario, brain: Brain, seed: int, alone: int = NOBODY, training: bool = False) -> Constants:
    attempt, starts, mix = scenario.attempt, scenario.start, scenario.training
    laws = Laws(attempt.pass_distance, round(attempt.pass_time / TICK), scenario.tick_limit)
    key = int(np.random.SeedSequence([seed, training]).generate_state(1)[0] >> 1)
    lineup = Lineup(
        key,
        alone,
        mix.alone * training,
        mix.anywhere * training,
        mix.steady * training,
        mix.noisy * training,
        mix.opponent_lag * training,
        starts.ball.places,
    )
    guard = rules.guard_rules(brain.guard) if brain.guard else rules.GuardRules(*[1.0] * len(rules.GuardRules._fields))
    mind = Mind(_narrowed(rules.state_rules(brain)), guard, *_narrowed((bool(brain.guard), rules.face_gain(brain))))
    boxes = [(start.x, start.y, np.radians(start.heading_deg)) for start in (starts.passer, starts.shooter)]
    opponents = [(o.x, o.follow, o.reach, o.speed, 1 - _lag(o.lag)[0]) for o in scenario.opponents]
    return Constants(
        _narrowed(_arena(scenario)),
        _narrowed(_physics(scenario)),
        _narrowed(_flaws(scenario)),
        _narrowed(laws),
        _narrowed(lineup),
        mind,
        np.array([*boxes, (starts.ball.x, starts.ball.y, (0, 0))], np.float32),
        np.array(opponents, np.float32).reshape(-1, 5),
        packed_moves(brain),
    )


def packed_moves(brain: Brain) -> NDArray[np.int32]:
    """A row for each action, laid out as `layout.MOVE`."""
    return np.array([(*rules.move_of(action), 0) for action in brain.actions], "<i2").view("<i4")


def _arena(scenario: Scenario) -> Arena:
    field, robot = scenario.field, scenario.robot
    goal_line, side_line = field.length / 2, field.width / 2
    has_lines = field.line_width > 0 and robot.line_sensor_radius > 0
    return Arena(
        goal_line=goal_line,
        side_line=side_line,
        wall_x=goal_line + field.margin,
        wall_y=side_line + field.margin,
        post_y=field.goal_width / 2,
        back_x=goal_line + field.goal_depth,
        area_x=goal_line - field.area_length if field.area_length and field.area_width else 1000.0,
        area_y=field.area_width / 2,
        area_corner=field.area_corner,
        half_line=field.line_width / 2,
        robot_radius=robot.radius,
        ball_radius=scenario.ball.radius,
        line_reach=robot.line_sensor_radius + field.line_width / 2 if has_lines else 0.0,
        fouls=field.fouls,
    )


def _physics(scenario: Scenario) -> Physics:
    robot, ball, kicker, dribbler = scenario.robot, scenario.ball, scenario.kicker, scenario.dribbler
    lag_left, lag_mean = _lag(robot.lag)
    return Physics(
        drive=list(DRIVES).index(robot.drive),
        speed=robot.speed,
        turn_rate=robot.turn_rate,
        lag_left=lag_left,
        lag_mean=lag_mean,
        friction=ball.friction,
        drag=ball.drag,
        wall_bounce=ball.wall_bounce,
        robot_bounce=ball.robot_bounce,
        kick_speed=kicker.speed,
        kick_carry=kicker.carry,
        reach=kicker.reach,
        kick_cos=math.cos(math.radians(kicker.half_angle_deg)),
        recharge_ticks=round(kicker.recharge / TICK),
        catch_cos=math.cos(math.radians(dribbler.half_angle_deg)),
        catch_speed=dribbler.catch_speed,
    )


def _flaws(scenario: Scenario) -> Flaws:
    errors, camera = scenario.errors, scenario.camera
    return Flaws(
        least_delay=errors.delay_ticks[0],
        most_delay=errors.delay_ticks[1],
        speed=errors.speed,
        kick=errors.kick,
        friction=errors.friction,
        range_bias=errors.range_bias,
        bearing=math.radians(errors.bearing_deg),
        range=errors.range,
        dropped_in_1024=math.ceil(errors.dropped * 1024),
        occlusion=camera.occlusion,
        calibrated_range=camera.calibrated_range,
        ball_sight=camera.ball_sight,
    )


def _lag(seconds: float) -> tuple[float, float]:
    left = math.exp(-TICK / seconds) if seconds else 0.0
    return left, seconds / TICK * (1 - left)


def _narrowed(values: TupleT) -> TupleT:
    """Return the same tuple with 32-bit numbers, each of the kind that its field declares."""
    kinds = list(getattr(type(values), "__annotations__", {}).values()) or [int] * len(values)
    items = [
        _narrowed(value) if isinstance(value, tuple) else np.float32(value) if kind is float else np.int32(value)
        for value, kind in zip(values, kinds, strict=True)
    ]
    return tuple.__new__(type(values), items)
