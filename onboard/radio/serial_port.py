"""Any radio that looks like a serial port."""

from firmware_protocol.port import Port
from firmware_protocol.trouble import Trouble
from onboard.radio.transport import Problem


class SerialTransport:
    def __init__(self, path: str, baud: int) -> None:
        self._path, self._port = path, Port(path, baud)

    @property
    def problem(self) -> Problem | None:
        if (trouble := self._port.trouble) is None:
            return None
        missing = "Plug the radio in, and find its name in /dev/serial/by-id/."
        return Problem(f"{self._path}: {trouble.cause}", missing if trouble is Trouble.UNPLUGGED else trouble.remedy)

    def read(self, now: float) -> bytes:
        if self._port.trouble:
            self._port.reopen(now)
        return self._port.read()

    def write(self, data: bytes, now: float) -> None:
        self._port.write(data)

    def close(self) -> None:
        self._port.close()
