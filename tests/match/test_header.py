"""Real gpiozero on a stand-in for lgpio, with the chips that different Pis and kernels have."""

import sys
from contextlib import closing
from unittest.mock import MagicMock

import pytest

from onboard.match.controls import header
from onboard.match.controls.referees import Call, open_referee
from onboard.support.errors import InputError
from tests.needs import need_module

SYSTEM = "gpio-brcmstb@107d508500"


@pytest.fixture
def lgpio(tmp_path, monkeypatch):
    need_module("gpiozero")
    from gpiozero import Device
    from gpiozero.pins.local import LocalPiFactory

    lgpio = MagicMock(SET_PULL_DOWN=64, SET_PULL_NONE=128)
    lgpio.gpiochip_open = lambda chip: 100 + chip
    lgpio.gpio_get_mode.return_value = 0
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(header, "DEVICES", tmp_path)
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda factory: 0xD04170)
    yield lgpio
    if Device.pin_factory:
        Device.pin_factory.close()
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize(
    ("labels", "chip"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: SYSTEM, 4: "pinctrl-rp1"}, 4),
        ({10: SYSTEM, 11: SYSTEM, 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_referees_pin_is_read_on_the_header_whatever_its_number(lgpio, tmp_path, labels, chip):
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    lgpio.gpio_get_chip_info = lambda handle: [0, 54, f"gpiochip{handle - 100}", labels[handle - 100]]
    lgpio.gpio_read = lambda handle, pin: (handle, pin) == (100 + chip, 17)
    with closing(open_referee("pin:17")) as referee:
        assert referee.poll(None, 0) is Call.PLAY
        lgpio.gpio_claim_input.assert_called_with(100 + chip, 17, lgpio.SET_PULL_DOWN)


def test_the_message_says_why_lgpio_failed(lgpio, tmp_path):
    (tmp_path / "gpiochip0").touch()
    lgpio.gpiochip_open = MagicMock(side_effect=Exception("can not open gpiochip"))
    with pytest.raises(InputError, match=r"can not open gpiochip.*group gpio"):
        open_referee("pin:17")
