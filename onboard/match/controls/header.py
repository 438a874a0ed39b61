"""The Pi's 40-pin header. Its chip's number changes from kernel to kernel, and gpiozero only tries 0 and 4."""

import os
from pathlib import Path
from typing import Any

DEVICES = Path("/dev")
_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


def use_header() -> None:
    """Point gpiozero at the header, unless it already has pins or this machine has no such header.

    Call this before making any gpiozero device. It raises whatever lgpio raises, where gpiozero would hide that.
    """
    from gpiozero import Device

    chips = sorted(int(path.name.removeprefix("gpiochip")) for path in DEVICES.glob("gpiochip[0-9]*"))
    if Device.pin_factory is not None or "GPIOZERO_PIN_FACTORY" in os.environ or not chips:
        return
    import lgpio

    for chip in chips:
        handle = lgpio.gpiochip_open(chip)
        if lgpio.gpio_get_chip_info(handle)[-1] in _LABELS:
            Device.pin_factory = _factory(chip, handle)
            return
        lgpio.gpiochip_close(handle)


def _factory(chip: int, handle: int) -> Any:
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin

    # gpiozero 2.0.1 ignores `chip=`, so this does the work of its constructor.
    factory = LGPIOFactory.__new__(LGPIOFactory)
    super(LGPIOFactory, factory).__init__()
    factory._handle, factory._chip, factory.pin_class = handle, chip, LGPIOPin
    return factory
