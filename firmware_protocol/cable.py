"""The board's end of a simulated cable. A test can unplug it, cut it or fill it with noise."""

import random
from abc import ABC, abstractmethod
from typing import Literal

Wire = Literal["sound", "cut", "garbage"]


class Cable(ABC):
    def __init__(self, port: str) -> None:
        self.port = port
        """The name by which the host opens its end. It stays the same when the cable is plugged in again."""
        self._noise = random.Random(0)

    def read(self, wire: Wire = "sound") -> bytes:
        return self._carry(self._take(), wire)

    def write(self, data: bytes, wire: Wire = "sound") -> None:
        """As on a real wire, what nobody reads is lost."""
        self._give(self._carry(data, wire))

    @abstractmethod
    def plug(self) -> None: ...

    @abstractmethod
    def unplug(self) -> None: ...

    def close(self) -> None:
        self.unplug()

    @abstractmethod
    def _take(self) -> bytes: ...

    @abstractmethod
    def _give(self, data: bytes) -> None: ...

    def _carry(self, data: bytes, wire: Wire) -> bytes:
        if wire == "garbage":
            return self._noise.randbytes(len(data))
        return data if wire == "sound" else b""
