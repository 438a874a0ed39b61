"""Measure the robot's loop: the whole tick, start-up, a whole match's memory and replay, and stopping after a fault.

Run from the repository's root, on Linux: python -m benchmarks.tick
It exits with status 1 if a figure misses its target.
"""

import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.paced_tick import time_paced
from firmware_protocol.emulator import Emulator
from firmware_protocol.link import SerialLink
from firmware_protocol.messages import STOP, Button
from onboard.cameras.frames import Frame
from onboard.cameras.live import LiveCamera
from onboard.diagnostics.bench import busy_policy
from onboard.logs.reader import LogReader
from onboard.logs.replay import Comparison, replay
from onboard.logs.writer import MatchLog
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import ButtonReferee, NoReferee
from onboard.match.launch.boards import await_board
from onboard.match.loop import Match
from onboard.match.ticks import NoLog
from onboard.players.teams import as_team, open_team
from onboard.vision.eye import Eye
from tests.match.drawn import draw, make_policy, write_robot
from tests.match.rig import ONBOARD, PERIOD, Rig, flags, make_profile, wait_until
from tests.match.test_faults import FAULTS, time_to_stop
from tests.selfplay.test_match_brain import untrained


def varied_frames(count: int) -> list[np.ndarray]:
    """Ball, both goals and teammate at random places, with blur and noise. Together they do not fit a CPU's cache."""
    chance = np.random.default_rng(0)
    frames = []
    for _ in range(count):
        places = {name: (chance.uniform(-180, 180), chance.uniform(0.2, 2)) for name in ("ball", "yellow", "marker")}
        frame = cv2.GaussianBlur(draw(**places, blue=(places["yellow"][0] + 180, 1.2)), (3, 3), 0)
        frames.append(np.clip(frame + chance.normal(0, 4, frame.shape), 0, 255).astype(np.uint8))
    return frames


def verdict(name: str, value: float, unit: str, limit: float) -> bool:
    print(f"{name:<48}{value:9.2f} {unit:<3} target {limit:g}{'' if value <= limit else '  MISSED'}")
    return value <= limit


def whole_tick(policy: str | None, ticks: int) -> list[bool]:
    ours, usual, log = time_paced(open_team(policy) if policy else as_team(untrained("table")), ticks)
    for name, times in {"whole tick with a match policy, radio and log": ours, "usual vision alone": usual}.items():
        print("{:<48}{:9.2f} ms at the median, {:.2f} ms at 99%".format(name, *np.percentile(times, (50, 99))))
    print(f"{'other threads, mostly the log, for each tick':<48}{log:9.2f} ms")
    return [verdict("whole tick over usual vision, medians", np.median(ours) / np.median(usual), "", 0.5)]


def start_up(frames: list[np.ndarray], folder: Path) -> list[bool]:
    options, waits, peaks = write_robot(folder, frames[:45]), [], []
    for _ in range(5):
        with Emulator() as board:
            began = time.monotonic()
            command = [*ONBOARD, "run", *flags(options | {"port": board.start().port})]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as robot:
                wait_until(lambda board=board: board.command_count)
                waits.append(time.monotonic() - began)
                wait_until(lambda board=board: board.command_count > 35)
                status = Path(f"/proc/{robot.pid}/status").read_text()
                peaks.append(int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6)
    return [
        verdict("start to first command, median of 5", statistics.median(waits), "s", 1),
        verdict("peak memory of onboard run", max(peaks), "MB", 120),
    ]


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def whole_match(frames: list[np.ndarray], folder: Path, ticks: int) -> list[bool]:
    """On a simulated clock, with the referee stopping play every minute."""
    chance, memory, policy = random.Random(0), [], busy_policy()
    log = MatchLog(folder, policy, make_profile(), "passer")
    with closing(log), Rig(ButtonReferee(), log, policy=policy) as rig:
        for tick in range(ticks):
            if chance.random() < 0.3:
                rig.image = chance.choice(frames)
            line = chance.choice((None,) * 20 + (900,))
            buttons = Button.PLAY if tick % 1800 in (10, 1700) else 0
            rig.emulator.status = rig.emulator.status._replace(ball_held=tick % 90 < 9, line=line, buttons=buttons)
            rig.match.tick()
            if (tick + 1) % (ticks // 10) == 0:
                memory.append(resident_mb())
    began, reader, comparison = time.monotonic(), LogReader(log.path), Comparison()
    for replayed in replay(reader.entries(), reader.pilot()):
        comparison.add(replayed)
    megabytes, seconds = log.path.stat().st_size / 1e6, time.monotonic() - began
    print(f"{ticks:,} ticks: a log of {megabytes:.0f} MB, replayed in {seconds:.1f} s")
    return [
        verdict("memory gained after the first tenth", memory[-1] - memory[0], "MB", 3),
        verdict("commands not replayed identically", ticks - comparison.compared + comparison.differences, "", 0),
    ]


class HangingDevice:
    """A camera whose capture, once told to, blocks as a loose ribbon's does."""

    def __init__(self, image: np.ndarray) -> None:
        self.image, self.hung, self.freed = image, threading.Event(), threading.Event()

    def grab(self) -> Frame:
        time.sleep(PERIOD)
        if self.hung.is_set():
            self.freed.wait()
        now = time.monotonic()
        return Frame(self.image, now, now, now)

    def close(self) -> None:
        pass


def real_time_to_stop(image: np.ndarray, phase: float) -> float:
    device, profile, done = HangingDevice(image), make_profile(), threading.Event()
    with Emulator() as board, SerialLink(board.start().port) as link:
        await_board(link, board.port)
        with closing(LiveCamera("hanging", lambda light: device, None)) as camera:
            parts = {"ends": Ends("yellow"), "camera": camera, "board": link, "referee": NoReferee(), "log": NoLog()}
            match = Match(make_policy(), profile, "passer", see=Eye(profile).see, **parts)
            loop = threading.Thread(target=lambda: any(match.tick() and done.is_set() for _ in range(1000)))
            loop.start()
            wait_until(lambda: board.outputs != STOP)
            time.sleep(phase)
            device.hung.set()
            began = time.monotonic()
            wait_until(lambda: board.outputs == STOP)
            took = time.monotonic() - began
            done.set()
            loop.join()
            device.freed.set()
    return took


def stopping(image: np.ndarray) -> list[bool]:
    met = [verdict(f"{name}, simulated clock", time_to_stop(name) * 1000, "ms", 150) for name in FAULTS]
    worst = max(real_time_to_stop(image, PERIOD * step / 10) for step in range(10))
    return [*met, verdict("hung camera driver, real clock, worst of 10", worst * 1000, "ms", 150)]


@click.command(help=__doc__)
@click.option("--ticks", default=600, show_default=True, help="Ticks to time, at 30 a second.")
@click.option("--policy", help="A match policy to time. Without it, one with random tables.")
@click.option("--match-ticks", default=36_000, show_default=True)
def main(ticks: int, policy: str | None, match_ticks: int) -> None:
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    frames = varied_frames(100)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        met = [
            *whole_tick(policy, ticks),
            *start_up(frames, folder),
            *whole_match(frames, folder / "match", match_ticks),
            *stopping(frames[0]),
        ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
