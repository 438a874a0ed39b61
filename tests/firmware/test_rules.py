"""The board's safety rules to the microsecond, in Python and in C, and the C library's pulse and wheel mixing."""

import ctypes
import math
import random

import numpy as np
import pytest

from firmware_protocol.framing import frame
from firmware_protocol.messages import STOP, Command, Fault, Status
from firmware_protocol.packets import NO_SESSION, CommandPacket, Hello, encode
from firmware_protocol.rules import BoardRules
from tests.firmware.c_library import CBoard, Outputs, Wheel

GO = Command(forward=300, dribbler=True, auto_kick=40)
T = 1_000_000


@pytest.fixture(params=["python", "c"])
def board(request):
    board = BoardRules(0) if request.param == "python" else CBoard(request.getfixturevalue("c_library"), 0)
    board.receive(encode(Hello(5)), 0)
    return board


def send(board, command, now, sequence=1, age=0, session=5):
    board.receive(encode(CommandPacket(session, sequence, now - age, command)), now)
    return board.update(now, False)


def in_force(board, now):
    board.update(now, False)
    return board.command


@pytest.mark.parametrize(("age", "lifetime"), [(0, 100_000), (40_000, 100_000), (90_000, 50_000), (140_000, 0)])
def test_a_command_ends_after_100_ms_or_when_it_is_too_old(board, age, lifetime):
    send(board, GO, T, age=age)
    assert in_force(board, T + max(0, lifetime - 1)) == (GO if lifetime else STOP)
    assert board.update(T + lifetime, True) == 0
    assert board.command == STOP


def test_a_repeated_or_older_command_neither_counts_nor_keeps_the_motors_on(board):
    send(board, GO, T, sequence=9)
    send(board, GO, T + 50_000, sequence=9)
    send(board, Command(turn=1), T + 60_000, sequence=8)
    assert board.command == GO
    assert in_force(board, T + 100_000) == STOP


def test_a_recording_of_the_wire_fires_its_kick_once(board):
    recording = encode(Hello(6)) + encode(Hello(5)) + encode(CommandPacket(5, 1, T, Command(kick=70)))
    fired = []
    for now in range(T, 3 * T, 10_000):
        board.receive(recording, now)
        fired.append(board.update(now, False))
    assert [power for power in fired if power] == [70]


def test_a_kick_while_recharging_is_dropped_not_queued(board):
    assert send(board, Command(kick=50), T, sequence=1) == 50
    assert send(board, Command(kick=60), T + 299_999, sequence=2) == 0
    assert board.update(T + 300_000, False) == 0
    assert send(board, Command(kick=70), T + 300_000, sequence=3) == 70


def test_no_kick_fires_while_the_board_reports_a_kicker_fault(board):
    board.report(Status(faults=Fault.KICKER), T)
    assert send(board, GO._replace(kick=50), T) == board.update(T, True) == 0
    board.report(Status(faults=Fault.LOW_BATTERY), T)
    assert board.update(T, True) == GO.auto_kick


def test_a_board_that_has_just_started_does_not_kick(board):
    assert send(board, Command(kick=50), 299_999) == 0


@pytest.mark.parametrize("ending", [encode(Hello(NO_SESSION)), frame(b"\x02\x01\x05\x00")], ids=["goodbye", "version"])
def test_leaving_the_session_stops_disarms_and_refuses_commands(board, ending):
    send(board, GO, T)
    board.receive(ending, T)
    assert board.update(T, True) == 0
    for session in 5, NO_SESSION:
        send(board, GO, T, sequence=2, session=session)
        assert board.command == STOP


def test_the_pulse_has_a_ceiling_whatever_the_sketch_asks(c_library):
    board = CBoard(c_library, 0, full_pulse_us=4_000_000_000)
    board.receive(encode(Hello(5)), 0)
    send(board, Command(kick=100), T)
    board.update(T + 29_999, False)
    assert board.solenoid
    board.update(T + 30_000, False)
    assert not board.solenoid


@pytest.mark.parametrize("count", [3, 4, 5])
def test_wheels_at_any_angles_give_the_asked_motion_or_a_slower_copy(c_library, count):
    rng = random.Random(count)
    for _ in range(100):
        layout = [(rng.uniform(-200, 200), rng.uniform(-200, 200), rng.uniform(-360, 360)) for _ in range(count)]
        wheels = (Wheel * count)(*(c_library.omnipass_wheel_at(*wheel) for wheel in layout))
        forward, left, turn = (rng.randint(-1500, 1500) for _ in range(3))
        shares = (ctypes.c_float * count)()
        c_library.omnipass_mix(ctypes.byref(Outputs(forward, left, turn)), wheels, count, ctypes.c_float(1000), shares)

        # Each wheel must roll as fast as its spot on the body moves along it.
        spots = [complex(forward, left) + 1j * turn / 1000 * complex(x, y) for x, y, _ in layout]
        rims = np.real(np.array(spots) * np.exp([-1j * math.radians(push) for *_, push in layout]))
        assert list(shares) == pytest.approx(rims / max(1000, *abs(rims)), abs=1e-4)
