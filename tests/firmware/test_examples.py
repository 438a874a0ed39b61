"""The Python in docs/firmware.md, run as it stands."""

import re
import time
from pathlib import Path

import pytest

from firmware_protocol.link import Board
from firmware_protocol.messages import Command
from firmware_protocol.trouble import Trouble
from tests.needs import need_module

PAGE = (Path(__file__).parents[2] / "docs/firmware.md").read_text()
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


def test_every_trouble_is_explained():
    for trouble in Trouble:
        assert f"`{trouble}`" in PAGE and trouble.cause and trouble.remedy
