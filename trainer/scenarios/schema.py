"""Every setting of a scenario, with its bounds. Metres, seconds and radians, unless a name says degrees."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from onboard.brain.settings import MAX_ACTIONS, Action, Brain, Grid, Guard, Role, Speed, StateSpace
from onboard.support.settings import Settings, SettingsT, convert
from trainer.world.drives import DRIVES

TICK = 1 / 30
MAX_OPPONENTS = 20

Length = Annotated[float, Meta(ge=0.005, le=25)]
Gap = Annotated[float, Meta(ge=0, le=25)]
Share = Annotated[float, Meta(ge=0, le=1)]
Spread = Annotated[float, Meta(ge=0, le=0.9)]
Lag = Annotated[float, Meta(ge=0, le=5)]
HalfAngle = Annotated[float, Meta(ge=0, le=90)]
Delay = Annotated[int, Meta(ge=0, le=15)]
Reward = Annotated[float, Meta(ge=-100, le=100)]
Span = tuple[float, float]


class Field(Settings, frozen=True):
    length: Length
    width: Length
    goal_width: Length
    goal_depth: Length
    margin: Gap = 0.0
    """From the outside of the white line to the wall."""
    line_width: Gap = 0.0
    area_length: Gap = 0.0
    area_width: Gap = 0.0
    area_corner: Gap = 0.0
    fouls: bool = False


class Robot(Settings, frozen=True):
    radius: Length
    drive: str
    speed: Annotated[float, Meta(gt=0, le=8)]
    turn_rate: Annotated[float, Meta(gt=0, le=20)]
    lag: Lag
    line_sensor_radius: Gap = 0.0


class Kicker(Settings, frozen=True):
    speed: Annotated[float, Meta(gt=0, le=15)]
    reach: Length
    half_angle_deg: HalfAngle
    recharge: Annotated[float, Meta(ge=0, le=60)]
    carry: Annotated[float, Meta(ge=0, le=3)] = 0.0
    """What a kick gains for each metre a second that the robot is driving forward."""


class Dribbler(Settings, frozen=True):
    half_angle_deg: HalfAngle = 0.0
    catch_speed: Speed = 0.0


class Ball(Settings, frozen=True):
    radius: Length
    friction: Annotated[float, Meta(ge=0, le=10)]
    drag: Annotated[float, Meta(ge=0, le=10)]
    wall_bounce: Share
    robot_bounce: Share


class Errors(Settings, frozen=True):
    """How far the robot is from perfect. Each is the half-width of a uniform spread."""

    delay_ticks: tuple[Delay, Delay] = (1, 3)
    speed: Spread = 0.15
    kick: Spread = 0.15
    friction: Spread = 0.15
    range_bias: Spread = 0.06
    bearing_deg: Annotated[float, Meta(ge=0, le=45)] = 2.3
    range: Spread = 0.06
    dropped: Share = 0.02


class Camera(Settings, frozen=True):
    occlusion: bool = True
    calibrated_range: Length = 25.0
    ball_sight: Length = 25.0
    marker_height: Length = 0.07


class Start(Settings, frozen=True):
    x: Span
    y: Span
    heading_deg: Span = (-180.0, 180.0)


class BallStart(Settings, frozen=True):
    x: Span
    y: Span
    places: Annotated[int, Meta(ge=0, le=10_000)] = 0
    """This many fixed places spread over the box, taken in turn. Zero is anywhere in it."""


class Starts(Settings, frozen=True):
    passer: Start
    shooter: Start
    ball: BallStart


class Opponent(Settings, frozen=True):
    """A robot that slides along a line of constant x, heading for `follow` times the ball's y."""

    x: float
    follow: Annotated[float, Meta(ge=-2, le=2)]
    reach: Gap
    speed: Annotated[float, Meta(ge=0, le=8)]
    lag: Lag


class Attempt(Settings, frozen=True):
    pass_distance: Gap
    pass_time: Annotated[float, Meta(gt=0, le=120)]
    time_limit: Annotated[float, Meta(ge=1, le=120)]


class GuardMargins(Settings, frozen=True):
    wall: Gap = 0.1
    """The guard brakes so as to stop this far from a foul at a wall."""
    area: Gap = 0.1
    keeper: Gap = 0.06
    mate: Gap = 0.08
    braking: Annotated[float, Meta(gt=0, le=30)] = 2.5
    blind_speed: Speed = 0.3
    retreat_speed: Speed = 0.3


class View(Settings, frozen=True):
    """A reward for one action in certain cells. Directions run clockwise from 0 ahead; an empty list is any."""

    role: Role
    action: str
    reward: Reward = 1.0
    ball_directions: tuple[int, ...] = ()
    ball_distances: tuple[int, ...] = ()
    goal_directions: tuple[int, ...] = ()
    mate_directions: tuple[int, ...] = ()


class Rewards(Settings, frozen=True):
    first_touch: Reward = 0.05
    completed_pass: Reward = 0.15
    goal: Reward = 1.0
    collision: Reward = -0.3
    foul: Reward = -0.3
    shooter_shares_collision: bool = True
    views: Annotated[tuple[View, ...], Meta(max_length=2)] = ()


class Training(Settings, frozen=True):
    """Episodes mixed in while learning, and never while scoring."""

    alone: Share = 0.0
    anywhere: Share = 0.0
    steady: Share = 0.5
    """With less camera noise, or a table comes to rely on noise to shake it out of loops."""
    noisy: Share = 0.0
    """With up to three times the camera noise, or a table comes to wait for a calm that may never come."""
    opponent_lag: Spread = 0.2
    """How far opponents' quickness varies, so that a table does not learn one keeper's timing."""


class Scenario(Settings, frozen=True):
    name: Annotated[str, Meta(max_length=200)]
    field: Field
    robot: Robot
    kicker: Kicker
    ball: Ball
    start: Starts
    attempt: Attempt
    state: StateSpace
    actions: Annotated[tuple[Action, ...], Meta(min_length=2, max_length=MAX_ACTIONS)]
    """Here speeds, turns and kicks are fractions of the robot's and the kicker's best."""
    face_gain: Annotated[float, Meta(gt=0, le=30)] = 4.0
    dribbler: Dribbler = Dribbler()
    errors: Errors = Errors()
    camera: Camera = Camera()
    opponents: Annotated[tuple[Opponent, ...], Meta(max_length=MAX_OPPONENTS)] = ()
    guard: GuardMargins = GuardMargins()
    rewards: Rewards = Rewards()
    training: Training = Training()
    learners: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)

    def learner_settings(self, method: str, kind: type[SettingsT]) -> SettingsT:
        return convert(self.learners.get(method, {}), kind, self.name, f"learners.{method}.")

    @property
    def tick_limit(self) -> int:
        return round(self.attempt.time_limit / TICK)

    @property
    def brain(self) -> Brain:
        """What a policy trained here carries to the robot."""
        actions = tuple(self._in_real_units(action) for action in self.actions)
        grids = {name: self._within_curve(getattr(self.state, name)) for name in ("ball", "goal", "mate")}
        return Brain(replace(self.state, **grids), actions, self.face_gain, self._guard() if self.field.fouls else None)

    def _within_curve(self, grid: Grid) -> Grid:
        """Squeeze the cells past the curve's end, which training never visits, so that a longer curve opens none."""
        end, edges = self.camera.calibrated_range, grid.ranges_m
        kept = [edge for edge in edges if edge <= end]
        squeezed = [round(end + 0.001 * n, 3) for n in range(1, len(edges) - len(kept) + 1)]
        return replace(grid, ranges_m=(*kept, *map(min, squeezed, edges[len(kept) :])))

    def _in_real_units(self, action: Action) -> Action:
        speed, kick = self.robot.speed, self.kicker.speed
        drive = {"forward": action.forward * speed, "left": action.left * speed}
        kicks = {"kick": action.kick * kick, "auto_kick": action.auto_kick * kick}
        return replace(action, **drive, **kicks, turn=action.turn * self.robot.turn_rate)

    def _guard(self) -> Guard:
        field, radius, margins = self.field, self.robot.radius, self.guard
        goal_line = field.length / 2
        area_x = goal_line - field.area_length + radius - margins.area
        area_y = field.area_width / 2 - radius + margins.area
        clearance = 2 * radius + margins.keeper
        keepers = [robot for robot in self.opponents if robot.x > goal_line - field.area_length - radius]
        limits = {
            "limit_x": goal_line + field.margin - radius - margins.wall,
            "limit_y": field.width / 2 + field.margin - radius - margins.wall,
            "own_area_x": area_x,
            "own_area_y": area_y,
            "attacked_area_x": min([area_x, *(keeper.x - clearance for keeper in keepers)]),
            "attacked_area_y": max([area_y, *(keeper.reach + clearance for keeper in keepers)]),
        }
        return Guard(
            goal_x=goal_line + field.goal_depth,
            **{name: round(max(limit, 0.0), 3) for name, limit in limits.items()},
            mate_gap=2 * radius + margins.mate,
            braking=margins.braking,
            blind_speed=margins.blind_speed,
            retreat_speed=margins.retreat_speed,
            sideways=DRIVES[self.robot.drive].sideways,
        )
