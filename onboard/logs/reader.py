"""Reading a log from its start, so that one cut off by a pulled battery gives all that reached the card."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import zstandard
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Attachment, Chunk, Message, Metadata
from mcap.stream_reader import get_chunk_data_stream
from mcap.writer import MCAP0_MAGIC

from onboard.brain.policy import decode_policy
from onboard.brain.settings import ROLES
from onboard.logs import records
from onboard.logs.mcap_file import FRAME_CHANNEL, TICK_CHANNEL, Header
from onboard.logs.records import FrameRecord, TickRecord
from onboard.logs.version import FIRST_RELEASE
from onboard.match.deadline import PATIENT_SECONDS
from onboard.match.pilot import Pilot
from onboard.match.settings import Limits
from onboard.players import Drive, Setup, View
from onboard.players.scripts import SCRIPTS
from onboard.players.teams import Team, open_team
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.support.settings import convert

MAX_LOG_BYTES = 1_000_000_000
MAX_RECORD_BYTES = 32_000_000
MAX_RECORDS = 100_000
"""The longest file that a robot writes has under a third as many."""
MAX_MESSAGES = 500_000
"""The longest file that a robot writes has under half as many."""
MAX_EXPANSION = 200
"""How many times its stored size a chunk may be. A robot that stands blind reaches about 40."""

_RECORD_HEAD = struct.Struct("<BQ")
_DAMAGE = (
    McapError,
    ValueError,
    struct.error,
    OverflowError,
    RecursionError,
    zstandard.ZstdError,
    msgspec.MsgspecError,
)
_GIVE_A_LOG = "Give a file from the logs folder of `onboard run`."
_decode_tick = msgspec.json.Decoder(TickRecord).decode
_decode_frame = msgspec.json.Decoder(FrameRecord).decode


class Entry(NamedTuple):
    time_ns: int
    tick: TickRecord
    jpeg: bytes | None


class _Still:
    def __init__(self, setup: Setup) -> None:
        pass

    def step(self, view: View) -> Drive:
        return Drive()


class LogReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.finished = False
        """Whether the file was closed properly. Known, like `damaged_chunks`, once `entries` has run out."""
        self.damaged_chunks = 0
        try:
            self.header = self._read_header()
        except (*_DAMAGE, KeyError):
            raise InputError(path, "is not an omnipass log, or its start is damaged", _GIVE_A_LOG) from None
        self.policy = decode_policy(self.header.policy, f"{path}, its policy") if self.header.policy else None
        """None if a script or a strategy played."""

    def team(self) -> Team | None:
        """None for a team's own strategy. A name in a log is never opened as a file."""
        if self.policy:
            return Team("the policy", self.policy)
        return open_team(self.header.script) if self.header.script in SCRIPTS else None

    def pilot(self, team: Team | None = None) -> Pilot:
        """The robot's code as it was set up, or with another `team`. With no team, it only follows the belief."""
        team = team or self.team() or Team(self.header.strategy or self.header.script, _Still, built_in=True)
        return Pilot(team, self.header.role, self.profile(), step_seconds=PATIENT_SECONDS)

    def profile(self) -> Profile:
        source = f"{self.path}, its profile"
        try:
            return convert(msgspec.json.decode(self.header.profile, type=dict[str, Any]), Profile, source)
        except _DAMAGE:
            raise InputError(source, "is damaged", "Give another log.") from None

    def entries(self) -> Iterator[Entry]:
        self.damaged_chunks = 0
        jpeg, count = None, 0
        for opcode, body in self._records():
            if opcode != Opcode.CHUNK:
                continue
            try:
                for message in _messages(Chunk.read(body)):
                    if (count := count + 1) > MAX_MESSAGES:
                        raise InputError(self.path, f"has over {MAX_MESSAGES:,} messages", _GIVE_A_LOG)
                    if message and message.channel_id == FRAME_CHANNEL:
                        jpeg = _decode_frame(message.data).data
                    elif message and message.channel_id == TICK_CHANNEL:
                        yield Entry(message.log_time, _decode_tick(message.data), jpeg)
                        jpeg = None
            except _DAMAGE:
                self.damaged_chunks += 1

    def _read_header(self) -> Header:
        fields: dict[str, str] = {}
        attachments = {}
        for _, (opcode, body) in zip(range(8), self._records(), strict=False):
            if opcode == Opcode.METADATA and (metadata := Metadata.read(body)).name == records.METADATA:
                fields = metadata.metadata
            elif opcode == Opcode.ATTACHMENT:
                attachment = Attachment.read(body)
                attachments[attachment.name] = attachment.data
        if (version := int(fields["format"])) > records.FORMAT:
            cause = f"has format {version}, and this release reads up to {records.FORMAT}"
            raise InputError(self.path, cause, "Update omnipass.")
        if fields["role"] not in ROLES:
            raise KeyError("role")
        limits = msgspec.json.decode(fields["limits"], type=Limits)
        script, strategy, release = (
            printable(fields.get(name, ""))[:100] for name in ("script", "strategy", "version")
        )
        policy = b"" if script or strategy else attachments[records.POLICY_ATTACHMENT]
        profile = attachments[records.PROFILE_ATTACHMENT]
        return Header(fields["role"], limits, policy, profile, release or FIRST_RELEASE, script, strategy)

    def _records(self) -> Iterator[tuple[int, ReadDataStream]]:
        """mcap's own reader ends at the first damaged chunk, and crawls through the zeros that a power cut leaves."""
        try:
            if self.path.stat().st_size > MAX_LOG_BYTES:
                raise InputError(self.path, f"is over the limit of {MAX_LOG_BYTES / 1e6:g} MB", _GIVE_A_LOG)
            with self.path.open("rb") as file:
                if file.read(len(MCAP0_MAGIC)) != MCAP0_MAGIC:
                    raise InputError(self.path, "is not an MCAP file", _GIVE_A_LOG)
                for _ in range(MAX_RECORDS):
                    if len(head := file.read(_RECORD_HEAD.size)) < _RECORD_HEAD.size:
                        return
                    opcode, length = _RECORD_HEAD.unpack(head)
                    if not opcode or not 0 < length <= MAX_RECORD_BYTES or len(body := file.read(length)) < length:
                        return
                    if opcode == Opcode.FOOTER:
                        self.finished = True
                    yield opcode, ReadDataStream(io.BytesIO(body))
                raise InputError(self.path, f"has over {MAX_RECORDS:,} records", _GIVE_A_LOG)
        except OSError as error:
            raise InputError(self.path, f"cannot be read ({error.strerror})", "Check the path.") from None


def printable(text: str) -> str:
    """A log's words must not steer the terminal that shows them."""
    return "".join(filter(str.isprintable, text))


def _messages(chunk: Chunk) -> Iterator[Message | None]:
    """One at a time, with None for any other record: mcap would build a list of however many there are."""
    size = max(chunk.uncompressed_size, zstandard.frame_content_size(chunk.data))
    if chunk.compression != "zstd" or size > min(MAX_RECORD_BYTES, MAX_EXPANSION * len(chunk.data)):
        raise ValueError("omnipass writes no such chunk")
    stream, end = get_chunk_data_stream(chunk, validate_crc=True)
    while stream.count < end:
        opcode, length = _RECORD_HEAD.unpack(stream.read(_RECORD_HEAD.size))
        body = ReadDataStream(io.BytesIO(stream.read(length)))
        yield Message.read(body, length) if opcode == Opcode.MESSAGE else None
