"""Each fault of the wire, on the emulator and on the compiled sketch."""

from contextlib import closing

import pytest

from firmware_protocol.emulator import Emulator
from firmware_protocol.messages import STOP, Command, Status
from firmware_protocol.trouble import Trouble
from tests.firmware.rig import DRIVE, FAULTS, TICK, Rig, break_wire


@pytest.fixture(params=["emulator", "in memory", "uno"])
def board(request):
    if request.param == "uno":
        yield request.getfixturevalue("uno")
    else:
        with Emulator(in_memory=request.param == "in memory") as emulator:
            yield emulator


@pytest.fixture
def rig(board):
    with closing(Rig(board)) as rig:
        rig.idle(0.3)
        rig.connect().tick(count=2)
        assert rig.moving
        yield rig


@pytest.mark.parametrize("phase", [0.1, 0.9])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_stops_the_motors_is_named_and_ends_with_its_cause(rig, fault, phase):
    name, wire = FAULTS[fault]
    began = rig.suffer(fault, phase)
    assert rig.answers[-1] is name
    assert {answer for answer in rig.answers[-9:] if isinstance(answer, Trouble)} == {name}
    assert rig.moved_at - began < 0.150

    break_wire(rig.board) if wire else rig.board.plug()
    rig.connect(STOP).tick(STOP, count=2)
    assert rig.moved_at - began < 0.150, "a command from before or during the fault was obeyed"
    assert isinstance(rig.tick(), Status)
    assert rig.moving


@pytest.mark.parametrize("phase", [0.05, 0.8])
@pytest.mark.parametrize("direction", ["to_board", "to_host"])
def test_a_burst_of_just_100_ms_of_garbage_stops_the_robot(rig, direction, phase):
    for wire in "garbage", "sound":
        rig.link.send(DRIVE, rig.now)
        rig.idle(phase * TICK)
        setattr(rig.board, direction, wire)
        rig.idle((1 - phase) * TICK)
        rig.tick(count=2)
    assert {Trouble.GARBLED, Trouble.DEAF} & set(rig.answers)
    assert rig.stood_still


def test_a_reset_is_named_and_the_board_waits_for_a_new_handshake(rig):
    rig.board.reset()
    rig.idle(0.001)
    assert not rig.moving
    rig.link.send(DRIVE, rig.now)
    rig.idle(TICK)
    assert not rig.moving
    assert rig.tick() is Trouble.RESET
    assert rig.connect().moving


def test_a_reset_that_send_came_across_is_still_told_to_poll(rig):
    rig.board.reset()
    for _ in range(4):
        rig.idle(TICK)
        rig.link.send(STOP, rig.now)
    assert rig.link.poll(rig.now) is Trouble.RESET
    assert isinstance(rig.link.poll(rig.now), Status)


def test_a_slow_host_cannot_keep_a_silent_board_moving(board):
    with closing(Rig(board, tick=0.085)) as rig:
        rig.connect().tick()
        rig.link.send(DRIVE, rig.now)
        rig.idle(0.012)
        began, board.to_host = rig.now, "cut"
        rig.idle(0.073)
        rig.tick(count=4)
        assert began < rig.moved_at < began + 0.150


def test_a_host_that_pauses_stops_the_robot_and_carries_on_without_trouble(rig):
    began = rig.now - TICK
    rig.idle(1)
    assert rig.moved_at - began == pytest.approx(0.1, abs=0.01)
    assert isinstance(rig.tick(), Status)
    assert rig.moving


def test_closing_stops_the_motors_before_the_timeout(rig):
    rig.link.close()
    rig.idle(0.005)
    assert not rig.moving


def test_one_lost_command_or_status_is_no_trouble(rig):
    for wire in {"to_board": "garbage"}, {"to_host": "garbage"}:
        break_wire(rig.board, **wire)
        rig.tick()
        assert rig.moving
        break_wire(rig.board)
        rig.tick(count=5)
    assert all(isinstance(answer, Status) for answer in rig.answers[-12:])


def test_a_kick_asked_for_during_a_fault_never_fires(rig):
    rig.board.to_board = "cut"
    rig.tick(Command(kick=100), count=8)
    rig.board.to_board = "sound"
    rig.connect(STOP).tick(STOP, count=3)
    assert rig.board.kick_count == 0
    rig.tick(Command(kick=100))
    assert rig.board.kick_count == 1
