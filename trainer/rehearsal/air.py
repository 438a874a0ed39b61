"""What lies between two teammates' radios: delay, loss and outages, as the scenario gives them."""

import math

import numpy as np

from onboard.radio.transport import Problem
from trainer.scenarios.schema import Radio


class Antenna:
    """A radio's `Transport`. Both robots' clocks must read the same."""

    problem: Problem | None = None

    def __init__(self, settings: Radio, rng: np.random.Generator) -> None:
        self.mate: Antenna | None = None
        self.coming: list[tuple[float, bytes]] = []
        """Frames on their way here, each with its time of arrival."""
        self._settings, self._rng = settings, rng
        self._outage = 0.0, 0.0

    def read(self, now: float) -> bytes:
        due = sorted(frame for frame in self.coming if frame[0] <= now)
        self.coming = [frame for frame in self.coming if frame[0] > now]
        return b"".join(data for _, data in due)

    def write(self, data: bytes, now: float) -> None:
        settings = self._settings
        if self.mate and not self._is_out(now) and self._rng.random() >= settings.lost:
            self.mate.coming.append((now + self._rng.uniform(min(settings.latency_s), max(settings.latency_s)), data))

    def close(self) -> None:
        pass

    def _is_out(self, now: float) -> bool:
        share, length = self._settings.outages, self._settings.outage_s
        if now >= self._outage[1]:
            begins = now + self._rng.exponential(length * (1 - share) / share) if share else math.inf
            self._outage = begins, begins + length * self._rng.uniform(0.5, 1.5)
        return now >= self._outage[0]


def linked(settings: Radio, rng: np.random.Generator) -> tuple[Antenna, Antenna]:
    first, second = (Antenna(settings, own) for own in rng.spawn(2))
    first.mate, second.mate = second, first
    return first, second
