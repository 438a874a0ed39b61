"""Where play and stop come from."""

import difflib
import math
import re
from enum import Enum, auto
from typing import Protocol

from firmware_protocol.discovery import REFEREE_MODEL, is_auto, usb_ports
from firmware_protocol.messages import Button, Status
from firmware_protocol.port import Port
from onboard.match.controls.switches import Pin, Presses, pin_number
from onboard.support.errors import InputError

MODULE_BAUD = 115_200
DEAF_SECONDS = 0.25
"""A press of the button could begin and end in a pause between ticks that is longer than this."""
UNHEARD = (
    "The module sends a message only when the referee starts or stops play. Over USB, it needs firmware newer than "
    "fw-v0.97. Before the match, press play in the referee's app, and check that the robot starts. If it does not, "
    "update the module, or connect its OUT1 to a GPIO pin."
)
"""An open serial port does not show that the robot would ever hear the referee."""
_LONGEST_LINE = 200
_MOST_LINES = 32
"""Only so many of the newest lines are looked at closely, so that a chattering port cannot slow the tick."""


class Call(Enum):
    PLAY = auto()
    STOP = auto()
    LOST = auto()
    """The referee cannot be heard."""
    FREE_PLAY = auto()
    """There is no referee, so there is no half-time to wait for either."""


class Referee(Protocol):
    def poll(self, status: Status | None, now: float) -> Call:
        """Return the call in force, without waiting. `status` is None while the board is in trouble."""

    def close(self) -> None: ...


class NoReferee:
    def poll(self, status: Status | None, now: float) -> Call:
        return Call.FREE_PLAY

    def close(self) -> None:
        pass


class PinReferee(Pin):
    """The referee module's output: high for play."""

    def poll(self, status: Status | None, now: float) -> Call:
        return Call.PLAY if self.is_high() else Call.STOP


class ButtonReferee:
    """The board's play button: one press plays, the next stops."""

    def __init__(self) -> None:
        self._presses = Presses(Button.PLAY)
        self._playing = False
        self._polled_at = -math.inf

    def poll(self, status: Status | None, now: float) -> Call:
        paused, self._polled_at = now - self._polled_at > DEAF_SECONDS, now
        self._playing ^= self._presses.pressed(status, now)
        if status is None or paused:  # A press to stop may have gone unheard.
            self._playing = False
        return Call.PLAY if self._playing else Call.STOP

    def close(self) -> None:
        pass


class SerialReferee:
    """The referee module's lines PLAY and STOP. It speaks only on a change, so what was not heard counts as STOP."""

    def __init__(self, path: str) -> None:
        self._port = Port(path, MODULE_BAUD)
        self._call = Call.STOP
        self._unfinished = b""
        if trouble := self._port.trouble:
            self._port.close()
            remedy = "Give pin:GPIO, usb, the referee module's serial port, button or none."
            raise InputError(f"referee {path}", trouble.cause, remedy)

    def poll(self, status: Status | None, now: float) -> Call:
        if self._port.trouble:
            self._port.reopen(now)
        heard = self._unfinished + self._port.read().upper()
        if self._port.trouble:
            self._call, self._unfinished = Call.STOP, b""
            return Call.LOST
        _, stop, since = heard.rpartition(b"STOP")  # Noise round a STOP, or a lost line end, must not hide it.
        if stop:
            self._call = Call.STOP
        *lines, unfinished = since.replace(b"\r", b"\n").split(b"\n")
        self._unfinished = unfinished[-_LONGEST_LINE:]
        for line in lines[-_MOST_LINES:]:
            self._call = _call_in(line[-_LONGEST_LINE:]) or self._call
        return self._call

    def close(self) -> None:
        self._port.close()


def _call_in(line: bytes) -> Call | None:
    word = re.sub(rb"[^!-~]", b"", line)
    if word == b"PLAY":
        return Call.PLAY
    one_letter_from_stop = 3 <= len(word) <= 5 and difflib.SequenceMatcher(None, word, b"STOP").ratio() >= 0.75
    return Call.STOP if one_letter_from_stop else None


def open_referee(source: str) -> Referee:
    name = source.strip().lower()
    if name == "none":
        return NoReferee()
    if name == "button":
        return ButtonReferee()
    if (pin := pin_number(name)) is not None:
        return PinReferee(pin)
    if is_auto(name.removeprefix("serial:")):
        raise InputError(f"referee {source}", "`auto` finds only the motor board", "For the module on USB, give usb.")
    if name == "usb" and len(modules := module_ports(source)) != 1:
        if not modules:
            raise InputError("referee usb", "no referee module is plugged in", "Check its USB cable.")
        cause = f"{' and '.join(modules)} all look like the referee module"
        raise InputError("referee usb", cause, "Give the module's own name from /dev/serial/by-id/ instead.")
    return SerialReferee(module_ports(source)[0])


def module_ports(source: str) -> list[str]:
    """The ports that a referee's name may stand for. `usb` is the module under whatever name it got at this boot."""
    if source.strip().lower() == "usb":
        return [port.name for port in usb_ports() if port.model == REFEREE_MODEL]
    return [source.removeprefix("serial:")]
