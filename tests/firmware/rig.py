"""A link and a board, ticking together on a simulated clock."""

import time

from firmware_protocol.emulator import Emulator
from firmware_protocol.link import SerialLink
from firmware_protocol.messages import STOP, Command, Status
from firmware_protocol.trouble import Trouble

TICK = 1 / 30
SLICES = 8
DRIVE = Command(forward=500, left=100, turn=300, dribbler=True)


def break_wire(board, to_board="sound", to_host="sound"):
    board.to_board, board.to_host = to_board, to_host


FAULTS = {
    "unplugged": (Trouble.UNPLUGGED, None),
    "silent": (Trouble.SILENT, {"to_host": "cut"}),
    "cut both ways": (Trouble.SILENT, {"to_host": "cut", "to_board": "cut"}),
    "deaf": (Trouble.DEAF, {"to_board": "cut"}),
    "garbage up": (Trouble.GARBLED, {"to_host": "garbage"}),
    "garbage down": (Trouble.DEAF, {"to_board": "garbage"}),
    "garbage both ways": (Trouble.GARBLED, {"to_host": "garbage", "to_board": "garbage"}),
}


class Rig:
    def __init__(self, board, tick=TICK, port=None):
        self.board, self.link, self.now, self._tick = board, SerialLink(port or board.port), 0.0, tick
        self.moved_at = None
        self.stood_still = False
        """Whether the motors have gone off since they first turned."""
        self.answers = []

    @property
    def moving(self):
        return self.board.outputs != STOP if isinstance(self.board, Emulator) else self.board.moving

    def idle(self, seconds):
        """Run the board alone."""
        end = self.now + seconds
        while self.now < end - 1e-9:
            self.now = min(end, self.now + TICK / SLICES)
            was_moving = self.moving
            self.board.step(self.now)
            if was_moving or self.moving:
                self.moved_at = self.now
            self.stood_still |= was_moving and not self.moving

    def tick(self, command=DRIVE, count=1):
        """Send `command` whatever the link answers, as a careless program would."""
        for _ in range(count):
            self.answers.append(self.link.poll(self.now))
            self.link.send(command, self.now)
            self.idle(self._tick)
        return self.answers[-1]

    def connect(self, command=DRIVE):
        """Tick until the link is up, giving the thread that reopens a port the real time that it needs."""
        for _ in range(300):
            if isinstance(self.tick(command), Status):
                return self
            time.sleep(0.002)
        raise AssertionError(f"the link stayed at {self.answers[-1]}")

    def suffer(self, fault, phase):
        """Begin a fault `phase` of the way through a tick, drive on for nine ticks, and return when it began."""
        self.link.send(DRIVE, self.now)
        self.idle(phase * self._tick)
        began, wire = self.now, FAULTS[fault][1]
        break_wire(self.board, **wire) if wire else self.board.unplug()
        self.idle((1 - phase) * self._tick)
        self.tick(count=9)
        return began

    def close(self):
        self.link.close()
