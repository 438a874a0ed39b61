"""Which goal the robot attacks, which changes at half-time."""

import math

from firmware_protocol.messages import Button, Status
from onboard.match.controls.ends_note import EndsNote
from onboard.match.controls.referees import Call
from onboard.match.controls.switches import Pin, Presses, pin_number
from onboard.match.settings import GoalColour
from onboard.support.errors import InputError

ANSWER_SECONDS = 2.0
"""How long a robot that did not know its end waits for a further press."""
_OTHER: dict[GoalColour, GoalColour] = {"yellow": "blue", "blue": "yellow"}


def question(attack: GoalColour) -> str:
    return f"Press the goal button once to attack {_OTHER[attack]}, or twice, slowly, to attack {attack}."


class Ends:
    """The board's button changes ends, except while the robot is playing to a referee.

    An earlier run's `note` may be of this match or the last, so the end is not `known` until the button is pressed.
    """

    def __init__(self, attack: GoalColour, note: EndsNote | None = None) -> None:
        self._presses = Presses(Button.SWITCH_GOAL)
        self._first, self._note = attack, note
        self._known_at = math.inf
        self.attack = _OTHER[attack] if note and note.same_half else attack
        self.known = not note or note.same_half or not note.found

    def poll(self, status: Status | None, call: Call, now: float) -> GoalColour:
        if self._presses.pressed(status, now) and (call is not Call.PLAY or not self.known):
            self.attack, self._known_at = _OTHER[self.attack], now + ANSWER_SECONDS
            if self._note:
                self._note.keep(self.attack != self._first)
        self.known = self.known or now >= self._known_at
        return self.attack

    def close(self) -> None:
        if self._note:
            self._note.close()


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


def open_ends(source: str, attack: GoalColour, note: EndsNote | None = None) -> Ends:
    if source.strip().lower() == "button":
        return Ends(attack, note)
    if (pin := pin_number(source)) is None:
        raise InputError("swap_ends", f"cannot be {source!r}", "Give button, or pin:GPIO for a switch.")
    return SwitchedEnds(attack, Pin(pin))
