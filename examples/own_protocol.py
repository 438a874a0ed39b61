"""A driver for a board that keeps its own firmware: onboard bringup --port examples/own_protocol.py:Driver

This board takes lines such as "V 200 0 -500 1 0 0", and sends lines such as "S 1 0 11800" every 10 ms.
Change `encode` and `decode` to suit yours. Its firmware must stop the motors when the lines stop for 100 ms.
"""

import math
import time

from firmware_protocol.messages import STOP, Status
from firmware_protocol.port import Port
from firmware_protocol.trouble import Trouble

PORT, BAUD = "/dev/serial/by-id/usb-Teensyduino_USB_Serial_12345670-if00", 115_200


def encode(command):
    forward, left, turn, dribbler, auto_kick, kick = command
    return f"V {forward} {left} {turn} {dribbler:d} {auto_kick} {kick}\n".encode()


def decode(line):
    """Return a Status, or None for a damaged line."""
    match line.split():
        case [b"S", b"0" | b"1" as held, buttons, millivolts] if buttons.isdigit() and millivolts.isdigit():
            return Status(ball_held=held == b"1", buttons=int(buttons), battery=int(millivolts))
    return None


class Driver:
    def __init__(self):
        self.port = Port(PORT, BAUD)  # It never waits, and finds the board again after a replug.
        self.unfinished, self.status, self.heard_at = b"", None, -math.inf

    def poll(self, now):
        if trouble := self.port.trouble:
            self.port.reopen(now)
            return trouble
        *lines, self.unfinished = (self.unfinished + self.port.read())[-1000:].split(b"\n")
        for status in filter(None, map(decode, lines)):
            self.status, self.heard_at = status, now
        return self.status if now - self.heard_at < 0.09 else Trouble.SILENT

    def send(self, command, now):
        self.port.write(b"\n" + encode(command))  # The first line end cuts off a line that was only half sent.

    def close(self):
        self.send(STOP, time.monotonic())
        self.port.close()
