"""What a state is and what an action does, in the units that people read. A policy file carries these."""

from itertools import pairwise
from math import prod
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from onboard.support.settings import Settings

MAX_SECTORS = 16
MAX_RING_EDGES = 8
MAX_ACTIONS = 32
MAX_STATES = 1_000_000

Role = Literal["passer", "shooter"]
ROLES: tuple[Role, ...] = ("passer", "shooter")
Target = Literal["none", "ball", "goal", "mate", "opening"]
TARGETS: tuple[Target, ...] = ("none", "ball", "goal", "mate", "opening")

Bearings = Annotated[tuple[Annotated[float, Meta(ge=-180, lt=180)], ...], Meta(max_length=MAX_SECTORS)]
Distance = Annotated[float, Meta(ge=0, le=25)]
Seconds = Annotated[float, Meta(ge=0, le=60)]
Speed = Annotated[float, Meta(ge=0, le=15)]
Velocity = Annotated[float, Meta(ge=-8, le=8)]


def robot_number(role: str | int) -> int:
    """Robot 0 is a drill's passer, and robot 1 its shooter."""
    return (*ROLES, "0", "1").index(str(role)) % len(ROLES)


def is_kick_power(share: float, powers: int) -> bool:
    """Whether a kicker with so many evenly spaced powers has this share of full power. Zero powers is any."""
    return abs(share * powers - round(share * powers)) <= 0.01


def _check_rising(name: str, edges: tuple[float, ...]) -> None:
    if any(low >= high for low, high in pairwise(edges)):
        raise ValueError(f"`{name}` must rise from first to last")


class Grid(Settings, frozen=True):
    """Cells round the robot. The sector behind it runs from the last bearing round to the first."""

    bearings_deg: Bearings = ()
    ranges_m: Annotated[tuple[Annotated[float, Meta(gt=0, le=25)], ...], Meta(max_length=MAX_RING_EDGES)] = ()

    def __post_init__(self) -> None:
        _check_rising("bearings_deg", self.bearings_deg)
        _check_rising("ranges_m", self.ranges_m)


class OpeningGrid(Settings, frozen=True):
    """Cells for the goal's widest open part, by its bearing and its width."""

    bearings_deg: Bearings = ()
    widths_deg: Annotated[tuple[Annotated[float, Meta(gt=0, le=180)], ...], Meta(max_length=MAX_RING_EDGES)] = ()

    def __post_init__(self) -> None:
        _check_rising("bearings_deg", self.bearings_deg)
        _check_rising("widths_deg", self.widths_deg)


class StateSpace(Settings, frozen=True):
    ball: Grid
    goal: Grid
    mate: Grid
    opening: OpeningGrid = OpeningGrid()
    """Left out of the state when it has no edges."""
    held: bool = False
    """A held ball's place says nothing, and the opening matters only then, so its cells follow the ball's."""
    remember_s: Seconds = 0.2
    """How long a lost thing is taken to be where it was."""
    mate_gone_s: Seconds = 2.0
    """How long the teammate is unseen before the robot plays alone. Zero is never."""
    stall_s: Seconds = 1.0
    """How long without a new state before the next choice. Zero is never."""

    def __post_init__(self) -> None:
        if self.size > MAX_STATES:
            raise ValueError(f"these edges make {self.size:,} states, over the limit of {MAX_STATES:,}: use fewer")

    @property
    def free_ball_cells(self) -> int:
        return _cells(self.ball.bearings_deg, self.ball.ranges_m)

    @property
    def opening_cells(self) -> int:
        opening = self.opening
        return _cells(opening.bearings_deg, opening.widths_deg) if opening != OpeningGrid() else 1

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """How many cells ball, goal, mate and opening have. A state is an index into this shape."""
        return (
            self.free_ball_cells + self.opening_cells * self.held,
            _cells(self.goal.bearings_deg, self.goal.ranges_m),
            _cells(self.mate.bearings_deg, self.mate.ranges_m) + (self.mate_gone_s > 0),
            1 if self.held else self.opening_cells,
        )

    @property
    def size(self) -> int:
        return prod(self.shape)


def _cells(bearings: tuple[float, ...], rings: tuple[float, ...]) -> int:
    return 1 + max(1, len(bearings)) * (len(rings) + 1)


class Action(Settings, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=40)]
    forward: Velocity = 0.0
    left: Velocity = 0.0
    turn: Annotated[float, Meta(ge=-20, le=20)] = 0.0
    toward: Target = "none"
    """Take `forward` and `left` along and across the line to this thing, not the robot's own heading."""
    face: Literal[Target, "path"] = "none"
    """Turn to face this thing, no faster than `turn`. "path" is where it drives, for a robot that cannot slide."""
    offset_deg: Annotated[float, Meta(ge=-45, le=45)] = 0.0
    """Face this far to the left of it."""
    kick: Speed = 0.0
    auto_kick: Speed = 0.0
    dribble: bool = False
    line_up: Target = "none"
    """Curve round the thing that `toward` names, so as to reach it on the way to this one."""
    clearance_m: Annotated[float, Meta(ge=0, le=5)] = 0.0
    """How wide that curve is, from centre to centre."""

    def __post_init__(self) -> None:
        if self.face != "none" and self.turn <= 0:
            raise ValueError("an action with `face` needs a `turn` above 0, which sets how fast it may turn")
        if self.line_up != "none" and (self.toward in ("none", self.line_up) or not self.clearance_m):
            raise ValueError("an action with `line_up` needs a `clearance_m`, and another thing to drive `toward`")


class Guard(Settings, frozen=True):
    """Where the robot's centre may go, in metres from the centre spot."""

    goal_x: Annotated[float, Meta(ge=0.1, le=25)]
    """The foot of a goal's back wall."""
    limit_x: Distance
    limit_y: Distance
    own_area_x: Distance
    own_area_y: Distance
    attacked_area_x: Distance
    attacked_area_y: Distance
    mate_gap: Distance
    braking: Annotated[float, Meta(gt=0, le=30)]
    """Speed allowed toward a limit, for each metre that is left."""
    blind_speed: Speed
    retreat_speed: Speed
    sideways: bool = True
    """Whether the wheels can slide along a limit, or only stop short of it."""
    look_ahead: bool = False
    """Measure the room from where the robot would come to rest, not from where it is, and let it onto the lines."""


class Brain(Settings, frozen=True):
    state: StateSpace
    actions: Annotated[tuple[Action, ...], Meta(min_length=2, max_length=MAX_ACTIONS)]
    face_gain: Annotated[float, Meta(gt=0, le=30)] = 4.0
    """Turn rate for each radian that a faced thing lies off ahead."""
    guard: Guard | None = None
    second_actions: Annotated[tuple[Action, ...], Meta(max_length=MAX_ACTIONS)] = ()
    """The same actions as robot 1 does them, if it differs from robot 0."""

    def __post_init__(self) -> None:
        if len(self.second_actions) not in (0, len(self.actions)):
            raise ValueError("both robots must have the same number of actions")

    def for_robot(self, number: int) -> "Brain":
        return replace(self, actions=self.second_actions) if number and self.second_actions else self
