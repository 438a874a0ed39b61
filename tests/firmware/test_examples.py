"""The Python in docs/guide/firmware.md, run as it stands."""

import re
import runpy
import time
from contextlib import closing
from pathlib import Path

import pytest

from firmware_protocol.link import Board
from firmware_protocol.messages import Command, Status
from firmware_protocol.trouble import Trouble
from firmware_protocol.virtual_port import VirtualPort
from tests.match.rig import wait_until
from tests.needs import need_module

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/guide/firmware.md").read_text()
LINK_EXAMPLE, DRIVER_EXAMPLE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_link_example_drives_the_emulator(capsys):
    exec(LINK_EXAMPLE, {})
    assert capsys.readouterr().out.splitlines()[-1] == str(Command(forward=200, dribbler=True))


def test_the_driver_example_steers_and_stops_by_itself(monkeypatch):
    need_module("gpiozero")
    from gpiozero import Device
    from gpiozero.pins.mock import MockFactory, MockPWMPin

    pins = MockFactory(pin_class=MockPWMPin)
    monkeypatch.setattr(Device, "pin_factory", pins)
    exec(DRIVER_EXAMPLE, names := {})
    driver = names["Driver"]()
    assert isinstance(driver, Board)
    driver.send(Command(forward=500, turn=2500), 0)
    deadline = time.monotonic() + 20
    while any(wheel.value for wheel in driver.wheels):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    driver.close()
    assert [max(state for _, state in pins.pin(number).states) for number in (5, 20)] == pytest.approx([0.3, 0.7])


def test_the_driver_for_a_teams_own_protocol_talks_names_silence_and_stops(monkeypatch):
    example = runpy.run_path(str(ROOT / "examples/own_protocol.py"))["Driver"]
    with closing(VirtualPort()) as board:
        monkeypatch.setitem(example.__init__.__globals__, "PORT", board.port)
        driver = example()
        assert isinstance(driver, Board) and driver.poll(0) is Trouble.SILENT
        board.write(b"\xff boot\r\nS 0 0 11800\r\nS 1 2 117")
        assert driver.poll(1) == Status(battery=11_800)
        board.write(b"00\r\nS 1 x 1\r\n")
        assert driver.poll(1.03) == Status(ball_held=True, buttons=2, battery=11_700)
        driver.send(Command(200, 0, -500, True), 1.03)
        assert board.read() == b"\nV 200 0 -500 1 0 0\n"
        assert driver.poll(1.13) is Trouble.SILENT

        board.plug()
        assert Trouble.UNPLUGGED in [driver.poll(2), driver.poll(2)]
        wait_until(lambda: driver.poll(3) is Trouble.SILENT)
        driver.close()
        assert board.read() == b"\nV 0 0 0 0 0 0\n"


def test_every_trouble_is_explained():
    for trouble in Trouble:
        assert f"`{trouble}`" in PAGE and trouble.cause and trouble.remedy
