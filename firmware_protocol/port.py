"""A serial port that never raises, never makes its caller wait, and reopens itself."""

import errno
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import serial

from firmware_protocol.trouble import Trouble

if sys.platform == "win32":
    _PORT_ERRORS = (OSError,)
else:
    import termios

    # pyserial lets termios.error through, and that is not an OSError.
    _PORT_ERRORS = (OSError, termios.error)

BAUD = 115_200
REOPEN_PERIOD = 0.2
# None would block on a full buffer, and zero would spin on it.
_WRITE_TIMEOUT = 0.001
_READ_BYTES = 4096
_MAX_READS = 32
_OPEN_TROUBLES: dict[int | None, Trouble] = {
    errno.EACCES: Trouble.FORBIDDEN,
    errno.EPERM: Trouble.FORBIDDEN,
    errno.EAGAIN: Trouble.BUSY,
    errno.EBUSY: Trouble.BUSY,
}


class Port:
    """Opening or closing a USB port can take seconds, so after the first opening both happen on another thread."""

    def __init__(self, path: str, baud: int = BAUD) -> None:
        self._path, self._baud = path, baud
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="serial-port")
        self._opening: Future[serial.Serial | Trouble] | None = None
        self._reopen_at = float("-inf")
        self._device = self._open()

    @property
    def trouble(self) -> Trouble | None:
        """Why the port is not open."""
        return self._device if isinstance(self._device, Trouble) else None

    def reopen(self, now: float) -> None:
        """Work towards opening a port that has `trouble`."""
        if self._opening is None and now >= self._reopen_at:
            self._opening = self._worker.submit(self._open)
        if self._opening is not None and self._opening.done():
            self._device, self._opening = self._opening.result(), None
            self._reopen_at = now + REOPEN_PERIOD

    def read(self) -> bytes:
        """Return all that has arrived."""
        if isinstance(self._device, Trouble):
            return b""
        data = b""
        try:
            for _ in range(_MAX_READS):
                if not (piece := self._device.read(_READ_BYTES)):
                    break
                data += piece
        except _PORT_ERRORS:
            self._drop(self._device)
        return data

    def write(self, data: bytes) -> None:
        """Send `data` in place of anything still waiting to go. It may be lost, and is never tried again."""
        if isinstance(self._device, Trouble):
            return
        try:
            if self._device.out_waiting:
                self._device.reset_output_buffer()
            self._device.write(data)
        except serial.SerialTimeoutException:
            # None, part or all of it went. The board's replies will show whether it still hears.
            pass
        except _PORT_ERRORS:
            self._drop(self._device)

    def close(self) -> None:
        """Close for good, waiting until the port is free."""
        if self._opening is not None:
            self._device, self._opening = self._opening.result(), None
        self._worker.shutdown()
        if not isinstance(self._device, Trouble):
            _close(self._device)
        self._device, self._reopen_at = Trouble.UNPLUGGED, float("inf")

    def _open(self) -> serial.Serial | Trouble:
        try:
            return serial.Serial(self._path, self._baud, timeout=0, write_timeout=_WRITE_TIMEOUT, exclusive=True)
        except (*_PORT_ERRORS, ValueError) as error:  # ValueError: a name or a baud rate that the system refuses.
            return _OPEN_TROUBLES.get(getattr(error, "errno", None), Trouble.UNPLUGGED)

    def _drop(self, device: serial.Serial) -> None:
        # While the old handle stays open, a replugged board comes back under another name.
        self._worker.submit(_close, device)
        self._device = Trouble.UNPLUGGED


def _close(device: serial.Serial) -> None:
    with suppress(*_PORT_ERRORS):
        device.close()
