"""The payloads of frames, as docs/reference/protocol.md lays them out."""

import struct
from typing import NamedTuple

from firmware_protocol.framing import frame
from firmware_protocol.messages import FULL_POWER, Command, Status

VERSION = 1
NO_SESSION = 0
COUNTER_MASK = 0xFFFF
CLOCK_MASK = 0xFFFF_FFFF

_HELLO, _COMMAND, _STATUS = 1, 2, 3
_HELLO_LAYOUT = struct.Struct("<BBH")
_COMMAND_LAYOUT = struct.Struct("<BBHHIhhhBBB")
_STATUS_LAYOUT = struct.Struct("<BBHHIHBhBHB")
_SENSES_LAYOUT = struct.Struct("<hhhhH")
"""Follows a status, but only one that has any of these senses to report."""
_NONE = -0x8000
_NO_SENSES = _SENSES_LAYOUT.pack(_NONE, _NONE, _NONE, _NONE, 0)


class Hello(NamedTuple):
    """Stops the board and opens a session. With `NO_SESSION` it only stops it."""

    session: int


class CommandPacket(NamedTuple):
    session: int
    sequence: int
    clock: int
    """Copied from the newest status, so that the board can tell the command's age."""
    command: Command


class StatusPacket(NamedTuple):
    session: int
    sequence: int
    clock: int
    """The board's microseconds."""
    obeyed: int
    """The sequence number of the last command that the board accepted."""
    status: Status


class OtherVersion(NamedTuple):
    """An intact frame of which only the first byte can be understood."""

    version: int


def is_after(sequence: int, previous: int) -> bool:
    return 0 < (sequence - previous) & COUNTER_MASK <= COUNTER_MASK // 2


def encode(packet: Hello | CommandPacket | StatusPacket) -> bytes:
    """Return the packet's frame. A value that does not fit raises ValueError: a guess could move the robot."""
    try:
        return frame(_pack(packet))
    except struct.error as error:
        raise ValueError(f"{packet[-1]} needs whole numbers that fit the protocol's fields: {error}") from None


def _pack(packet: Hello | CommandPacket | StatusPacket) -> bytes:
    if isinstance(packet, Hello):
        return _HELLO_LAYOUT.pack(VERSION, _HELLO, packet.session)
    if isinstance(packet, CommandPacket):
        forward, left, turn, dribbler, auto_kick, kick = packet.command
        if max(auto_kick, kick) > FULL_POWER:
            raise ValueError(f"{packet.command} has a kick power over {FULL_POWER} percent")
        fields = forward, left, turn, bool(dribbler), auto_kick, kick
        return _COMMAND_LAYOUT.pack(VERSION, _COMMAND, *packet[:-1], *fields)
    held, line, buttons, battery, faults, turn_rate, velocity, ir_bearing, ir_strength = packet.status
    status = _STATUS_LAYOUT.pack(VERSION, _STATUS, *packet[:-1], bool(held), _to_wire(line), buttons, battery, faults)
    readings = map(_to_wire, (turn_rate, *(velocity or (None, None)), ir_bearing))
    senses = _SENSES_LAYOUT.pack(*readings, 0 if ir_bearing is None else ir_strength)
    return status if senses == _NO_SENSES else status + senses


def _to_wire(reading: int | None) -> int:
    """A sensor at the end of its range must not read as no sensor."""
    return _NONE if reading is None else reading + (reading == _NONE)


def _from_wire(number: int) -> int | None:
    return None if number == _NONE else number


def _unpack_status(payload: bytes) -> StatusPacket:
    _, _, session, sequence, clock, obeyed, held, line, buttons, battery, faults = _STATUS_LAYOUT.unpack_from(payload)
    turn_rate, forward, left, bearing, strength = _SENSES_LAYOUT.unpack(payload[_STATUS_LAYOUT.size :] or _NO_SENSES)
    velocity = None if _NONE in (forward, left) else (forward, left)
    senses = _from_wire(turn_rate), velocity, _from_wire(bearing), strength
    status = Status(bool(held), _from_wire(line), buttons, battery, faults, *senses)
    return StatusPacket(session, sequence, clock, obeyed, status)


def decode(payload: bytes) -> Hello | CommandPacket | StatusPacket | OtherVersion | None:
    """Return what an intact, non-empty payload says, or None if it is no message of this version."""
    if payload[0] != VERSION:
        return OtherVersion(payload[0])
    if len(payload) == _HELLO_LAYOUT.size and payload[1] == _HELLO:
        return Hello(_HELLO_LAYOUT.unpack(payload)[2])
    if len(payload) == _COMMAND_LAYOUT.size and payload[1] == _COMMAND:
        _, _, session, sequence, clock, forward, left, turn, dribbler, auto_kick, kick = _COMMAND_LAYOUT.unpack(payload)
        if dribbler > 1 or max(auto_kick, kick) > FULL_POWER:
            return None
        return CommandPacket(session, sequence, clock, Command(forward, left, turn, bool(dribbler), auto_kick, kick))
    if len(payload) - _STATUS_LAYOUT.size in (0, _SENSES_LAYOUT.size) and payload[1] == _STATUS:
        return _unpack_status(payload)
    return None
