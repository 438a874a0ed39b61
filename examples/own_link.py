"""Use only the link, to drive 20 cm ahead: python examples/own_link.py auto"""

import sys
import time

from firmware_protocol.link import SerialLink, Trouble
from firmware_protocol.messages import Command

with SerialLink(sys.argv[1]) as board:  # Leaving the block stops the motors.
    while (report := board.poll(time.monotonic())) is Trouble.CONNECTING:
        time.sleep(0.01)
    if isinstance(report, Trouble):
        sys.exit(f"{report.cause}. {report.remedy}")
    print(f"battery {report.battery / 1000:.1f} V")
    for _ in range(30):  # The board stops by itself 100 ms after the last command.
        board.send(Command(forward=200), time.monotonic())
        time.sleep(1 / 30)
