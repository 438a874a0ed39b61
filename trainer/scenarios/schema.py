"""Every setting of a scenario, with its bounds. Metres, seconds and radians, unless a name says degrees."""

from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, replace

from onboard.brain.guard import GuardMargins, MatchMargins, guard_for
from onboard.brain.settings import MAX_ACTIONS, Action, Brain, Grid, Guard, Speed, StateSpace
from onboard.brain.setup import Setup, setup_of
from onboard.brain.wheels import MAX_WHEELS
from onboard.field import Field, Gap, Length
from onboard.support.settings import Settings, SettingsT, convert, merged

MAX_OPPONENTS = 20

Share = Annotated[float, Meta(ge=0, le=1)]
Spread = Annotated[float, Meta(ge=0, le=0.9)]
Lag = Annotated[float, Meta(ge=0, le=5)]
HalfAngle = Annotated[float, Meta(ge=0, le=90)]
Delay = Annotated[int, Meta(ge=0, le=15)]
Reward = Annotated[float, Meta(ge=-100, le=100)]
Span = tuple[float, float]
Acceleration = Annotated[float, Meta(ge=0.1, le=1000)]
Duration = Annotated[float, Meta(ge=0, le=3600)]
Latency = Annotated[float, Meta(ge=0, le=1)]
UNLIMITED = 1000.0


class Robot(Settings, frozen=True):
    radius: Length
    drive: str
    speed: Annotated[float, Meta(ge=0.01, le=8)]
    turn_rate: Annotated[float, Meta(gt=0, le=20)]
    lag: Lag
    line_sensor_radius: Gap = 0.0
    acceleration: Acceleration = UNLIMITED
    gyro: bool = False
    wheels_deg: Annotated[tuple[Annotated[float, Meta(ge=-360, le=360)], ...], Meta(max_length=MAX_WHEELS)] = ()
    """Where each wheel sits, anticlockwise from the front. With none given, turning takes nothing from driving."""
    wheel_distance: Gap = 0.0
    """From the centre to a wheel. Zero is the usual share of the radius."""
    motor_acceleration: Acceleration = UNLIMITED
    """The most that each motor of a differential drive can speed its wheel up. Driving and turning share it."""


class Kicker(Settings, frozen=True):
    speed: Speed
    """Zero is no kicker."""
    reach: Length
    half_angle_deg: HalfAngle
    recharge: Annotated[float, Meta(ge=0, le=60)]
    carry: Annotated[float, Meta(ge=0, le=3)] = 0.0
    """What a kick gains for each metre a second that the robot is driving forward."""
    powers: Annotated[int, Meta(ge=0, le=100)] = 0
    """How many evenly spaced powers it has. A kick takes the next one up. Zero is any power."""


class Dribbler(Settings, frozen=True):
    half_angle_deg: HalfAngle = 0.0
    catch_speed: Speed = 0.0
    grip: tuple[Acceleration, Acceleration] = (UNLIMITED, UNLIMITED)
    """The least and most that it pulls with. A ball that needs more, sideways or backward, rolls free."""


class Parts(Settings, frozen=True):
    """The tables in which robot 1 may differ from robot 0."""

    robot: Robot
    kicker: Kicker
    dribbler: Dribbler


class Ball(Settings, frozen=True):
    radius: Length
    friction: Annotated[float, Meta(ge=0, le=10)]
    drag: Annotated[float, Meta(ge=0, le=10)]
    wall_bounce: Share
    robot_bounce: Share
    infrared: bool = False
    """Whether the board's infrared sensors find the ball, in place of the camera."""


class Errors(Settings, frozen=True):
    """How far the robot is from perfect. Each is the half-width of a uniform spread."""

    delay_ticks: tuple[Delay, Delay] = (1, 3)
    """In thirtieths of a second, at any frame rate."""
    speed: Spread = 0.15
    acceleration: Spread = 0.0
    kick: Spread = 0.15
    aim_deg: Annotated[float, Meta(ge=0, le=20)] = 0.0
    friction: Spread = 0.15
    range_bias: Spread = 0.06
    bearing_deg: Annotated[float, Meta(ge=0, le=45)] = 2.3
    range: Spread = 0.06
    dropped: Share = 0.02
    robot_range: Spread = 0.12
    robots_missed: Share = 0.2
    """Over the last fifth of `camera.robot_sight`, this grows to twice as much."""
    false_robots: Share = 0.02
    infrared_bearing_deg: Annotated[float, Meta(ge=0, le=45)] = 3.0
    infrared_range: Spread = 0.3
    """In each reading. Each robot's ranges are also all too long or too short, by up to half of this."""


class Camera(Settings, frozen=True):
    occlusion: bool = True
    calibrated_range: Length = 25.0
    ball_sight: Length = 25.0
    marker_height: Length = 0.07
    band: bool = True
    """Whether the teammate wears a coloured band."""
    robot_sight: Gap = 1.0
    """Other robots are seen within this distance. Zero never sees them."""
    fps: Annotated[float, Meta(ge=10, le=120)] = 30.0


class Radio(Settings, frozen=True):
    rate: Annotated[float, Meta(ge=0, le=60)] = 0.0
    """Messages a second. Zero is no radio."""
    latency_s: tuple[Latency, Latency] = (0.03, 0.15)
    lost: Share = 0.1
    outages: Share = 0.05
    """The share of the time in which nothing gets through."""
    outage_s: Annotated[float, Meta(ge=0.1, le=600)] = 3.0
    """The mean length of an outage."""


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


class Rewards(Settings, frozen=True):
    first_touch: Reward = 0.05
    completed_pass: Reward = 0.15
    goal: Reward = 1.0
    collision: Reward = -0.3
    foul: Reward = -0.3
    shooter_shares_collision: bool = True


class Practice(Settings, frozen=True):
    """Shares of the episodes that are mixed in while learning, and never while scoring."""

    alone: Share = 0.0
    anywhere: Share = 0.0
    steady: Share = 0.5
    """With less camera noise, or a table comes to rely on noise to shake it out of loops."""
    noisy: Share = 0.0
    """With up to three times the camera noise, or a table comes to wait for a calm that may never come."""
    late: Share = 0.0
    """With twice the delay."""
    slippery: Share = 0.0
    """With half the grip."""


class Training(Practice, frozen=True):
    opponent_lag: Spread = 0.2
    """How far opponents' quickness varies, so that a table does not learn one keeper's timing."""
    keepers: Share = 0.0
    """With every setting of every opponent drawn afresh, or a table learns a trick that beats only one keeper."""
    no_stalls: Share = 0.0
    """With the stall timer stopped, or a table learns to stand and wait for it before each shot."""


class MatchTraining(Practice, frozen=True):
    silent: Share = 0.0
    """With no radio."""
    blind: Share = 0.0
    """With no other robot in sight."""
    episode_s: Annotated[float, Meta(ge=1, le=600)] = 30.0
    """A practice episode ends at a goal, or after this long."""


class MatchRules(Settings, frozen=True):
    half_s: Annotated[float, Meta(ge=1, le=3600)] = 600.0
    restart_s: Duration = 10.0
    """What the kick-off after a goal costs of the clock."""
    kick_off_gap: Gap = 0.3
    """From the ball to the defenders at a kick-off."""
    penalty_s: Duration = 60.0
    progress_distance: Length = 0.07
    progress_s: tuple[Duration, Duration] = (3.0, 8.0)
    """The referee calls lack of progress after a time between these two."""
    pushed_s: Duration = 0.5
    """A robot that goes out within this time of an opponent's push was pushed out."""
    spot: tuple[Gap, Gap] = (0.645, 0.39)
    """One neutral spot. The others are its three mirror images, and the centre."""
    pass_distance: Gap = 0.3
    home_robots: Annotated[int, Meta(ge=1, le=2)] = 2
    away_robots: Annotated[int, Meta(ge=0, le=2)] = 2


class World(Settings, frozen=True, kw_only=True):
    """What drills and matches have in common."""

    name: Annotated[str, Meta(max_length=200)]
    field: Field
    robot: Robot
    kicker: Kicker
    ball: Ball
    dribbler: Dribbler = Dribbler()
    errors: Errors = Errors()
    camera: Camera = Camera()
    radio: Radio = Radio()
    guard: GuardMargins = GuardMargins()
    learners: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)
    second: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)
    """How robot 1 of each team differs: changes to the tables of `Parts`."""

    def for_robot(self, number: int) -> Self:
        """The scenario with this robot's own `robot`, `kicker` and `dribbler`."""
        if not (number and self.second):
            return self
        tables = msgspec.json.decode(msgspec.json.encode(Parts(self.robot, self.kicker, self.dribbler)))
        parts = convert(merged(tables, self.second), Parts, self.name, "second.")
        return replace(self, **asdict(parts), second={})

    def learner_settings(self, method: str, kind: type[SettingsT]) -> SettingsT:
        return convert(self.learners.get(method, {}), kind, self.name, f"learners.{method}.")

    @property
    def tick(self) -> float:
        """The seconds from one frame to the next."""
        return 1 / self.camera.fps

    def setup(self, number: int = 0) -> Setup:
        return setup_of(msgspec.to_builtins(self), number)

    @property
    def setups(self) -> tuple[Setup, ...]:
        return self.setup(0), self.setup(1)

    @property
    def limits(self) -> Guard | None:
        """What the guard allows both robots here."""
        sideways = [setup.sideways for setup in self.setups]
        guard = guard_for(self.setup()._replace(sideways=all(sideways)), self.guard, self._keepers())
        return replace(guard, sideways=any(sideways)) if self.field.fouls else None

    def _keepers(self) -> list[tuple[float, float]]:
        return []


class MatchScenario(World, frozen=True, kw_only=True):
    match: MatchRules
    guard: MatchMargins = MatchMargins()
    training: MatchTraining = MatchTraining()

    @property
    def team_size(self) -> int:
        return self.match.home_robots


class Scenario(World, frozen=True, kw_only=True):
    """A drill: one attempt by a passer and a shooter."""

    start: Starts
    attempt: Attempt
    state: StateSpace
    actions: Annotated[tuple[Action, ...], Meta(min_length=2, max_length=MAX_ACTIONS)]
    """Here speeds, turns and kicks are fractions of the robot's and the kicker's best."""
    second_actions: Annotated[tuple[Action, ...], Meta(max_length=MAX_ACTIONS)] = ()
    """Robot 1's own version of each action, if it has one."""
    automatic: bool = False
    """Whether the actions, the state and the guard follow from the robot, where the scenario does not write them."""
    chosen: tuple[str, ...] = ()
    """The dotted names of the settings that did, and that follow any change."""
    face_gain: Annotated[float, Meta(gt=0, le=30)] = 4.0
    opponents: Annotated[tuple[Opponent, ...], Meta(max_length=MAX_OPPONENTS)] = ()
    rewards: Rewards = Rewards()
    training: Training = Training()

    @property
    def team_size(self) -> int:
        return 1 if self.training.alone == 1 else 2

    @property
    def tick_limit(self) -> int:
        return round(self.attempt.time_limit / self.tick)

    @property
    def brain(self) -> Brain:
        """What a policy trained here carries to the robot."""
        first, second = (tuple(map(self.for_robot(n)._in_real_units, self.actions_of(n))) for n in range(2))
        grids = {name: self._within_curve(getattr(self.state, name)) for name in ("ball", "goal", "mate")}
        return Brain(replace(self.state, **grids), first, self.face_gain, self.limits, second * (second != first))

    def actions_of(self, number: int) -> tuple[Action, ...]:
        return self.second_actions if number and self.second_actions else self.actions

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

    def _keepers(self) -> list[tuple[float, float]]:
        return [(opponent.x, opponent.reach) for opponent in self.opponents]


AnyScenario = Scenario | MatchScenario
