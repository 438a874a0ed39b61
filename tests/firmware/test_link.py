"""The link against what pyserial and real ports do."""

import errno
import os
import termios
import threading
import time
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
import serial

from firmware_protocol.emulator import Emulator
from firmware_protocol.framing import Deframer, frame
from firmware_protocol.link import Board, SerialLink
from firmware_protocol.messages import STOP, Command, Status
from firmware_protocol.packets import Hello, StatusPacket, decode, encode
from firmware_protocol.trouble import Trouble
from firmware_protocol.virtual_port import VirtualPort
from tests.firmware.rig import DRIVE, Rig


@pytest.fixture
def emulator():
    with Emulator() as board:
        yield board


@pytest.fixture
def rig(emulator):
    with closing(Rig(emulator)) as rig:
        yield rig.connect()


@pytest.fixture
def wire():
    """A link, and the far end of its cable for the test to speak through."""
    with closing(VirtualPort()) as cable, SerialLink(str(cable.path)) as link:
        yield link, cable


def open_descriptors():
    return len(list(Path("/dev/fd").iterdir()))


def heard(cable):
    return [decode(payload) for payload in Deframer().feed(cable.read())]


def test_a_board_that_is_plugged_in_late_is_found(emulator):
    emulator.unplug()
    with closing(Rig(emulator)) as rig:
        assert isinstance(rig.link, Board)
        assert rig.tick(count=10) is Trouble.UNPLUGGED
        emulator.plug()
        assert rig.connect().moving


@pytest.mark.parametrize("name", ["", "notes.txt", "folder", "nul\0"])
def test_what_is_no_serial_port_is_named_and_left_unwritten(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "folder").mkdir()
    with SerialLink(name) as link:
        assert link.poll(0) is Trouble.UNPLUGGED
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_second_program_is_refused_without_disturbing_the_first(rig):
    with SerialLink(rig.board.port) as second:
        assert second.poll(rig.now) is Trouble.BUSY
    rig.idle(0.01)
    assert rig.moving
    assert isinstance(rig.tick(), Status)


def test_a_user_outside_dialout_is_told_so(emulator, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(errno.EACCES, "Permission denied")

    # File modes would not hold back root, which CI often is.
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        with SerialLink(emulator.port) as link:
            assert "dialout" in link.poll(0).remedy


def test_a_bootloader_gets_two_quiet_seconds_and_its_garbage_is_passed_over(emulator):
    with closing(Rig(emulator)) as rig:
        emulator.to_board, emulator.to_host = "cut", "garbage"
        rig.tick(count=60)
        assert set(rig.answers) == {Trouble.CONNECTING}
        emulator.to_board = emulator.to_host = "sound"
        assert isinstance(rig.tick(count=3), Status)


def test_nothing_but_one_hello_goes_to_a_board_that_has_not_spoken(wire):
    link, cable = wire
    for tick in range(100):
        link.send(DRIVE, tick / 30)
    assert link.poll(100 / 30) is Trouble.SILENT
    assert [type(packet) for packet in heard(cable)] == [Hello]


def test_a_board_of_another_version_is_named_and_never_driven(wire):
    link, cable = wire
    for tick in range(10):
        cable.write(frame(b"\x02 a longer status"))
        link.send(DRIVE, tick / 30)
        assert link.poll(tick / 30) is Trouble.WRONG_VERSION
    assert [type(packet) for packet in heard(cable)] == [Hello]


def test_a_wire_that_echoes_is_no_board(wire):
    link, cable = wire
    for tick in range(100):
        cable.write(cable.read())
        assert isinstance(link.poll(tick / 30), Trouble)


def test_one_status_over_and_over_is_no_sign_of_life(wire):
    link, cable = wire
    [hello] = heard(cable)
    answers = []
    for tick in range(5):
        cable.write(encode(StatusPacket(hello.session, 1, 0, 0, Status())))
        answers.append(link.poll(tick / 30))
    assert answers[0] == Status()
    assert isinstance(answers[3], Trouble) and isinstance(answers[4], Trouble)


def test_a_full_output_buffer_neither_blocks_nor_replays_old_commands(emulator):
    with closing(Rig(emulator)) as rig:
        rig.connect()
        with os.fdopen(os.open(emulator.port, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK), "wb", buffering=0) as jam:
            rig.link.send(Command(forward=999, kick=100), rig.now)
            while jam.write(b"x" * 100):
                pass
            for _ in range(50):
                rig.link.send(Command(forward=999), rig.now)
        rig.now += 0.2
        rig.tick(STOP)
        rig.connect(STOP)
        assert emulator.kick_count == 0
        assert all(command.forward != 999 for command in emulator.commands)
        rig.tick()
        assert rig.moving


def test_a_command_takes_the_place_of_those_still_waiting_to_go(rig, monkeypatch):
    # A pty always says that nothing waits, so a UART's queue is played here.
    queue = []
    monkeypatch.setattr(serial.Serial, "out_waiting", property(lambda port: len(queue)))
    monkeypatch.setattr(serial.Serial, "write", lambda port, data: queue.append(data))
    monkeypatch.setattr(serial.Serial, "reset_output_buffer", lambda port: queue.clear())
    for speed in 1, 2, 3:
        rig.link.send(Command(speed), rig.now)
    assert [decode(payload).command for payload in Deframer().feed(b"".join(queue))] == [Command(3)]


def test_a_termios_error_counts_as_unplugged(rig, monkeypatch):
    def vanish(port):
        raise termios.error(errno.EIO, "Input/output error")

    monkeypatch.setattr(serial.Serial, "out_waiting", 1)
    monkeypatch.setattr(serial.Serial, "reset_output_buffer", vanish)
    rig.link.send(DRIVE, rig.now)
    assert rig.link.poll(rig.now) is Trouble.UNPLUGGED


@pytest.mark.parametrize("method", ["open", "close"])
def test_ticks_go_on_while_the_port_hangs_in(rig, monkeypatch, method):
    entered, released, real = threading.Event(), threading.Event(), getattr(serial.Serial, method)

    def hang(port):
        entered.set()
        assert released.wait(20), "a tick waited for the port"
        real(port)

    monkeypatch.setattr(serial.Serial, method, hang)
    rig.board.unplug()
    rig.tick(count=2)
    assert entered.wait(20)
    rig.board.plug()
    assert rig.tick(count=30) is Trouble.UNPLUGGED
    released.set()
    assert rig.connect().moving


def test_replugging_leaks_no_descriptor(rig):
    before = open_descriptors()
    for _ in range(10):
        rig.board.plug()
        assert rig.tick() is Trouble.UNPLUGGED
        rig.connect()
    assert open_descriptors() <= before


def test_a_long_run_wraps_the_counters_and_does_not_grow(emulator):
    def run(ticks):
        for tick in ticks:
            link.send(Command(tick % 1000), tick / 15)
            assert emulator.step(tick / 15).forward == tick % 1000

    with SerialLink(emulator.port) as link:
        emulator.step(0)
        run(range(1, 62_000))
        tracemalloc.start()
        run(range(62_000, 64_000))
        before = tracemalloc.get_traced_memory()[0]
        run(range(64_000, 68_000))
        grown = tracemalloc.get_traced_memory()[0] - before
        tracemalloc.stop()
    assert emulator.command_count == 67_999
    assert grown < 20_000


def test_the_emulator_in_a_thread_fires_an_armed_kick_when_it_holds_the_ball():
    with Emulator().start() as emulator, SerialLink(emulator.port) as link:
        emulator.status = Status(ball_held=True, line=-100)
        deadline = time.monotonic() + 20
        while not emulator.kick_count or link.poll(time.monotonic()) != emulator.status:
            assert time.monotonic() < deadline
            link.send(Command(auto_kick=30), time.monotonic())
            time.sleep(0.01)
    assert emulator.outputs == STOP
