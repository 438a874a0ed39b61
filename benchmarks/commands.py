"""Time each command's help, and the other commands at their usual size and at ten times it.

Run on a quiet machine: python -m benchmarks.commands [help] [drills] [matches] [measuring] [python] [robot]
"""

import importlib
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.running import Run, run
from onboard.players import starter
from onboard.profile import save_profile
from tests.trained import trained
from tests.vision.world import JUNIOR
from trainer.rehearsal.measuring import plan_measuring, rehearse_measuring
from trainer.scenarios import load_scenario

GROUPS = {"trainer": "trainer", "onboard": "onboard", "calibrate": "calibration"}
TENFOLD_STATES = [
    f"--set=state.{thing}.bearings_deg={list(range(-169, 180, 22))}" for thing in ("ball", "goal", "mate")
]
TENFOLD_STATES.append("--set=state.ball.ranges_m=[0.45,0.7,1,2]")
WORLDS = """
import pickle, sys
import numpy as np
from trainer.environment.batched import Worlds
worlds = Worlds(sys.argv[1], int(sys.argv[2]), hold=3)
worlds.reset(seed=1, options={"start": {"ball": (0.3, 0), worlds.robots[0]: (-0.3, 0)}})
worlds, random = pickle.loads(pickle.dumps(worlds)), np.random.default_rng(0)
for _ in range(300):
    worlds.step(random.integers(len(worlds.action_names), size=worlds.observations.shape[:2]))
    worlds.true_state()
"""
PETTINGZOO = """
import sys
from trainer.environment.parallel import parallel_env
env = parallel_env(sys.argv[1], hold=3)
for _ in range(int(sys.argv[2])):
    if not env.agents:
        env.reset()
    env.step({agent: env.action_space(agent).sample() for agent in env.agents})
    env.state()
"""


def helps(folder: Path) -> None:
    slowest = []
    for command, package in GROUPS.items():
        group = importlib.import_module(f"{package}.commands").main
        for words in [(), *((name,) for name in group.list_commands(click.Context(group)))]:
            slowest.append((min(run(command, *words, "--help").seconds for _ in range(2)), " ".join((command, *words))))
    print("| The slowest `--help`, `{1}` | {0:.2f} s | |".format(*max(slowest)))


def cell(done: Run) -> str:
    return f"{done.seconds:.1f} s ({done.processor_seconds:.1f}), {done.megabytes:.0f} MB"


def pair(title: str, usual: tuple, tenfold: tuple) -> None:
    small, large = run(*usual), run(*tenfold)
    if small.processor_seconds > max(large.processor_seconds / 2, 3):  # It may have had to compile.
        small = run(*usual)
    print(f"| {title} | {cell(small)} | {cell(large)} |", flush=True)


def scaled(title: str, size: int, *words: object) -> None:
    """The size is the command's last word."""
    pair(title.format(f"{size:,}"), (*words, size), (*words, 10 * size))


def drill_commands(folder: Path) -> None:
    policy, large = trained("midsize"), folder / "large.msgpack"
    for name, count, *flags in (("eval", 10_000), ("eval", 1000, "--stress"), ("watch", 2), ("rehearse", 2)):
        title = f"`{' '.join(['trainer', name, *flags])}`, {{}} episodes"
        scaled(title, count, "trainer", name, policy, *flags, "--episodes")
    fit = ("trainer", "fit", "--episodes", 100_000)
    pair("`trainer fit`, 100,000 episodes, 37,026 states", fit, (*fit, *TENFOLD_STATES, "--out", large))
    pair("`trainer show`, 37,026 states", ("trainer", "show", policy), ("trainer", "show", large))


def match_commands(folder: Path) -> None:
    policy, fit = folder / "match.msgpack", ("trainer", "fit", "junior-match")
    run(*fit, "--episodes", 20_000, "--out", policy)
    play = "trainer", "play", policy, "striker-keeper"
    scaled("`trainer play`, {} matches against a script", 20, *play, "--matches")
    strategy = "trainer", "play", starter.__file__, policy, "--set=match.half_s=60", "--matches"
    scaled("`trainer play`, a Python strategy, {} matches of two minutes", 2, *strategy)
    pages = ((*play, "--matches=1", "--replay=page.html", f"--set=match.half_s={seconds}") for seconds in (60, 600))
    pair("`trainer play --replay`, a match of two minutes", *pages)
    scaled("`trainer play --video`, {} seconds", 6, *play, "--matches=1", "--video=match.mp4", "--length")
    teams = [shutil.copy(policy, folder / f"team{number}.msgpack") for number in range(5)]
    pair("`trainer league`, one pair of teams", ("trainer", "league", *teams[:2]), ("trainer", "league", *teams))
    sweep = "trainer", "sweep", "junior-match", "--episodes=500", "--set=match.half_s=60", "--seeds"
    scaled("`trainer sweep junior-match`, {} runs of 500 episodes", 2, *sweep)
    for title, *words in (
        ("`trainer show`, a match policy", "show", policy),
        ("`trainer init --base junior-match`", "init", "ours.toml", "--base=junior-match"),
    ):
        print(f"| {title} | {cell(run('trainer', *words))} | It has only one size |", flush=True)


def measuring_commands(folder: Path) -> None:
    scenario = load_scenario("junior-match")
    log = rehearse_measuring(plan_measuring(scenario), scenario, folder / "measured")
    logs = [shutil.copy(log, folder / f"measured{number}.mcap") for number in range(10)]
    identify = "trainer", "identify", "--base=junior-match", "--out=ours.toml"
    pair("`trainer identify`, one log", (*identify, log), (*identify, *logs))


def python_interfaces(folder: Path) -> None:
    for name in ("junior", "junior-match"):
        title = f"`Worlds`, `{name}`: a staged start, a copy, and 300 steps of {{}} worlds"
        scaled(title, 256, "python", "-c", WORLDS, name)
        scaled(f"`parallel_env`, `{name}`, {{}} steps", 3000, "python", "-c", PETTINGZOO, name)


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
    pages = (("onboard", "replay", next(log.glob("*.mcap")), "--replay=page.html") for log in logs)
    pair("`onboard replay --replay`, its log", *pages)
    pair("`calibrate range`, 12 rows", *ranges)


PARTS = {
    "help": helps,
    "drills": drill_commands,
    "matches": match_commands,
    "measuring": measuring_commands,
    "python": python_interfaces,
    "robot": robot_commands,
}


def main(parts: list[str]) -> None:
    print("Wall time, processor seconds in brackets, and peak memory.")
    print("| Command and usual size | Usual | Ten times |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for part in parts:
            PARTS[part](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:] or list(PARTS))
