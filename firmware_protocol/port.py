"""A serial port that never raises, never makes its caller wait, and reopens itself."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import serial

from firmware_protocol.devices import DEVICE_ERRORS, Device, close_device
from firmware_protocol.discovery import PortFinder
from firmware_protocol.trouble import Trouble

BAUD = 115_200
REOPEN_PERIOD = 0.2
_READ_BYTES = 4096
_MAX_READS = 32


class Port:
    """Opening or closing a USB port can take seconds, so after the first opening both happen on another thread."""

    def __init__(self, path: str, baud: int = BAUD, avoid: Iterable[str] = ()) -> None:
        """With `auto` as its `path`, find the board among the USB ports, and never open those in `avoid`."""
        self._finder = PortFinder(path, baud, avoid)
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="serial-port")
        self._opening: Future[Device | Trouble] | None = None
        self._reopen_at = float("-inf")
        self._device = self._finder.open()

    @property
    def trouble(self) -> Trouble | None:
        """Why the port is not open."""
        return self._device if isinstance(self._device, Trouble) else None

    def reopen(self, now: float) -> None:
        """Work towards opening a port that has `trouble`."""
        if self._opening is None and now >= self._reopen_at:
            self._opening = self._worker.submit(self._finder.open)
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
        except DEVICE_ERRORS:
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
        except DEVICE_ERRORS:
            self._drop(self._device)

    def close(self) -> None:
        """Close for good, waiting until the port is free."""
        if self._opening is not None:
            self._device, self._opening = self._opening.result(), None
        self._worker.shutdown()
        if not isinstance(self._device, Trouble):
            close_device(self._device)
        self._device, self._reopen_at = Trouble.UNPLUGGED, float("inf")

    def _drop(self, device: Device) -> None:
        # While the old handle stays open, a replugged board comes back under another name.
        self._worker.submit(close_device, device)
        self._device = Trouble.UNPLUGGED
