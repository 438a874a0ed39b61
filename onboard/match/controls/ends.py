"""Which goal the robot attacks, which changes at half-time."""

from contextlib import suppress
from pathlib import Path

from firmware_protocol.messages import Button, Status
from onboard.match.controls.referees import Call
from onboard.match.controls.switches import Pin, Presses, pin_number
from onboard.match.settings import GoalColour
from onboard.support.errors import InputError

_OTHER: dict[GoalColour, GoalColour] = {"yellow": "blue", "blue": "yellow"}


class Ends:
    """The board's button changes ends, except while the referee says play.

    With a `memory` folder, the change outlives a restart of the program.
    """

    def __init__(self, attack: GoalColour, memory: Path | None = None) -> None:
        self._presses = Presses(Button.SWITCH_GOAL)
        self._first = attack
        self._note = memory / f"changed-ends-from-{attack}" if memory else None
        self.attack = _OTHER[attack] if self._note and self._note.exists() else attack

    def poll(self, status: Status | None, call: Call, now: float) -> GoalColour:
        if self._presses.pressed(status, now) and call is not Call.PLAY:
            self.attack = _OTHER[self.attack]
            self._remember()
        return self.attack

    def close(self) -> None:
        pass

    def _remember(self) -> None:
        with suppress(OSError):
            if self._note and self.attack == self._first:
                self._note.unlink()
            elif self._note:
                self._note.touch()


class SwitchedEnds(Ends):
    """A switch on a pin of the Pi: high attacks the other goal. Its lever shows which, and outlives a battery."""

    def __init__(self, attack: GoalColour, pin: Pin) -> None:
        super().__init__(attack)
        self._pin = pin
        self.poll(None, Call.STOP, 0.0)

    def poll(self, status: Status | None, call: Call, now: float) -> GoalColour:
        if call is not Call.PLAY:
            self.attack = _OTHER[self._first] if self._pin.is_high() else self._first
        return self.attack

    def close(self) -> None:
        self._pin.close()


def open_ends(source: str, attack: GoalColour, memory: Path | None = None) -> Ends:
    if source.strip().lower() == "button":
        return Ends(attack, memory)
    if (pin := pin_number(source)) is None:
        raise InputError("swap_ends", f"cannot be {source!r}", "Give button, or pin:GPIO for a switch.")
    return SwitchedEnds(attack, Pin(pin))
