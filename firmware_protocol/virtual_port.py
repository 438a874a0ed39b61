"""A cable through a pseudo-terminal, which any program can open. Windows has none."""

import os
import tempfile
import tty
from contextlib import suppress
from pathlib import Path

from firmware_protocol.cable import Cable

_READ_BYTES = 4096


class VirtualPort(Cable):
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="omnipass-board-")
        self.path = Path(self._folder.name) / "port"
        super().__init__(str(self.path))
        self._ends: tuple[int, int] | None = None
        self.plug()

    def plug(self) -> None:
        self.unplug()
        self._ends = board_end, host_end = os.openpty()
        tty.setraw(host_end)
        os.set_blocking(board_end, False)
        self.path.symlink_to(os.ttyname(host_end))

    def unplug(self) -> None:
        self.path.unlink(missing_ok=True)
        for end in self._ends or ():
            os.close(end)
        self._ends = None

    def close(self) -> None:
        self.unplug()
        self._folder.cleanup()

    def _take(self) -> bytes:
        data = b""
        with suppress(BlockingIOError):
            while self._ends and (piece := os.read(self._ends[0], _READ_BYTES)):
                data += piece
        return data

    def _give(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            if self._ends:
                os.write(self._ends[0], data)
