"""One robot's end of the radio."""

from dataclasses import dataclass
from pathlib import Path

from firmware_protocol.framing import Deframer, frame
from onboard.radio.freshness import Freshness
from onboard.radio.key import load_key
from onboard.radio.message import UNDECIDED, Message
from onboard.radio.packets import Packet, decode, encode
from onboard.radio.serial_port import SerialTransport
from onboard.radio.settings import RadioSettings
from onboard.radio.transport import Problem, Transport
from onboard.radio.udp import UdpTransport

MESSAGES_A_SECOND = 15
_PERIOD = 1 / MESSAGES_A_SECOND
_LEAST_GAP = 0.049
"""Making up for a late tick must still leave a slow radio the time to send the frame before."""
_NEWEST_BYTES = 2048
"""The most that one tick decodes."""

SAME_NUMBER = Problem("both robots have the same number", "Give them different roles, as `role` in their profiles.")
OTHER_GOAL = Problem("the robots attack different goals", "Make both attack the same goal.")


@dataclass
class Counts:
    """What has arrived since the radio was opened."""

    bytes: int = 0
    accepted: int = 0
    foreign: int = 0
    reflected: int = 0
    old: int = 0


class Radio:
    """Call `poll` and `send` on every tick. Neither waits. `now` is in seconds on any steady clock."""

    def __init__(self, transport: Transport, key: bytes) -> None:
        self._transport, self._key = transport, key
        self._deframer, self._freshness = Deframer(), Freshness()
        self._due_at = self._sent_at = float("-inf")
        self._said: Message | None = None
        self._heard: Message | None = None
        self.counts = Counts()
        self.round_trip = 0.0
        """Seconds there and back, as the newest message measured it."""

    @property
    def heard_at(self) -> float:
        """When the newest message arrived."""
        return self._freshness.heard_at

    @property
    def problem(self) -> Problem | None:
        """Why the port is not open, or why what the teammate says cannot be used."""
        return self._transport.problem or self._conflict()

    def send(self, message: Message, now: float) -> None:
        """Send `message` if the next one is due."""
        self._said = message
        if now >= max(self._due_at, self._sent_at + _LEAST_GAP):
            self._due_at, self._sent_at = max(self._due_at + _PERIOD, now), now
            self._transport.write(frame(encode(Packet(*self._freshness.stamps(now), message), self._key)), now)

    def poll(self, now: float) -> Message | None:
        """The teammate's newest message, with `ball_age` as it is now. None if it is gone, or disagrees with us."""
        data = self._transport.read(now)
        self.counts.bytes += len(data)
        for payload in self._deframer.feed(data[-_NEWEST_BYTES:]):
            self._take(decode(payload, self._key), now)
        if not self._freshness.hears(now):
            self._heard = None
        if self._heard is None or self._conflict():
            return None
        waited = now - self.heard_at + self.round_trip / 2
        return self._heard._replace(ball_age=self._heard.ball_age + waited) if self._heard.ball_seen else self._heard

    def close(self) -> None:
        self._transport.close()

    def _take(self, packet: Packet | None, now: float) -> None:
        if packet is None:
            self.counts.foreign += 1
        elif packet.sender.session == self._freshness.session:
            self.counts.reflected += 1
        elif (round_trip := self._freshness.accept(packet.sender, packet.receiver, now)) is None:
            self.counts.old += 1
        else:
            self.counts.accepted += 1
            self._heard, self.round_trip = packet.message, round_trip

    def _conflict(self) -> Problem | None:
        if self._said is None or self._heard is None:
            return None
        if self._said.number == self._heard.number:
            return SAME_NUMBER
        # Its places would be turned half round, and would send us the wrong way.
        return OTHER_GOAL if len({self._said.attack, self._heard.attack} - {UNDECIDED}) > 1 else None


def open_radio(settings: RadioSettings, folder: Path) -> Radio:
    """`folder` is the profile's. Only a bad key is refused: a missing port is tried again and again."""
    key = load_key(folder / settings.key_file)
    if settings.udp:
        return Radio(UdpTransport(settings.udp, settings.udp_port, settings.mate_udp_port or settings.udp_port), key)
    assert settings.serial
    return Radio(SerialTransport(settings.serial, settings.baud), key)
