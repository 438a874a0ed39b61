"""One MCAP file that stands alone: it carries its policy and profile."""

import os
from typing import BinaryIO, NamedTuple

import msgspec
from mcap.writer import Writer

from onboard.logs import records
from onboard.logs.records import FrameRecord, TickRecord, Timestamp
from onboard.match.settings import Limits

TICK_CHANNEL, FRAME_CHANNEL = 1, 2
"""mcap numbers channels as they are registered. A reader that knows them survives the loss of the first chunk."""


class Header(NamedTuple):
    role: str
    limits: Limits
    policy: bytes
    """Empty for a script or a strategy. A log never holds code."""
    profile: bytes
    version: str
    """Of the omnipass that recorded it."""
    script: str = ""
    strategy: str = ""
    """The name of a team's own file, only to remind them of it."""


class McapFile:
    def __init__(self, file: BinaryIO, header: Header) -> None:
        self._file = file
        self._writer = writer = Writer(file)
        writer.start(library="omnipass")
        limits = msgspec.json.encode(header.limits).decode()
        names = {name: getattr(header, name) for name in ("role", "version", "script", "strategy")}
        writer.add_metadata(records.METADATA, {"format": str(records.FORMAT), **names, "limits": limits})
        if header.policy:
            writer.add_attachment(0, 0, records.POLICY_ATTACHMENT, "application/vnd.msgpack", header.policy)
        writer.add_attachment(0, 0, records.PROFILE_ATTACHMENT, "application/json", header.profile)
        self._register(records.TICK_TOPIC, "omnipass.Tick", TickRecord)
        self._register(records.FRAME_TOPIC, "foxglove.CompressedImage", FrameRecord)
        self.size = file.tell()
        self.syncs = 0

    def add(self, time_ns: int, tick: TickRecord, jpeg: bytes | None) -> None:
        sequence = tick.number % 2**32
        if jpeg:
            frame = FrameRecord(Timestamp(*divmod(time_ns, 10**9)), "mirror", jpeg, "jpeg")
            self._writer.add_message(FRAME_CHANNEL, time_ns, records.encode(frame), time_ns, sequence)
        self._writer.add_message(TICK_CHANNEL, time_ns, records.encode(tick), time_ns, sequence)

    def sync(self) -> None:
        """Put all that was added on the card, where a pulled battery cannot take it."""
        self._writer.flush()  # type: ignore[no-untyped-call]
        os.fsync(self._file.fileno())
        self.size = self._file.tell()
        self.syncs += 1

    def finish(self) -> None:
        self._writer.finish()  # type: ignore[no-untyped-call]
        self.sync()

    def _register(self, topic: str, name: str, record: type) -> None:
        schema = self._writer.register_schema(name, "jsonschema", records.json_schema(record))
        self._writer.register_channel(topic, "json", schema)
