"""Telling a new packet from a recording, when the robots share no clock and either may restart.

Each packet names the receiver's session, and the time on the receiver's clock as far as the sender can tell: the last
time that it heard, plus the time since. That estimate can only be behind, so the receiver knows that the packet is no
older than the difference. No recording of an earlier run can name the present session.
"""

import secrets

from onboard.radio.packets import CLOCK_SPAN, Stamp

MAX_ROUND_TRIP = 0.5
SILENCE = 1.0
"""Seconds without a new message after which the teammate is gone."""
_MAX_DRIFT = 0.1
_MAX_CALLERS = 256
_NOBODY = 0


class Freshness:
    def __init__(self) -> None:
        self.session = 1 + secrets.randbelow(CLOCK_SPAN - 1)
        self.heard_at = float("-inf")
        self._newest = Stamp(_NOBODY, 0)
        # Each of these is a session, and how far its clock is ahead of ours.
        self._addressee = _NOBODY, 0
        self._callers: dict[int, int] = {}

    def hears(self, now: float) -> bool:
        return now - self.heard_at <= SILENCE

    def stamps(self, now: float) -> tuple[Stamp, Stamp]:
        """The sender's and the receiver's stamp for the next packet."""
        if self._callers and not self.hears(now):
            # Any caller may be a recording. They are answered in turn, so that none can shut out the real teammate.
            first = next(iter(self._callers))
            self._addressee = first, self._callers.pop(first)
        session, lead = self._addressee
        return Stamp(self.session, _clock(now)), Stamp(session, (_clock(now) + lead) % CLOCK_SPAN)

    def accept(self, sender: Stamp, receiver: Stamp, now: float) -> float | None:
        """Return the round trip in seconds, or None unless this signed packet is the teammate's newest."""
        if sender.session == self._newest.session:
            if _ahead(sender.clock, self._newest.clock) <= 0:
                return None
        elif self.hears(now):  # Another session counts only once the teammate's has gone silent.
            return None
        lead = _ahead(sender.clock, _clock(now))
        round_trip = _ahead(_clock(now), receiver.clock) / 1000
        if receiver.session != self.session or not -_MAX_DRIFT <= round_trip <= MAX_ROUND_TRIP:
            if sender.session in self._callers or len(self._callers) < _MAX_CALLERS:
                self._callers[sender.session] = max(lead, self._callers.get(sender.session, lead))
            return None
        self.heard_at, self._newest, self._addressee = now, sender, (sender.session, lead)
        self._callers.clear()
        return max(round_trip, 0.0)


def _clock(now: float) -> int:
    return round(now * 1000) % CLOCK_SPAN


def _ahead(clock: int, other: int) -> int:
    return (clock - other + CLOCK_SPAN // 2) % CLOCK_SPAN - CLOCK_SPAN // 2
