"""The board's end of a pseudo-terminal: a cable that can be pulled, cut or drowned in noise."""

import os
import random
import tempfile
import tty
from contextlib import suppress
from pathlib import Path
from typing import Literal

Wire = Literal["sound", "cut", "garbage"]
_READ_BYTES = 4096


class VirtualPort:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="omnipass-board-")
        self.path = Path(self._folder.name) / "port"
        """Like a name in /dev/serial/by-id, this stays the same when the board is plugged in again."""
        self._ends: tuple[int, int] | None = None
        self._noise = random.Random(0)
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

    def read(self, wire: Wire = "sound") -> bytes:
        data = b""
        with suppress(BlockingIOError):
            while self._ends and (piece := os.read(self._ends[0], _READ_BYTES)):
                data += piece
        return self._carry(data, wire)

    def write(self, data: bytes, wire: Wire = "sound") -> None:
        # As on a real wire, what nobody reads is lost.
        with suppress(BlockingIOError):
            if self._ends:
                os.write(self._ends[0], self._carry(data, wire))

    def close(self) -> None:
        self.unplug()
        self._folder.cleanup()

    def _carry(self, data: bytes, wire: Wire) -> bytes:
        if wire == "garbage":
            return self._noise.randbytes(len(data))
        return data if wire == "sound" else b""
