"""A log's sightings through the robot's own code again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from firmware_protocol.messages import STOP, Command
from onboard.logs.reader import Entry, printable
from onboard.match.pilot import Pilot
from onboard.match.ticks import Situation, Stop
from onboard.players import View

LISTED = 20


class Replayed(NamedTuple):
    entry: Entry
    seconds: float
    command: Command | None
    """What the code commands now. None from a gap in the log to the next stop, as the robot's memory is unknown."""
    view: View | None = None
    """What the robot believed."""

    @property
    def differs(self) -> bool:
        return self.command is not None and self.command != self.entry.tick.command.command()


def replay(entries: Iterable[Entry], pilot: Pilot, compare: bool = True) -> Iterator[Replayed]:
    """The belief follows the commands in the log, because those are what moved the robot."""
    expected, in_step, start_ns = 1, True, None
    for entry in entries:
        situation = entry.tick.situation()
        in_step = situation.starts_afresh or (in_step and entry.tick.number == expected)
        expected = entry.tick.number + 1
        start_ns = entry.time_ns if start_ns is None else start_ns
        pilot.track(situation if in_step else Situation(Stop.ERROR, situation.attack))
        command = pilot.guard(pilot.decide()) if compare and in_step else None
        pilot.sent(entry.tick.command.command())
        yield Replayed(entry, (entry.time_ns - start_ns) / 1e9, command, pilot.view())


@dataclass
class Comparison:
    ticks: int = 0
    played: int = 0
    compared: int = 0
    differences: int = 0
    seconds: float = 0.0
    first_differences: list[Replayed] = field(default_factory=list)
    stops: dict[str, int] = field(default_factory=dict)
    """How many times each reason began."""
    first_faults: list[Replayed] = field(default_factory=list)
    _stop: str = ""

    def add(self, replayed: Replayed) -> None:
        self.ticks += 1
        self.played += not replayed.entry.tick.stop
        self.compared += replayed.command is not None
        self.seconds = replayed.seconds
        if replayed.differs:
            self.differences += 1
            if self.differences <= LISTED:
                self.first_differences.append(replayed)
        before, self._stop = self._stop, replayed.entry.tick.stop
        if self._stop and self._stop != before:
            self.stops[self._stop] = self.stops.get(self._stop, 0) + 1
            if self._stop not in (Stop.REFEREE, Stop.SHUTDOWN) and len(self.first_faults) < LISTED:
                self.first_faults.append(replayed)

    def fields(self) -> dict[str, object]:
        counts = {"ticks": self.ticks, "compared": self.compared, "differences": self.differences}
        listed = [replayed.entry.tick.number for replayed in self.first_differences]
        return {**counts, "first_different_ticks": listed, "seconds": round(self.seconds, 3), "stops": self.stops}

    def report(self) -> str:
        lines = [f"{self.ticks} ticks over {self.seconds:.1f} s."]
        for fault in self.first_faults:
            cause = fault.entry.tick.detail.strip().rpartition("\n")[2]
            lines.append(f"{_when(fault)} stopped: {fault.entry.tick.stop}. {printable(cause)}".rstrip())
        for replayed in self.first_differences:
            sent, now = replayed.entry.tick.command.command(), replayed.command or STOP
            lines.append(f"{_when(replayed)} the robot sent {in_words(sent)}; replay gives {in_words(now)}")
        if self.stops:
            lines.append(f"Stops: {', '.join(f'{name} {count}×' for name, count in self.stops.items())}.")
        if not self.compared:
            return "\n".join([*lines, "No command was compared."])
        if self.compared < self.ticks:
            lines.append(f"The log has a gap, so {self.ticks - self.compared} ticks after it cannot be compared.")
        verdict = f"{self.differences} of {self.compared} commands differ."
        return "\n".join([*lines, verdict if self.differences else f"All {self.compared} commands are identical."])


def _when(replayed: Replayed) -> str:
    return f"{replayed.seconds:8.2f} s, tick {replayed.entry.tick.number}:"


def in_words(command: Command) -> str:
    words = f"ahead {command.forward / 1000:+.3f} left {command.left / 1000:+.3f} turn {command.turn / 1000:+.3f}"
    extras = {"dribble": command.dribbler, f"armed {command.auto_kick}%": command.auto_kick}
    extras[f"kick {command.kick}%"] = command.kick
    return " ".join([words, *(name for name, present in extras.items() if present)])
