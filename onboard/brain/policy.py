"""The policy file: all that a robot needs to play, and where it came from."""

import hashlib
import lzma
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgpack
import msgspec
import numpy as np

from onboard.brain.drill.state import CHOICES
from onboard.brain.match.models import Floats, layer_shapes
from onboard.brain.match.settings import MatchBrain
from onboard.brain.settings import ROLES, Brain, Role
from onboard.support.errors import InputError
from onboard.support.files import read_bytes, write_bytes
from onboard.support.settings import Settings, convert

FORMAT = "omnipass-policy"
VERSION = 2
MAX_POLICY_BYTES = 8_000_000
TABLE_STEP = 1 / 16
"""A match table's preferences are whole numbers of this size, from -127 to 127. Their sums are exact on any machine."""

_SIGNATURE = msgpack.packb("format") + msgpack.packb(FORMAT)
_FILTERS = [{"id": lzma.FILTER_LZMA2, "dict_size": 1 << 21, "lc": 4, "pb": 1}]
_SMALL_MAPS = range(0x81, 0x90)
_COPY_AGAIN = "Copy it again, or make a new one with `trainer fit`."


@dataclass(frozen=True)
class Policy:
    """A drill's policy."""

    brain: Brain
    tables: dict[str, bytes]
    """For each role, the index of an action at every `table_row`."""
    scenario: dict[str, Any] = field(default_factory=dict)
    method: str = ""
    seed: int = 0
    score: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class MatchPolicy:
    brain: MatchBrain
    weights: Floats
    """The arrays of `layer_shapes`, end to end. Both robots use the same."""
    scenario: dict[str, Any] = field(default_factory=dict)
    method: str = ""
    seed: int = 0
    score: dict[str, float] = field(default_factory=dict)


AnyPolicy = Policy | MatchPolicy


class _Origin(Settings, frozen=True):
    scenario: dict[str, Any]
    method: str
    seed: int
    score: dict[str, float]


class _Body(_Origin, frozen=True):
    brain: Brain
    tables: dict[Role, bytes]


class _MatchBody(_Origin, frozen=True):
    match: MatchBrain
    weights: bytes


def load_policy(path: Path | str) -> AnyPolicy:
    return decode_policy(read_bytes(Path(path), MAX_POLICY_BYTES), path)


def save_policy(path: Path | str, policy: AnyPolicy) -> None:
    write_bytes(Path(path), encode_policy(policy))


def encode_policy(policy: AnyPolicy) -> bytes:
    origin = policy.scenario, policy.method, policy.seed, policy.score
    fields: _Origin
    if isinstance(policy, Policy):
        tables = {role: lzma.compress(policy.tables[role], filters=_FILTERS) for role in ROLES}
        fields = _Body(*origin, policy.brain, tables)
    else:
        kind, step = _stored_as(policy.brain)
        weights = np.rint(policy.weights / step).clip(-127, 127) if policy.brain.tables else policy.weights
        fields = _MatchBody(*origin, policy.brain, lzma.compress(weights.astype(kind).tobytes()))
    body = msgpack.packb(msgspec.to_builtins(fields, builtin_types=[bytes]))
    envelope = {"format": FORMAT, "version": VERSION, "sha256": hashlib.sha256(body).digest(), "body": body}
    return bytes(msgpack.packb(envelope))


def decode_policy(data: bytes, source: object) -> AnyPolicy:
    fields = _unpack(_open_envelope(data, source), source)
    if "match" in fields:
        match = convert(fields, _MatchBody, source)
        return MatchPolicy(match.match, _weights(match, source), match.scenario, match.method, match.seed, match.score)
    body = convert(fields, _Body, source)
    tables: dict[str, bytes] = {role: _table(body, role, source) for role in ROLES}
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
    known = version in range(1, VERSION + 1)
    if not known or not isinstance(body, bytes) or hashlib.sha256(body).digest() != envelope.get("sha256"):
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


def _inflate(data: bytes, size: int) -> bytes:
    """Return exactly `size` bytes, or none."""
    try:
        inflated = lzma.LZMADecompressor(memlimit=100_000_000).decompress(data, size + 1)
    except lzma.LZMAError:
        return b""
    return inflated if len(inflated) == size else b""


def _table(body: _Body, role: Role, source: object) -> bytes:
    table = _inflate(body.tables.get(role, b""), body.brain.state.size * CHOICES)
    if not table or table.translate(None, delete=bytes(range(len(body.brain.actions)))):
        raise InputError(source, f"lacks a valid action for every state of the {role}", _COPY_AGAIN)
    return table


def _stored_as(brain: MatchBrain) -> tuple[np.dtype[Any], float]:
    return (np.dtype("i1"), TABLE_STEP) if brain.tables else (np.dtype("<f4"), 1.0)


def _weights(body: _MatchBody, source: object) -> Floats:
    (kind, step), count = _stored_as(body.match), sum(rows * columns for rows, columns in layer_shapes(body.match))
    weights = np.frombuffer(_inflate(body.weights, count * kind.itemsize), kind).astype(np.float32) * np.float32(step)
    if not weights.size or not np.isfinite(weights).all():
        raise InputError(source, "lacks a valid number for every weight", _COPY_AGAIN)
    return weights
