"""What a robot believes. Places are metres from the centre spot, with +x toward the attacked goal."""

from dataclasses import dataclass, field

from onboard.brain.signals import NO_LINE

LONG_AGO = 1000.0
"""The age of a thing that has never been seen."""


@dataclass(slots=True)
class Velocity:
    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0


@dataclass(slots=True)
class Commands:
    """The latest commands, newest first, about a thirtieth of a second apart. Compiled code can keep no list."""

    a: Velocity = field(default_factory=Velocity)
    b: Velocity = field(default_factory=Velocity)
    c: Velocity = field(default_factory=Velocity)
    d: Velocity = field(default_factory=Velocity)
    e: Velocity = field(default_factory=Velocity)
    f: Velocity = field(default_factory=Velocity)
    g: Velocity = field(default_factory=Velocity)
    h: Velocity = field(default_factory=Velocity)
    waited_s: float = 0.0
    """Since they last moved up."""


@dataclass(slots=True)
class Pose:
    """While the robot is not located, this drifts by its own motion alone, so near things keep their bearings."""

    x: float = 0.0
    y: float = 0.0
    cos: float = 1.0
    sin: float = 0.0
    located: bool = False
    doubt_s: float = 0.0
    """How long the sightings have disagreed with it."""
    unaided_s: float = LONG_AGO
    """Since a goal was last seen."""
    shift_x: float = 0.0
    """How far this tick's sightings have moved it, like `shift_y` and `shift_h`."""
    shift_y: float = 0.0
    shift_h: float = 0.0
    # The covariance of x, y and the heading h.
    xx: float = 0.0
    xy: float = 0.0
    xh: float = 0.0
    yy: float = 0.0
    yh: float = 0.0
    hh: float = 0.0


@dataclass(slots=True)
class Ball:
    x: float = 0.0
    y: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    age: float = LONG_AGO
    """Since either robot saw it."""
    own_age: float = LONG_AGO
    unexplained_s: float = LONG_AGO
    """Since it was last seen, or last had a robot to hide behind."""
    # The covariance of place p and velocity v, which both axes share.
    pp: float = 0.0
    pv: float = 0.0
    vv: float = 0.0


@dataclass(slots=True)
class Track:
    x: float = 0.0
    y: float = 0.0
    age: float = LONG_AGO


@dataclass(slots=True)
class Belief:
    dt: float = 0.0
    playing_s: float = 0.0
    blind_s: float = LONG_AGO
    """Since anything was last seen. The ball counts even if infrared sensors found it."""
    line: int = NO_LINE
    """The bearing of the far side of the line under the robot."""
    held: bool = False
    sent: Velocity = field(default_factory=Velocity)
    """The last command."""
    commands: Commands = field(default_factory=Commands)
    on_its_way: Velocity = field(default_factory=Velocity)
    """The mean of the commands that have not reached the wheels yet."""
    arrived: Velocity = field(default_factory=Velocity)
    """The command that the wheels are following, which is older by the robot's delay."""
    velocity: Velocity = field(default_factory=Velocity)
    turn_change: float = 0.0
    """In the last tick."""
    extra_delay: float = 0.0
    """How much later the robot turns out to respond than its setup says."""
    extra_speed: float = 0.0
    """The share by which it turns out to be faster, as on a full battery."""
    pose: Pose = field(default_factory=Pose)
    ball: Ball = field(default_factory=Ball)
    opening_y: float = 0.0
    """Where the middle of the goal's widest open part is on the goal line."""
    opening_width: float = 0.0
    """In radians. Zero while the goal is hidden."""
    mate: Track = field(default_factory=Track)
    """Its age counts from its last message with a place, or from when its band was last seen."""
    mate_sighted_s: float = LONG_AGO
    mate_held: bool = False
    mate_stopped: bool = False
    """Whether its last message said that it is not playing."""
    first: Track = field(default_factory=Track)
    """The other robots, like `second` and `third`, in no order."""
    second: Track = field(default_factory=Track)
    third: Track = field(default_factory=Track)
