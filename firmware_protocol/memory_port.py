"""A simulated cable inside one program. It works on every operating system."""

import itertools
import threading
from weakref import WeakValueDictionary

from firmware_protocol.cable import Cable
from firmware_protocol.trouble import Trouble

_BUFFER_BYTES = 4096
_numbers = itertools.count(1)

PLUGGED: "WeakValueDictionary[str, MemoryPort]" = WeakValueDictionary()


class _Buffer:
    def __init__(self) -> None:
        self._data, self._lock = b"", threading.Lock()

    def put(self, data: bytes) -> None:
        with self._lock:
            self._data = (self._data + data)[-_BUFFER_BYTES:]

    def take(self) -> bytes:
        with self._lock:
            data, self._data = self._data, b""
        return data


class HostEnd:
    """Has what `Port` uses of a `serial.Serial`."""

    out_waiting = 0

    def __init__(self) -> None:
        self.to_board, self.to_host = _Buffer(), _Buffer()
        self.is_open = True

    def read(self, size: int) -> bytes:
        self._check()
        return self.to_host.take()

    def write(self, data: bytes) -> None:
        self._check()
        self.to_board.put(data)

    def reset_output_buffer(self) -> None:
        """Nothing ever waits to go."""

    def close(self) -> None:
        self.is_open = False

    def _check(self) -> None:
        if not self.is_open:
            raise OSError("the cable was pulled")


class MemoryPort(Cable):
    def __init__(self) -> None:
        super().__init__(f"emulator#{next(_numbers)}")
        self._host: HostEnd | None = None
        self.plug()

    def open(self) -> HostEnd | Trouble:
        if self._host and self._host.is_open:
            return Trouble.BUSY
        self._host = host = HostEnd()
        return host

    def plug(self) -> None:
        self.unplug()
        PLUGGED[self.port] = self

    def unplug(self) -> None:
        PLUGGED.pop(self.port, None)
        host, self._host = self._host, None
        if host:
            host.close()

    def _take(self) -> bytes:
        return host.to_board.take() if (host := self._host) else b""

    def _give(self, data: bytes) -> None:
        if host := self._host:
            host.to_host.put(data)
