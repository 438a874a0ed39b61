"""What carries the radio's bytes."""

from typing import NamedTuple, Protocol


class Problem(NamedTuple):
    cause: str
    remedy: str


class Transport(Protocol):
    """It may lose, delay, repeat or damage bytes. It never raises an error, and only `close` may wait."""

    @property
    def problem(self) -> Problem | None:
        """Why nothing can be carried now."""

    def read(self, now: float) -> bytes:
        """Return what has arrived."""

    def write(self, data: bytes, now: float) -> None:
        """Send one frame, or lose it."""

    def close(self) -> None:
        """Let go of the port for good."""
