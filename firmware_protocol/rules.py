"""What a board does with the bytes that reach it. arduino/Omnipass/src/omnipass.c does the same in C."""

from firmware_protocol.framing import Deframer
from firmware_protocol.messages import STOP, Command, Fault, Status
from firmware_protocol.packets import (
    CLOCK_MASK,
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

TIMEOUT_US = 100_000
"""A command is obeyed for this long after it arrives."""
MAX_AGE_US = 140_000
"""A command also expires this long after the status whose clock it carries."""
RECHARGE_US = 300_000
STATUS_PERIOD_US = 10_000


class BoardRules:
    """A board that was switched on at `now`. Every time is in microseconds and never goes back."""

    def __init__(self, now: int) -> None:
        self.command = STOP
        """The command in force. Its `kick` is always zero: `update` returns the kicks."""
        self._deframer = Deframer()
        self._session = NO_SESSION
        self._obeyed = 0
        self._status_sequence = 0
        self._expires_at = now
        self._requested_kick = 0
        self._kicker_fault = False
        # Starting uncharged keeps the rate limit even on a board that resets over and over.
        self._charged_at = now + RECHARGE_US

    def receive(self, data: bytes, now: int) -> list[Command]:
        """Take bytes from the host, and return the commands among them that were accepted."""
        accepted = []
        for payload in self._deframer.feed(data):
            match decode(payload):
                case Hello(session):
                    self._open(session)
                case OtherVersion():
                    self._open(NO_SESSION)
                case CommandPacket() as packet if self._accept(packet, now):
                    accepted.append(packet.command)
        return accepted

    def update(self, now: int, ball_held: bool) -> int:
        """Apply the timeout and the kicker's rules. Return the power of a kick that starts now, or zero."""
        if now >= self._expires_at:
            self._stop()
        power = self._requested_kick or (self.command.auto_kick if ball_held else 0)
        self._requested_kick = 0
        if not power or self._kicker_fault or now < self._charged_at:
            return 0
        self._charged_at = now + RECHARGE_US
        return power

    def report(self, status: Status, now: int) -> bytes:
        self._kicker_fault = bool(status.faults & Fault.KICKER)
        self._status_sequence = (self._status_sequence + 1) & COUNTER_MASK
        return encode(StatusPacket(self._session, self._status_sequence, now & CLOCK_MASK, self._obeyed, status))

    def _stop(self) -> None:
        self.command, self._requested_kick = STOP, 0

    def _open(self, session: int) -> None:
        self._stop()
        if session != self._session:
            self._session, self._obeyed = session, 0

    def _accept(self, packet: CommandPacket, now: int) -> bool:
        age = (now - packet.clock) & CLOCK_MASK
        if self._session == NO_SESSION or packet.session != self._session:
            return False
        if not is_after(packet.sequence, self._obeyed) or age >= MAX_AGE_US:
            return False
        self._obeyed = packet.sequence
        self._expires_at = now + min(TIMEOUT_US, MAX_AGE_US - age)
        self._requested_kick = packet.command.kick or self._requested_kick
        self.command = packet.command._replace(kick=0)
        return True
