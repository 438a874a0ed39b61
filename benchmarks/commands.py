"""Time each command's help, and the other commands at their usual size and at ten times it.

Run on a quiet machine: python -m benchmarks.commands
"""

import importlib
import tempfile
from dataclasses import replace
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.running import run
from onboard.profile import save_profile
from tests.trained import trained
from tests.vision.world import JUNIOR

GROUPS = {"trainer": "trainer", "onboard": "onboard", "calibrate": "calibration"}
TENFOLD_STATES = [
    f"--set=state.{thing}.bearings_deg={list(range(-169, 180, 22))}" for thing in ("ball", "goal", "mate")
]
TENFOLD_STATES.append("--set=state.ball.ranges_m=[0.45,0.7,1,2]")


def helps() -> None:
    slowest = []
    for command, package in GROUPS.items():
        group = importlib.import_module(f"{package}.commands").main
        for words in [(), *((name,) for name in group.list_commands(click.Context(group)))]:
            slowest.append((min(run(command, *words, "--help").seconds for _ in range(2)), " ".join((command, *words))))
    print("The slowest --help: {:.2f} s ({})".format(*max(slowest)))


def pair(title: str, usual: tuple, tenfold: tuple) -> None:
    cells = (f"{done.seconds:.1f} s, {done.megabytes:.0f} MB" for done in (run(*usual), run(*tenfold)))
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def trainer_commands(folder: Path) -> None:
    policy, large = trained("midsize"), folder / "large.msgpack"
    for name, count, *flags in (("eval", 10_000), ("eval", 1000, "--stress"), ("watch", 2), ("rehearse", 2)):
        usual, tenfold = (("trainer", name, policy, *flags, "--episodes", n) for n in (count, 10 * count))
        pair(f"`{' '.join(['trainer', name, *flags])}`, {count:,} episodes", usual, tenfold)
    fit = ("trainer", "fit", "--episodes", 100_000)
    pair("`trainer fit`, 100,000 episodes, 37,026 states", fit, (*fit, *TENFOLD_STATES, "--out", large))
    pair("`trainer show`, 37,026 states", ("trainer", "show", policy), ("trainer", "show", large))


def camera_commands(folder: Path, scale: int) -> dict[str, tuple]:
    """Draw a robot's photo and profile, and return the commands that read them."""
    rig, photo, profile = replace(JUNIOR, scale=scale), folder / f"{scale}.png", folder / f"{scale}.toml"
    image, clicks = rig.teaching_scene()
    cv2.imwrite(str(photo), image)
    save_profile(profile, rig.profile())
    taught = [f"--{name}={x:.0f},{y:.0f}" for name, (x, y) in clicks.items()]
    return {
        "`calibrate mirror`": ("calibrate", "mirror", photo, "--profile", "new.toml"),
        "`calibrate colours`": ("calibrate", "colours", photo, "--profile", profile, *taught),
        "`onboard see`": ("onboard", "see", "--profile", profile, photo),
    }


def robot_commands(folder: Path) -> None:
    usual, large = camera_commands(folder, 1), camera_commands(folder, 3)
    for name in usual:
        pair(f"{name}, 640×480 (then 1920×1440)", usual[name], large[name])
    ranges, plays, logs = [], [], []
    for times in (1, 10):
        radii = np.linspace(50, 170, 12 * times)
        rows = (f"{radius:.1f},{0.17 * np.tan(2 * np.arctan(radius / 180)):.3f}" for radius in radii)
        (table := folder / f"{times}.csv").write_text("\n".join(["radius_px,distance_m", *rows]))
        ranges.append(("calibrate", "range", table, "--profile", folder / "1.toml"))
        (frames := folder / f"frames{times}").mkdir()
        for number in range(60 * times):
            (frames / f"{number}.png").hardlink_to(folder / "1.png")
        logs.append(folder / f"logs{times}")
        team = ("--policy", trained("junior"), "--role=passer", "--attack=yellow", "--referee=none", "--port=emulator")
        plays.append(("onboard", "run", *team, "--profile", folder / "1.toml", "--camera", frames, "--logs", logs[-1]))
    pair("`onboard run`, a folder of 60 frames", *plays)
    pair("`onboard replay`, its log", *(("onboard", "replay", next(log.glob("*.mcap"))) for log in logs))
    pair("`calibrate range`, 12 rows", *ranges)


def main() -> None:
    helps()
    print("| Command and usual size | Usual | Ten times |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        trainer_commands(Path(folder))
        robot_commands(Path(folder))


if __name__ == "__main__":
    main()
