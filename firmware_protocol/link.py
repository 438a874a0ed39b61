"""The host's end of the serial link."""

import random
from collections.abc import Iterable
from typing import Protocol, Self, runtime_checkable

from firmware_protocol.discovery import BOOT_TIME
from firmware_protocol.framing import MAX_ENCODED, Deframer
from firmware_protocol.messages import Command, Status
from firmware_protocol.packets import (
    COUNTER_MASK,
    NO_SESSION,
    CommandPacket,
    Hello,
    OtherVersion,
    StatusPacket,
    decode,
    encode,
    is_after,
)
from firmware_protocol.port import BAUD, Port
from firmware_protocol.trouble import Trouble

__all__ = ["Board", "SerialLink", "Trouble"]

ANSWER_TIMEOUT = 0.09
"""Seconds without an answer before the link fails: just under three ticks at 30 a second."""
GARBAGE_TIMEOUT = 0.06
"""Just under two ticks, so that 100 ms of garbage is noticed whenever in a tick it begins."""
_NEWEST_BYTES = 1024
"""After a pause, older bytes than these are not worth decoding."""


@runtime_checkable
class Board(Protocol):
    """What drives the motors. `now` is in seconds on any steady clock. Neither `poll` nor `send` may wait."""

    def poll(self, now: float) -> Status | Trouble:
        """Return the newest status, or why the board cannot be used."""

    def send(self, command: Command, now: float) -> None:
        """Obey `command` until the next one, for at most 100 ms."""

    def close(self) -> None:
        """Stop the motors and let go of the hardware."""


class SerialLink:
    """A `Board` on a serial port. While there is trouble it stops the board, drops commands and tries to reconnect."""

    def __init__(self, port: str, baud: int = BAUD, avoid: Iterable[str] = ()) -> None:
        """`port` is a name, or `auto` to find the board among the USB ports that are not in `avoid`."""
        self._port = Port(port, baud, avoid)
        self._deframer = Deframer()
        self._session = random.SystemRandom().randint(1, COUNTER_MASK)
        self._sequence = 0
        self._state: StatusPacket | Trouble = Trouble.CONNECTING
        self._unreported: Trouble | None = None
        self._heard_at: float | None = None
        self._unanswered_since: float | None = None
        self._noise = 0
        self._start_handshake(self._port.trouble or Trouble.CONNECTING)

    def poll(self, now: float) -> Status | Trouble:
        self._listen(now)
        unreported, self._unreported = self._unreported, None
        return unreported or (self._state if isinstance(self._state, Trouble) else self._state.status)

    def send(self, command: Command, now: float) -> None:
        self._listen(now)
        if isinstance(self._state, Trouble):
            return
        self._sequence = (self._sequence + 1) & COUNTER_MASK
        self._port.write(encode(CommandPacket(self._session, self._sequence, self._state.clock, command)))
        if self._unanswered_since is None:
            self._unanswered_since = now

    def close(self) -> None:
        self._port.write(encode(Hello(NO_SESSION)))
        self._port.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _listen(self, now: float) -> None:
        if self._port.trouble:
            self._fail(self._port.trouble)  # A write may have lost the port, and it may reopen at once.
            self._port.reopen(now)
            if not self._port.trouble:
                self._heard_at = None
                self._start_handshake(Trouble.CONNECTING)
        data = self._port.read()
        if self._port.trouble:
            self._fail(self._port.trouble)
            return
        if self._heard_at is None:
            self._heard_at = now
        self._noise += len(data)
        packets = [decode(payload) for payload in self._deframer.feed(data[-_NEWEST_BYTES:])]
        reports = [packet for packet in packets if isinstance(packet, StatusPacket | OtherVersion)]
        if reports:
            self._take(reports[-1], now)
        self._check_timeouts(now, self._heard_at)

    def _take(self, report: StatusPacket | OtherVersion, now: float) -> None:
        previous = self._state
        if isinstance(report, OtherVersion):
            self._fail(Trouble.WRONG_VERSION)
        elif report.session == self._session:
            if isinstance(previous, StatusPacket) and not is_after(report.sequence, previous.sequence):
                return
            if isinstance(previous, Trouble) or report.obeyed != previous.obeyed:
                self._unanswered_since = None
            self._state = report
        elif isinstance(previous, StatusPacket):
            self._fail(Trouble.RESET)
        else:
            # Repeat Hello only to a board that is sending, because incoming bytes can keep a bootloader waiting.
            self._port.write(encode(Hello(self._session)))
            if self._unanswered_since is None:
                self._unanswered_since = now
        self._heard_at, self._noise = now, 0

    def _check_timeouts(self, now: float, heard_at: float) -> None:
        garbled = self._noise > MAX_ENCODED
        timeout = BOOT_TIME if self._state is Trouble.CONNECTING else GARBAGE_TIMEOUT if garbled else ANSWER_TIMEOUT
        if now - heard_at > timeout:
            self._fail(Trouble.GARBLED if garbled else Trouble.SILENT)
            self._unanswered_since = None
        # Only a status that came late enough to carry the answer, and did not, shows that the board is deaf.
        elif self._unanswered_since is not None and heard_at - self._unanswered_since > timeout:
            self._fail(Trouble.DEAF)

    def _fail(self, trouble: Trouble) -> None:
        if isinstance(self._state, StatusPacket):
            self._unreported = trouble
            self._start_handshake(trouble)
        self._state = trouble

    def _start_handshake(self, meanwhile: Trouble) -> None:
        """Stop the board, and open a new session so that it refuses any command still on its way."""
        self._session = self._session % COUNTER_MASK + 1
        self._sequence, self._state, self._unanswered_since = 0, meanwhile, None
        self._port.write(encode(Hello(self._session)))
