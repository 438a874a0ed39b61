"""A tick as the log stores it. These fields are the log's format: add to them, but never change one."""

import math
from typing import Annotated, Any

import msgspec
from msgspec import Meta, inspect

from firmware_protocol.messages import Command, Status
from onboard.brain.signals import NO_READING, Report
from onboard.match.settings import GoalColour
from onboard.match.ticks import Situation, Tick
from onboard.vision.sightings import Scene, Sighting

FORMAT = 2
METADATA = "omnipass"
POLICY_ATTACHMENT = "policy.msgpack"
PROFILE_ATTACHMENT = "profile.json"
TICK_TOPIC = "/tick"
FRAME_TOPIC = "/camera"

Real = Annotated[float, Meta(ge=-1e6, le=1e6)]
Whole = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]


class _Record(msgspec.Struct, omit_defaults=True, gc=False):
    """What is absent is left out, not null, because Foxglove's schemas have no null."""


class SightingRecord(_Record):
    x: Real
    y: Real
    bearing: Real
    width: Real
    open_bearing: Real
    open_width: Real
    beyond_curve: bool
    range: Real | None = None

    @classmethod
    def of(cls, seen: Sighting | None) -> "SightingRecord | None":
        if seen is None:
            return None
        beyond = seen.range == math.inf
        angles = seen.bearing, seen.width, seen.open_bearing, seen.open_width
        return cls(*seen.pixel, *angles, beyond, None if beyond else seen.range)

    def sighting(self) -> Sighting:
        distance = math.inf if self.beyond_curve else self.range
        return Sighting((self.x, self.y), self.bearing, distance, self.width, self.open_bearing, self.open_width)


class StatusRecord(_Record):
    ball_held: bool
    buttons: Whole
    battery: Whole
    faults: Whole
    line: Whole | None = None
    turn_rate: Whole | None = None
    velocity: Annotated[tuple[Whole, ...], Meta(min_length=2, max_length=2)] | None = None
    ir_bearing: Whole | None = None
    ir_strength: Whole = 0

    @classmethod
    def of(cls, status: Status) -> "StatusRecord":
        """A team's own driver may report floats."""
        line, turn_rate, ir_bearing = (
            None if angle is None else round(angle) for angle in (status.line, status.turn_rate, status.ir_bearing)
        )
        velocity = tuple(map(round, status.velocity)) if status.velocity else None
        basics = bool(status.ball_held), int(status.buttons), round(status.battery), int(status.faults)
        return cls(*basics, line, turn_rate, velocity, ir_bearing, round(status.ir_strength))


class RadioRecord(_Record):
    playing: bool
    located: bool
    x: Whole
    y: Whole
    held: bool
    ball_x: Whole
    ball_y: Whole
    ball_vx: Whole
    ball_vy: Whole
    ball_age_ms: Whole | None = None

    @classmethod
    def of(cls, report: Report) -> "RadioRecord | None":
        if not report.heard:
            return None
        told = {name: getattr(report, name) for name in cls.__struct_fields__}
        return cls(**{name: value for name, value in told.items() if value != NO_READING})

    def report(self) -> Report:
        told = msgspec.structs.asdict(self)
        return Report(True, **{name: value for name, value in told.items() if value is not None})


class CommandRecord(_Record):
    forward: Whole
    left: Whole
    turn: Whole
    dribbler: bool
    auto_kick: Whole
    kick: Whole

    def command(self) -> Command:
        return Command(*msgspec.structs.astuple(self))


class TimingRecord(_Record):
    vision: float
    listen: float
    control: float
    send: float
    frame_to_command: float
    sensor_to_command: float


class TickRecord(_Record):
    number: int
    stop: Annotated[str, Meta(pattern="^[a-z_]{0,40}$")]
    """Empty while playing."""
    attack: GoalColour
    elapsed_ms: Whole
    status: StatusRecord
    command: CommandRecord
    ball: SightingRecord | None = None
    yellow: SightingRecord | None = None
    blue: SightingRecord | None = None
    marker: SightingRecord | None = None
    state: int | None = None
    action: Annotated[int, Meta(ge=0)] | None = None
    timing_ms: TimingRecord | None = None
    detail: str = ""
    robots: Annotated[tuple[SightingRecord, ...], Meta(max_length=100)] = ()
    in_doubt: bool = False
    radio: RadioRecord | None = None

    @classmethod
    def of(cls, tick: Tick) -> "TickRecord":
        stop, attack, scene, status, elapsed_ms, in_doubt, radio = tick.situation
        state, action = (
            (index if index >= 0 else None for index in tick.decision[:2]) if tick.decision else (None, None)
        )
        return cls(
            number=tick.number,
            stop=str(stop or ""),
            attack=attack,
            elapsed_ms=elapsed_ms,
            status=StatusRecord.of(status),
            command=CommandRecord(*tick.command),
            ball=SightingRecord.of(scene.ball),
            yellow=SightingRecord.of(scene.yellow),
            blue=SightingRecord.of(scene.blue),
            marker=SightingRecord.of(scene.marker),
            state=state,
            action=action,
            timing_ms=TimingRecord(*[round(ms, 3) for ms in tick.timing]) if tick.timing else None,
            detail=tick.detail[-2000:].encode(errors="replace").decode(),  # A path in it may not be UTF-8.
            robots=tuple(filter(None, map(SightingRecord.of, scene.robots))),
            in_doubt=in_doubt,
            radio=RadioRecord.of(radio),
        )

    def situation(self) -> Situation:
        targets = self.ball, self.yellow, self.blue, self.marker
        ball, yellow, blue, marker = (seen.sighting() if seen else None for seen in targets)
        scene = Scene(ball, yellow, blue, marker, tuple(robot.sighting() for robot in self.robots))
        status = Status(**msgspec.structs.asdict(self.status))
        radio = self.radio.report() if self.radio else Report()
        return Situation(self.stop or None, self.attack, scene, status, self.elapsed_ms, self.in_doubt, radio)


class Timestamp(_Record):
    sec: int
    nsec: int


class FrameRecord(_Record):
    """Foxglove's CompressedImage."""

    timestamp: Timestamp
    frame_id: str
    data: bytes
    format: str


encode = msgspec.json.Encoder(enc_hook=lambda numpy_number: numpy_number.item()).encode


def json_schema(record: type) -> bytes:
    """msgspec's own schemas use references and unions, which Foxglove does not read."""
    return encode(_schema(inspect.type_info(record)))


def _schema(kind: inspect.Type) -> dict[str, Any]:
    match kind:
        case inspect.StructType():
            return {"type": "object", "properties": {field.name: _schema(field.type) for field in kind.fields}}
        case inspect.UnionType():
            return _schema(kind.types[0])
        case inspect.VarTupleType():
            return {"type": "array", "items": _schema(kind.item_type)}
        case inspect.BytesType():
            return {"type": "string", "contentEncoding": "base64"}
    names: dict[type, str] = {inspect.BoolType: "boolean", inspect.IntType: "integer", inspect.FloatType: "number"}
    return {"type": names.get(type(kind), "string")}
