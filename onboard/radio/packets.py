"""A message, the stamps that show it to be new, and the signature over both."""

import hmac
import struct
from typing import NamedTuple

from onboard.radio.message import MESSAGE_BYTES, Message, pack, unpack

CLOCK_SPAN = 1 << 32
_STAMPS = struct.Struct("<4I")
_SIGNATURE_BYTES = 8
_VERSION = b"omnipass radio 1"
"""Signed but not sent, so that a packet of another version counts as foreign."""


class Stamp(NamedTuple):
    session: int
    """A random number for one run of one robot."""
    clock: int
    """Milliseconds on that robot's clock, which wrap at `CLOCK_SPAN`."""


class Packet(NamedTuple):
    sender: Stamp
    receiver: Stamp
    message: Message


def encode(packet: Packet, key: bytes) -> bytes:
    body = _STAMPS.pack(*packet.sender, *packet.receiver) + pack(packet.message)
    return body + _signature(body, key)


def decode(payload: bytes, key: bytes) -> Packet | None:
    """None unless it was signed with this key."""
    body, signature = payload[:-_SIGNATURE_BYTES], payload[-_SIGNATURE_BYTES:]
    if len(body) != _STAMPS.size + MESSAGE_BYTES or not hmac.compare_digest(signature, _signature(body, key)):
        return None
    stamps = _STAMPS.unpack_from(body)
    return Packet(Stamp(*stamps[:2]), Stamp(*stamps[2:]), unpack(body[_STAMPS.size :]))


def _signature(body: bytes, key: bytes) -> bytes:
    return hmac.digest(key, _VERSION + body, "sha256")[:_SIGNATURE_BYTES]
