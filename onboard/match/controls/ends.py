"""Which goal the robot attacks, which changes at half-time."""

import math
from contextlib import suppress
from pathlib import Path
from typing import get_args

from firmware_protocol.messages import Button, Status
from onboard.match.controls.referees import Call
from onboard.match.controls.switches import Pin, Presses, pin_number
from onboard.match.settings import GoalColour
from onboard.support.errors import InputError
from onboard.vision.sightings import Scene

QUESTION = "Put the robot on the field, facing the goal to attack, and press its goal button."
LOOK_SECONDS = 1.0
"""How long after a press the robot looks for the goal that it faces. The hand may hide it at first."""
HAND_SECONDS = 1.0
"""How long a robot that was waiting for its end stays still after the answer, so that the hand is clear."""
_CLEARLY_AHEAD = 0.6
_OTHER: dict[GoalColour, GoalColour] = {"yellow": "blue", "blue": "yellow"}


def faced_goal(scene: Scene) -> GoalColour | None:
    """The goal ahead. If that one is hidden, the goal behind tells as much. None if the robot faces a side."""
    yellow, blue = (math.cos(goal.bearing) if goal else 0.0 for goal in (scene.yellow, scene.blue))
    if abs(yellow - blue) < _CLEARLY_AHEAD:
        return None
    return "yellow" if yellow > blue else "blue"


class Ends:
    """A press of the board's goal button means "attack the goal that I face now", whatever came before.

    With no `attack`, the end is not `known` until a press. The answer is kept in the file `memory`, for a restart
    after a crash. That file must be in RAM: then it cannot delay a tick, or last until another match.
    """

    def __init__(self, attack: GoalColour | None, memory: Path | None = None) -> None:
        self._presses, self._memory = Presses(Button.SWITCH_GOAL), memory
        attack = attack or self._recall()
        self.attack: GoalColour = attack or "yellow"
        self.known = attack is not None
        self._known_at = -math.inf if self.known else math.inf
        self._look_until, self._pause = -math.inf, 0.0

    def poll(self, status: Status | None, call: Call, scene: Scene, now: float) -> GoalColour:
        """In play a press is ignored, as another robot may have made it."""
        if self._presses.pressed(status, now) and (call is not Call.PLAY or not self.known):
            self._look_until, self._pause = now + LOOK_SECONDS, 0.0 if self.known else HAND_SECONDS
            self._known_at = math.inf  # A press that finds no goal must not leave the old end in force.
            self.forget()
        if now <= self._look_until and (faced := faced_goal(scene)):
            self.attack, self._known_at, self._look_until = faced, now + self._pause, -math.inf
            if self._memory:
                with suppress(OSError):  # The next start then asks again.
                    self._memory.write_bytes(faced.encode())
        self.known = now >= self._known_at
        return self.attack

    def forget(self) -> None:
        """Make the next start ask again."""
        if self._memory:
            with suppress(OSError):
                self._memory.unlink()

    def close(self) -> None:
        pass

    def _recall(self) -> GoalColour | None:
        kept = self._memory.read_bytes() if self._memory and self._memory.is_file() else b""
        return next((colour for colour in get_args(GoalColour) if colour.encode() == kept), None)


class FixedEnds(Ends):
    """For a robot with no goal button or switch."""

    def poll(self, status: Status | None, call: Call, scene: Scene, now: float) -> GoalColour:
        return self.attack


class SwitchedEnds(Ends):
    """A switch on a pin of the Pi. While it is high, the robot attacks the other goal."""

    def __init__(self, attack: GoalColour, pin: Pin) -> None:
        super().__init__(attack)
        self._first, self._pin = attack, pin
        self.poll(None, Call.STOP, Scene(), 0.0)

    def poll(self, status: Status | None, call: Call, scene: Scene, now: float) -> GoalColour:
        if call is not Call.PLAY:
            self.attack = _OTHER[self._first] if self._pin.is_high() else self._first
        return self.attack

    def close(self) -> None:
        self._pin.close()


def open_ends(source: str, attack: GoalColour) -> Ends:
    name = source.strip().lower()
    if name == "button":
        return Ends(attack)
    if name == "none":
        return FixedEnds(attack)
    if (pin := pin_number(source)) is None:
        raise InputError("swap_ends", f"cannot be {source!r}", "Give button, or pin:GPIO for a switch, or none.")
    return SwitchedEnds(attack, Pin(pin))
