"""Frames on a byte stream: a zero, COBS of the payload and its CRC-32, a zero."""

import zlib

from cobs import cobs

MAX_ENCODED = 48
"""The most bytes between two zeros, in this and every later version."""
_CRC_BYTES = 4


def _crc(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(_CRC_BYTES, "little")


def frame(payload: bytes) -> bytes:
    # The leading zero cuts off whatever noise came before, so that the noise does not cost this frame too.
    encoded: bytes = cobs.encode(payload + _crc(payload))
    return b"\0" + encoded + b"\0"


class Deframer:
    """Finds the intact payloads in a stream that arrives in pieces."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        *finished, unfinished = (self._unfinished + data).split(b"\0")
        self._unfinished = unfinished[: MAX_ENCODED + 1]
        return [payload for encoded in finished if encoded and (payload := _payload(encoded))]


def _payload(encoded: bytes) -> bytes | None:
    if len(encoded) > MAX_ENCODED:
        return None
    try:
        decoded: bytes = cobs.decode(encoded)
    except cobs.DecodeError:
        return None
    payload = decoded[:-_CRC_BYTES]
    return payload if decoded[-_CRC_BYTES:] == _crc(payload) else None
