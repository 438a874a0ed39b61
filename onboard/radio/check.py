"""The doctor's check of the radio."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from onboard.radio.freshness import MAX_ROUND_TRIP
from onboard.radio.link import MESSAGES_A_SECOND, Counts, Radio, open_radio
from onboard.radio.message import ATTACKS, UNDECIDED, Message
from onboard.radio.settings import RadioSettings
from onboard.support.errors import InputError

_WAIT_SECONDS, _MEASURE_SECONDS = 5.0, 2.0
_TICK = 1 / 60
_GOOD_SHARE = 0.6
_GARBAGE_BYTES = 200
_MOVE_CLOSER = "Move the robots closer to each other or to the router, or choose another channel."


class Verdict(NamedTuple):
    result: Literal["ok", "warn", "fail", "skip"]
    found: str
    remedy: str = ""


def check_radio(settings: RadioSettings | None, folder: Path, number: int, attack: str | None) -> Verdict:
    """Talk to the teammate for a few seconds, as a robot that is not playing. `attack` is a colour, or None."""
    if settings is None:
        return Verdict("skip", "the profile has no [radio]")
    try:
        radio = open_radio(settings, folder)
    except InputError as error:
        return Verdict("fail", f"{error.source}: {error.cause}", error.remedy)
    with closing(radio):
        return examine(radio, Message(number, ATTACKS[attack]), time.monotonic, time.sleep)


def examine(radio: Radio, own: Message, clock: Callable[[], float], sleep: Callable[[float], object]) -> Verdict:
    deadline, first_heard, mate = clock() + _WAIT_SECONDS, None, None
    while (now := clock()) < deadline:
        radio.send(own, now)
        mate = radio.poll(now) or mate
        if radio.counts.accepted and first_heard is None:
            first_heard, deadline = now, now + _MEASURE_SECONDS
        sleep(_TICK)
    if problem := radio.problem:
        return Verdict("fail", *problem)
    if mate is None:
        return _unheard(radio.counts)
    rate = min(radio.counts.accepted / _MEASURE_SECONDS, MESSAGES_A_SECOND)
    found = f"{rate:.0f} of {MESSAGES_A_SECOND} messages a second, {1000 * radio.round_trip:.0f} ms there and back"
    if rate < _GOOD_SHARE * MESSAGES_A_SECOND:
        return Verdict("warn", f"only {found}", _MOVE_CLOSER)
    undecided = UNDECIDED in (own.attack, mate.attack)
    goals = "a robot has not chosen its goal yet" if undecided else "both attack the same goal"
    return Verdict("ok", f"{found}; {goals}")


def _unheard(counts: Counts) -> Verdict:
    if counts.accepted:
        return Verdict("warn", "the teammate answered, and then went silent", _MOVE_CLOSER)
    if counts.old:
        found = f"the teammate does not hear this robot, or its answers take over {MAX_ROUND_TRIP:g} s"
        return Verdict("fail", found, "Check the teammate's [radio] settings, and the wires of both radios.")
    if counts.foreign:
        remedy = "Copy one key file to both robots, and install the same version of omnipass on both."
        return Verdict("fail", "the messages that arrive are not signed with this team's key", remedy)
    if counts.reflected:
        remedy = "Give the teammate's address as `udp`, not this robot's. On a serial radio, switch its echo off."
        return Verdict("fail", "this robot hears only its own messages", remedy)
    if counts.bytes > _GARBAGE_BYTES:
        return Verdict("fail", "only garbage arrives", "Check that `baud` is the speed that the radio is set to.")
    remedy = "Start `onboard run` on the teammate, and try again. If it is running, check [radio] in both profiles."
    return Verdict("warn", "the teammate is silent", remedy)
