"""A board in software, for rehearsals, tests and runs with no robot."""

import sys
import threading
import time
from collections import deque
from typing import Self

from firmware_protocol.cable import Cable, Wire
from firmware_protocol.memory_port import MemoryPort
from firmware_protocol.messages import STOP, Command, Status
from firmware_protocol.rules import RECHARGE_US, STATUS_PERIOD_US, BoardRules

REMEMBERED_COMMANDS = 1000


def _pseudo_terminal() -> Cable:
    from firmware_protocol.virtual_port import VirtualPort  # Windows cannot import it.

    return VirtualPort()


class Emulator:
    """Give `port` to a `SerialLink`. Then call `step` with your own clock, or `start` to run in real time."""

    def __init__(self, in_memory: bool = sys.platform == "win32") -> None:
        """Any program can open `port`, a pseudo-terminal. `in_memory`, only this one can, but on every system."""
        self.status = Status(battery=12_000)
        """What the sensors say. Replace it to hold the ball, cross a line or press a button."""
        self.outputs = STOP
        """What the last step left the motors doing. Its `kick` is the power of a kick fired in that step."""
        self.commands: deque[Command] = deque(maxlen=REMEMBERED_COMMANDS)
        """The newest commands that the board accepted."""
        self.command_count = 0
        self.kick_count = 0
        self.to_board: Wire = "sound"
        """Set this or `to_host` to break that direction of the wire."""
        self.to_host: Wire = "sound"
        self._cable = MemoryPort() if in_memory else _pseudo_terminal()
        self.port = self._cable.port
        self._rules: BoardRules | None = None
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="board-emulator", daemon=True)

    def step(self, now: float) -> Command:
        """Read what has arrived, act on it at `now` seconds, send one status, and return `outputs`."""
        clock = round(now * 1e6)
        with self._lock:
            if self._rules is None:
                self._rules = BoardRules(clock - RECHARGE_US)
            status = self.status
            accepted = self._rules.receive(self._cable.read(self.to_board), clock)
            kick = self._rules.update(clock, status.ball_held)
            self.outputs = self._rules.command._replace(kick=kick)
            self.commands.extend(accepted)
            self.command_count += len(accepted)
            self.kick_count += kick > 0
            self._cable.write(self._rules.report(status, clock), self.to_host)
            return self.outputs

    def start(self) -> Self:
        """Step in a background thread until `close`."""
        self._thread.start()
        return self

    def reset(self) -> None:
        """Restart the board. By its next step it has finished booting and charging."""
        with self._lock:
            self._rules, self.outputs = None, STOP

    def unplug(self) -> None:
        """Pull the cable. The board keeps its power, so only its timeout stops the motors."""
        with self._lock:
            self._cable.unplug()

    def plug(self) -> None:
        with self._lock:
            self._cable.plug()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        self._cable.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self) -> None:
        while not self._closing.wait(STATUS_PERIOD_US / 1e6):
            self.step(time.monotonic())
        self.step(time.monotonic())
