"""One slow, short movement at a time, to show that the board and its wiring agree with the host."""

import math
import time
from typing import NamedTuple

from firmware_protocol.link import Board
from firmware_protocol.messages import STOP, Command
from firmware_protocol.trouble import Trouble
from onboard.brain.signals import Motion
from onboard.match.launch.boards import await_board, board_error
from onboard.match.pilot import command_within
from onboard.match.settings import Limits

STEP_TICKS = 30
_TICK_SECONDS = 1 / 30
_CATCH_UP_TICKS = 10
"""Reports pile up while a person reads, and a board that has just started is still charging its kicker."""


class Step(NamedTuple):
    name: str
    command: Command
    promise: str
    remedy: str


def steps(limits: Limits) -> list[Step]:
    """Each lasts a second, so that its speed is also its distance. What the limits forbid is left out."""
    slow = command_within(limits, Motion(forward=200, turn=1571, kick=round(limits.kicker_speed * 500)))
    speed, turn = slow.forward, slow.turn
    every_step = [
        Step(
            "forward",
            Command(forward=speed),
            f"drive {speed / 10:.0f} cm ahead, kicker first",
            "If it turned or veered, a wheel runs backward or has the wrong angle in the sketch. "
            "If it went too far or not far enough, correct the top speed there.",
        ),
        Step(
            "left",
            Command(left=speed),
            f"slide {speed / 10:.0f} cm to its left without turning (skip this on two wheels)",
            "Check each wheel's angle in the sketch: angles run anticlockwise from ahead, seen from above.",
        ),
        Step(
            "spin",
            Command(turn=turn),
            f"turn {math.degrees(turn / 1000):.0f}° on the spot, anticlockwise seen from above",
            "If it turned clockwise, left and right are swapped in the sketch. "
            "If by the wrong amount, correct the wheels' distance from the centre.",
        ),
        Step(
            "kick",
            Command(kick=slow.kick),
            f"kick once at {slow.kick}% power",
            "Check the kicker's supply, and its pin and pulse length in the sketch.",
        ),
        Step(
            "dribbler",
            Command(dribbler=True),
            "run its dribbler for a second, pulling a ball in (skip this without one)",
            "Check its pin in the sketch. If it pushes the ball away, swap its motor's wires.",
        ),
    ]
    return [step for step in every_step if step.command != STOP]


def perform(step: Step, board: Board, port: str) -> None:
    for _ in range(_CATCH_UP_TICKS):
        board.poll(time.monotonic())
        time.sleep(_TICK_SECONDS)
    await_board(board, port)
    command, start = step.command, time.monotonic()
    try:
        for tick in range(1, STEP_TICKS + 1):
            if isinstance(report := board.poll(time.monotonic()), Trouble):
                raise board_error(port, report)
            board.send(command, time.monotonic())
            command = command._replace(kick=0)
            time.sleep(max(start + tick * _TICK_SECONDS - time.monotonic(), 0))
    finally:
        board.send(STOP, time.monotonic())
