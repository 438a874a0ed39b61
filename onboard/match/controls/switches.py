"""Things that a person or the referee module can set: a button on the board, and a pin on the Pi."""

import re
import warnings

from firmware_protocol.messages import Button, Status
from onboard.match.controls.header import use_header
from onboard.support.errors import InputError

BOUNCE_SECONDS = 0.1


class Presses:
    """Finds presses of one of the board's buttons. One that is down from the start is stuck, not pressed."""

    def __init__(self, button: Button) -> None:
        self._bit = int(button)
        self._was_down = True
        self._released_at: float | None = None

    def pressed(self, status: Status | None, now: float) -> bool:
        if status is None:
            self._was_down, self._released_at = True, None
            return False
        down, was_down = bool(status.buttons & self._bit), self._was_down
        self._was_down = down
        if down and not was_down:
            bounced = self._released_at is not None and now - self._released_at < BOUNCE_SECONDS
            self._released_at = now
            return not bounced
        if was_down and self._released_at is not None:
            self._released_at = now
        return False


def pin_number(name: str) -> int | None:
    """Read `pin:17`, `gpio:17` or `GPIO17`."""
    named = re.fullmatch(r"(?:pin|gpio)[: ]?([0-9]{1,2})", name.strip().lower())
    return int(named[1]) if named else None


class Pin:
    """A GPIO input that is pulled down, so that a wire that comes off reads low."""

    def __init__(self, number: int) -> None:
        try:
            import gpiozero
        except ImportError:
            raise InputError(f"GPIO {number}", "needs gpiozero", "Run `sudo apt install python3-gpiozero`.") from None
        try:
            with warnings.catch_warnings(action="ignore"):
                use_header()
                self._device = gpiozero.InputDevice(number, pull_up=False)
        except ImportError as error:
            remedy = "Pins work only on a Raspberry Pi. If this is a Pi, run `sudo apt install python3-lgpio`."
            raise InputError(f"GPIO {number}", f"cannot be read ({error})", remedy) from None
        except Exception as error:  # Each of gpiozero's pin libraries raises its own kind.
            remedy = (
                "Give a free GPIO number, not the pin's position on the header. "
                "Your user must be in the group gpio, and be able to write in the working folder."
            )
            raise InputError(f"GPIO {number}", f"cannot be read ({error})", remedy) from None

    def is_high(self) -> bool:
        return bool(self._device.is_active)

    def close(self) -> None:
        self._device.close()
