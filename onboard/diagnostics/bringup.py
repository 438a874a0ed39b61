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


class MotorTest(NamedTuple):
    name: str
    command: Command
    expected: str
    remedy: str


def steps(limits: Limits) -> list[MotorTest]:
    """Each lasts a second, so that its speed is also its distance. What the limits forbid is left out."""
    slow = command_within(limits, Motion(forward=200, turn=1571, kick=round(limits.kicker_speed * 500)))
    speed, turn = slow.forward, slow.turn
    every_step = [
        MotorTest(
            "forward",
            Command(forward=speed),
            f"drive {speed / 10:.0f} cm ahead, kicker first",
            "If it did not drive straight, a wheel runs backward or has the wrong angle in the sketch. "
            "If it went too far or not far enough, correct TOP_SPEED_MM_S in the sketch.",
        ),
        MotorTest(
            "left",
            Command(left=speed),
            f"slide {speed / 10:.0f} cm to its left without turning (skip this if it has two wheels)",
            "Check each wheel's angle in the sketch: angles run anticlockwise from ahead, seen from above.",
        ),
        MotorTest(
            "spin",
            Command(turn=turn),
            f"turn {math.degrees(turn / 1000):.0f}° on the spot, anticlockwise seen from above",
            "If it turned clockwise, left and right are swapped in the sketch. "
            "If it turned too much or too little, correct the wheels' distance from the centre.",
        ),
        MotorTest(
            "kick",
            Command(kick=slow.kick),
            f"kick once at {slow.kick}% power",
            "Check the kicker's power supply. In the sketch, check KICKER_PIN and FULL_KICK_US.",
        ),
        MotorTest(
            "dribbler",
            Command(dribbler=True),
            "run its dribbler for a second, so that it pulls a ball in (skip this if it has none)",
            "Check its pin in the sketch. If it pushes the ball away, swap its motor's wires.",
        ),
    ]
    return [step for step in every_step if step.command != STOP]


def perform(step: MotorTest, board: Board, port: str) -> None:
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
