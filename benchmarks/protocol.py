"""Measure the link: damaged frames, its cost in a tick, and how soon the compiled sketch stops after each fault.

Run from the repository's root: python -m benchmarks.protocol
It needs gcc, libsimavr-dev, and the Debian packages that docs/guide/firmware.md lists for building the sketch.
"""

import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click

from firmware_protocol.emulator import Emulator
from firmware_protocol.link import SerialLink
from firmware_protocol.messages import STOP, Command
from tests.firmware.c_library import build_library
from tests.firmware.damage import DAMAGES, every_small_flip, stress
from tests.firmware.rig import DRIVE, FAULTS, TICK, Rig
from tests.firmware.uno import Uno, build_simulator, build_sketch

PHASES = 10


def report_damage(folder: Path, frames: int, seed: int) -> bool:
    library = build_library(folder)
    counts = stress(library, frames, seed)
    print(f"{frames:,} commands, seed {seed}: {counts['whole']:,} whole, {counts['repeated']:,} sent three times")
    for damage in DAMAGES:
        print(f"  {damage:10} {counts[damage]:9,} damaged, {counts[f'accepted with {damage}']} accepted")
    print(f"  kicks intact and within the rate limit: {counts['kicks due']:,}; fired: {counts['kicks fired']:,}")
    mistakes = "kicks wrong", "accepted twice", "whole frames lost", "C differs"
    print("  " + "; ".join(f"{name}: {counts[name]}" for name in mistakes))
    tried, accepted = every_small_flip(library, 50, seed)
    print(f"Every one- and two-bit flip of 50 frames: {tried:,} tried, {accepted} accepted")
    return not accepted and not any(counts[name] for name in (*mistakes, *(f"accepted with {d}" for d in DAMAGES)))


def report_cost(ticks: int = 20_000) -> None:
    costs = []
    with Emulator() as board, SerialLink(board.port) as link:
        for tick in range(ticks):
            for third in range(3):
                board.step((tick + third / 3) * TICK)
            started = time.perf_counter()
            link.poll((tick + 1) * TICK)
            link.send(DRIVE, (tick + 1) * TICK)
            costs.append(1e6 * (time.perf_counter() - started))
    percentiles = statistics.quantiles(costs, n=100)
    print(f"poll and send on a pty: median {percentiles[49]:.0f} us, 99th percentile {percentiles[98]:.0f} us")


def report_sketch(folder: Path) -> bool:
    simulator, sketch = build_simulator(folder), build_sketch(folder)
    print(f"Motors off after a fault, by simavr's pins and clock, at {PHASES} points in a tick:")
    slowest = 0.0
    for fault in FAULTS:
        delays = []
        for phase in range(PHASES):
            with closing(Uno(simulator, sketch)) as uno, closing(Rig(uno)) as rig:
                began = rig.connect().suffer(fault, (phase + 0.5) / PHASES)
                delays.append(1000 * (uno.stopped_at - began))
        print(f"  {fault:18} {min(delays):.0f} to {max(delays):.0f} ms")
        slowest = max(slowest, *delays)
    with closing(Uno(simulator, sketch)) as uno, closing(Rig(uno)) as rig:
        rig.connect()
        rig.idle(0.3)
        print(f"  {'no more commands':18} {1000 * (uno.stopped_at - uno.received_at):.0f} ms")
        for _ in range(20):
            rig.tick(Command(kick=100))
            rig.tick(STOP, count=9)
            rig.idle(0.0007)
        pulses = [1000 * length for _, length in uno.kicks]
        print(f"{len(pulses)} kicks of 10 ms lasted {min(pulses):.2f} to {max(pulses):.2f} ms")
    return slowest < 150


@click.command(help=__doc__)
@click.option("--frames", type=click.IntRange(1), default=1_000_000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(frames: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report_cost()
        passed = [report_damage(Path(folder), frames, seed), report_sketch(Path(folder))]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
