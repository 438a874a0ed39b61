"""The policy file: all that a robot needs to play, and where it came from."""

import hashlib
import lzma
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgpack
import msgspec
import numpy as np

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.match.models import Floats, layer_shapes
from onboard.brain.match.settings import MatchBrain
from onboard.brain.network.settings import NetworkBrain
from onboard.brain.settings import ROLES, Brain, Role
from onboard.brain.setup import is_possible, setup_of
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
_FLOATS = np.dtype("<f4")
_SMALL_MAPS = range(0x81, 0x90)
_COPY_AGAIN = "Copy it again, or make a new one with `trainer fit`."


@dataclass(frozen=True)
class Policy:
    """A drill's tables."""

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


@dataclass(frozen=True, eq=False)
class NetworkPolicy:
    """A drill's networks."""

    brain: NetworkBrain
    weights: Floats
    """A row for each role, with the arrays of `brain.shapes` end to end."""
    scenario: dict[str, Any] = field(default_factory=dict)
    method: str = ""
    seed: int = 0
    score: dict[str, float] = field(default_factory=dict)


DrillPolicy = Policy | NetworkPolicy
AnyPolicy = DrillPolicy | MatchPolicy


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


class _NetworkBody(_Origin, frozen=True):
    network: NetworkBrain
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
    elif isinstance(policy, NetworkPolicy):
        fields = _NetworkBody(*origin, policy.brain, lzma.compress(policy.weights.astype(_FLOATS).tobytes()))
    else:
        kind, step = _stored_as(policy.brain)
        weights = np.rint(policy.weights / step).clip(-127, 127) if policy.brain.tables else policy.weights
        fields = _MatchBody(*origin, policy.brain, lzma.compress(weights.astype(kind).tobytes()))
    body = msgpack.packb(msgspec.to_builtins(fields, builtin_types=[bytes]))
    envelope = {"format": FORMAT, "version": VERSION, "sha256": hashlib.sha256(body).digest(), "body": body}
    return bytes(msgpack.packb(envelope))


def decode_policy(data: bytes, source: object) -> AnyPolicy:
    policy = _policy_of(_unpack(_open_envelope(data, source), source), source)
    if not all(is_possible(setup_of(policy.scenario, number)) for number in range(len(ROLES))):
        raise InputError(source, "describes a robot, ball or field that cannot exist", _COPY_AGAIN)
    return policy


def _policy_of(fields: dict[str, Any], source: object) -> AnyPolicy:
    if "match" in fields:
        match = convert(fields, _MatchBody, source)
        weights = _weights(match.weights, layer_shapes(match.match), *_stored_as(match.match), source)
        return MatchPolicy(match.match, weights, match.scenario, match.method, match.seed, match.score)
    if "network" in fields:
        drill = convert(fields, _NetworkBody, source)
        weights = _weights(drill.weights, drill.network.shapes * len(ROLES), _FLOATS, 1.0, source)
        by_role = weights.reshape(len(ROLES), -1)
        return NetworkPolicy(drill.network, by_role, drill.scenario, drill.method, drill.seed, drill.score)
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
        raise InputError(source, "has been changed or damaged: its checksum does not match", _COPY_AGAIN)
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
        raise InputError(source, "has been changed or damaged, and cannot be read", _COPY_AGAIN)
    return fields


def _inflate(data: bytes, size: int) -> bytes:
    """Return exactly `size` bytes, or none."""
    try:
        inflated = lzma.LZMADecompressor(memlimit=100_000_000).decompress(data, size + 1)
    except lzma.LZMAError:
        return b""
    return inflated if len(inflated) == size else b""


def _table(body: _Body, role: Role, source: object) -> bytes:
    table = _inflate(body.tables.get(role, b""), body.brain.state.size * ROWS_A_STATE)
    if not table or table.translate(None, delete=bytes(range(len(body.brain.actions)))):
        raise InputError(source, f"has a missing or invalid action in the table of the {role}", _COPY_AGAIN)
    return table


def _stored_as(brain: MatchBrain) -> tuple[np.dtype[Any], float]:
    return (np.dtype("i1"), TABLE_STEP) if brain.tables else (_FLOATS, 1.0)


def _weights(data: bytes, shapes: list[tuple[int, int]], kind: np.dtype[Any], step: float, source: object) -> Floats:
    count = sum(rows * columns for rows, columns in shapes)
    weights = np.frombuffer(_inflate(data, count * kind.itemsize), kind).astype(np.float32) * np.float32(step)
    if not weights.size or not np.isfinite(weights).all():
        raise InputError(source, "has missing or invalid weights", _COPY_AGAIN)
    return weights
