"""The policy file: all that a robot needs to play, and where it came from."""

import hashlib
import lzma
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgpack
import msgspec

from onboard.brain.settings import ROLES, Brain, Role
from onboard.brain.state import CHOICES
from onboard.support.errors import InputError
from onboard.support.files import read_bytes, write_bytes
from onboard.support.settings import Settings, convert

FORMAT = "omnipass-policy"
VERSION = 1
MAX_POLICY_BYTES = 8_000_000

_SIGNATURE = msgpack.packb("format") + msgpack.packb(FORMAT)
_FILTERS = [{"id": lzma.FILTER_LZMA2, "dict_size": 1 << 21, "lc": 4, "pb": 1}]
_SMALL_MAPS = range(0x81, 0x90)
_COPY_AGAIN = "Copy it again, or make a new one with `trainer fit`."


@dataclass(frozen=True)
class Policy:
    brain: Brain
    tables: dict[str, bytes]
    """For each role, the index of an action at every `table_row`."""
    scenario: dict[str, Any] = field(default_factory=dict)
    method: str = ""
    seed: int = 0
    score: dict[str, float] = field(default_factory=dict)


class _Body(Settings, frozen=True):
    brain: Brain
    tables: dict[Role, bytes]
    scenario: dict[str, Any]
    method: str
    seed: int
    score: dict[str, float]


def load_policy(path: Path | str) -> Policy:
    return decode_policy(read_bytes(Path(path), MAX_POLICY_BYTES), path)


def save_policy(path: Path | str, policy: Policy) -> None:
    write_bytes(Path(path), encode_policy(policy))


def encode_policy(policy: Policy) -> bytes:
    tables = {role: lzma.compress(policy.tables[role], filters=_FILTERS) for role in ROLES}
    fields = _Body(policy.brain, tables, policy.scenario, policy.method, policy.seed, policy.score)
    body = msgpack.packb(msgspec.to_builtins(fields, builtin_types=[bytes]))
    envelope = {"format": FORMAT, "version": VERSION, "sha256": hashlib.sha256(body).digest(), "body": body}
    return bytes(msgpack.packb(envelope))


def decode_policy(data: bytes, source: object) -> Policy:
    body = convert(_unpack(_open_envelope(data, source), source), _Body, source)
    tables: dict[str, bytes] = {role: _inflate(body, role, source) for role in ROLES}
    return Policy(body.brain, tables, body.scenario, body.method, body.seed, body.score)


def _open_envelope(data: bytes, source: object) -> bytes:
    if not data:
        raise InputError(source, "is empty", _COPY_AGAIN)
    if data[0] not in _SMALL_MAPS or not _SIGNATURE.startswith(data[1 : 1 + len(_SIGNATURE)]):
        raise InputError(source, "is not an omnipass policy", "Give the file that `trainer fit` wrote.")
    envelope = _unpack(data, source)
    version, body = envelope.get("version"), envelope.get("body")
    if isinstance(version, int) and version > VERSION:
        cause = f"has format version {version}, newer than the {VERSION} that this omnipass reads"
        raise InputError(source, cause, "Upgrade omnipass.")
    if version != VERSION or not isinstance(body, bytes) or hashlib.sha256(body).digest() != envelope.get("sha256"):
        raise InputError(source, "has been altered or damaged: its checksum does not match", _COPY_AGAIN)
    return body


def _unpack(data: bytes, source: object) -> dict[str, Any]:
    unpacker = msgpack.Unpacker(max_buffer_size=MAX_POLICY_BYTES, max_array_len=1000, max_map_len=1000)
    try:
        unpacker.feed(data)
        fields = unpacker.unpack()
    except msgpack.OutOfData:
        raise InputError(source, "is truncated", _COPY_AGAIN) from None
    except (ValueError, msgpack.UnpackException):
        fields = None
    if not isinstance(fields, dict) or unpacker.tell() != len(data):
        raise InputError(source, "has been altered or damaged: it is not well-formed msgpack", _COPY_AGAIN)
    return fields


def _inflate(body: _Body, role: Role, source: object) -> bytes:
    rows = body.brain.state.size * CHOICES
    try:
        table = lzma.LZMADecompressor(memlimit=100_000_000).decompress(body.tables.get(role, b""), rows + 1)
    except lzma.LZMAError:
        table = b""
    if len(table) != rows or table.translate(None, delete=bytes(range(len(body.brain.actions)))):
        raise InputError(source, f"lacks a valid action for every state of the {role}", _COPY_AGAIN)
    return table
