"""The example sketch on every board that the manual names. Only the Uno and Leonardo have their real cores here."""

import functools
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from firmware_protocol.messages import STOP, Button, Command, Status
from tests.firmware.c_library import LIBRARY
from tests.firmware.rig import DRIVE, Rig
from tests.firmware.stand_in import BOARDS, SKETCH, StandIn, Wiring, build_stand_in
from tests.firmware.uno import build_sketch
from tests.needs import need_tool

FULL_CELL_MV = 4350
"""Of the high-voltage kind."""
every_board = pytest.mark.parametrize("name", BOARDS)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return functools.cache(lambda name: build_stand_in(tmp_path_factory.mktemp("core"), BOARDS[name]))


@pytest.fixture
def start(name, built, tmp_path):
    return functools.partial(StandIn, shutil.copy(built(name), tmp_path), Wiring.of(BOARDS[name]))


@pytest.fixture
def rig(start):
    with closing(Rig(start())) as rig:
        rig.idle(0.3)
        yield rig.connect(STOP)
    assert rig.board.state.misused == 0, "a pin was used for something that it cannot do"


@every_board
def test_the_wiring_table_harms_no_pin_and_starts_no_motor_at_boot(name):
    facts, wiring = BOARDS[name], Wiring.of(BOARDS[name])
    assert wiring.volts == facts.volts
    assert wiring.pin_mv(wiring.cells * FULL_CELL_MV) <= (facts.adc_most_mv or facts.volts * 1000)
    powered = [*wiring.pwm, wiring.dribbler, wiring.kicker]
    pins = [*powered, *wiring.direction, wiring.ball, *wiring.buttons, *wiring.lines, wiring.battery]
    assert len(set(pins)) == len(pins)
    assert not set(powered) & facts.high_at_boot


@every_board
@pytest.mark.parametrize("battery_mv", [11_100, 16_800])
def test_the_battery_is_read_right(start, battery_mv):
    with closing(Rig(start(battery_mv))) as rig:
        assert rig.connect(STOP).tick(STOP) == Status(battery=pytest.approx(battery_mv, rel=0.005))


@every_board
def test_each_wire_of_the_table_does_its_job(rig):
    board, wiring = rig.board, rig.board.wiring
    board.ground(wiring.ball, wiring.buttons[0], wiring.lines[1])
    assert rig.tick(STOP, count=2)[:3] == (True, pytest.approx(2094, abs=2), Button.PLAY)
    board.ground(wiring.buttons[1], wiring.lines[0], wiring.lines[2])
    assert rig.tick(STOP, count=2)[:3] == (False, pytest.approx(-1047, abs=2), Button.SWITCH_GOAL)
    rig.tick(Command(forward=750, dribbler=True, kick=100))
    assert (board.duties, board.state.levels[wiring.dribbler]) == ([-104, -90, 90, 104], 200)
    rig.idle(0.075)
    assert not board.moving


@every_board
def test_reports_do_not_lengthen_a_kick(rig):
    for power in range(30, 100, 7):
        rig.tick(Command(kick=power))
        rig.tick(STOP, count=10)
        began, ended = rig.board.kicker_edges[-2:]
        assert ended - began == pytest.approx(power * 1e-4, abs=0.0003)


@every_board
def test_a_host_that_stops_reading_does_not_hang_the_board(rig):
    rig.board.state.host_reads = False
    rig.idle(1)
    rig.board.state.host_reads = True
    rig.tick(count=6)
    assert rig.moving and not rig.board.state.restarted_at_us


@every_board
def test_a_hung_loop_switches_motors_and_kicker_off(rig):
    rig.link.send(DRIVE._replace(kick=100), rig.now)
    rig.idle(0.003)
    assert rig.board.moving and rig.board.kicking
    rig.board.state.hung = True
    rig.idle(0.045)
    assert rig.board.state.restarted_at_us and not rig.board.moving and not rig.board.kicking


def test_a_battery_that_would_destroy_the_pin_does_not_compile(tmp_path):
    sketch = tmp_path / "Robot.ino"
    sketch.write_text((SKETCH / "Robot.ino").read_text().replace("FULL_BATTERY_MV = 16800", "FULL_BATTERY_MV = 25200"))
    build_stand_in(tmp_path, BOARDS["Pico"], sketch)
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        build_stand_in(tmp_path, BOARDS["Uno"], sketch)
    assert "would destroy the pin" in refusal.value.stderr


def test_a_leonardo_in_simavr_restarts_into_its_bootloader_for_an_upload(simulator, tmp_path):
    source = Path(__file__).with_name("leonardo.c")
    subprocess.run(["gcc", "-I/usr/include/simavr", source, "-o", tmp_path / "upload", "-lsimavr"], check=True)
    printed = subprocess.check_output([tmp_path / "upload", build_sketch(tmp_path, board="leonardo")], text=True)
    while_open, once_closed, bootloader_key = printed.split()[-3:]
    assert (while_open, once_closed, bootloader_key) == ("0", "1", "7777")


@pytest.mark.parametrize("processor", ["cortex-m0plus", "cortex-m4", "cortex-m7"])
def test_the_library_compiles_for_arm_and_needs_nothing_but_maths(tmp_path, processor):
    flags = [f"-mcpu={processor}", "-mthumb", "-Os", "-std=c99", "-Wall", "-Wextra", "-Wconversion", "-Wcast-align"]
    joined = ["-Werror", "-r", "-nostdlib", *LIBRARY.glob("src/*.c"), "-o", tmp_path / "omnipass.o"]
    subprocess.run([need_tool("arm-none-eabi-gcc"), *flags, *joined], check=True)
    needed = subprocess.check_output(["arm-none-eabi-nm", "-uj", tmp_path / "omnipass.o"], text=True).split()
    assert {name for name in needed if not name.startswith(("__aeabi", "mem"))} == {"cosf", "sinf"}
