"""Run by arm64.sh, on this machine's Python: the emulated Pi's install must give what this machine's gives."""

import json
import math
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import cv2
import numpy as np
import pytest

from onboard.images import read_image
from onboard.profile import save_profile
from tests.calibration.renders import Rig, Shot, render_all
from tests.calibration.trial import AHEAD, POSES, taught
from tests.firmware.kit import write_kit
from tests.needs import need_tool
from tests.vision.world import JUNIOR

ARM = Path(os.environ["OMNIPASS_ARM_VENV"]) / "bin"
HERE = Path(sys.executable).parent
THINGS = "ball", "yellow", "blue", "marker"
ROBOT_NEEDS = {"cobs", "et_xmlfile", "lz4", "mcap", "msgspec", "omnipass", "openpyxl", "tomlkit", "zstandard"}


@pytest.fixture(autouse=True)
def away_from_the_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(machine, program, *arguments):
    # This machine runs the copy of the source that the Pi's install was made from.
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]) if machine == HERE else ""}
    command = [machine / program, *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=environment)
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def test_pip_left_the_systems_libraries_alone_and_added_only_what_the_robot_needs():
    code = """import cv2, json, numpy, platform, scipy
print(json.dumps({"machine": platform.machine(), **{m.__name__: m.__version__ for m in (cv2, numpy, scipy)}}))"""
    assert run(ARM, "python", "-c", code) == [
        {"machine": "aarch64", "cv2": "4.6.0", "numpy": "1.24.2", "scipy": "1.10.1"}
    ]
    added = {path.name.split("-")[0].lower() for path in ARM.parent.glob("lib/*/site-packages/*.dist-info")}
    assert added - {"pip", "setuptools"} == ROBOT_NEEDS


def test_every_module_of_the_robot_imports():
    code = """import importlib, pkgutil
for package in map(importlib.import_module, ("calibration", "firmware_protocol", "onboard")):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
        print("{}")"""
    assert len(run(ARM, "python", "-c", code)) > 50


def calibrated(machine, profile, clicks):
    colours = [part for name, (x, y) in clicks.items() for part in (f"--{name}", f"{x:.0f},{y:.0f}")]
    [mirror] = run(machine, "calibrate", "mirror", "teach.png", "--profile", profile, "--json")
    run(machine, "calibrate", "colours", "teach.png", "--profile", profile, *colours)
    run(machine, "calibrate", "forward", "ahead.png", "--left", "left.png", "--profile", profile)
    run(machine, "calibrate", "range", "tape.csv", "--profile", profile)
    return mirror


def worst_differences(ours, theirs):
    """In pixels, degrees and metres, over things that both must have seen or both missed."""
    differences = []
    for mine, other in zip(ours, theirs, strict=True):
        assert [mine[name] is None for name in THINGS] == [other[name] is None for name in THINGS], mine["file"]
        for a, b in ((mine[name], other[name]) for name in THINGS if mine[name]):
            degrees = abs(math.remainder(a["bearing_deg"] - b["bearing_deg"], 360))
            differences.append(
                (math.dist(a["pixel"], b["pixel"]), degrees, abs((a["range_m"] or 0) - (b["range_m"] or 0)))
            )
    assert len(differences) > 3 * len(ours)
    worst = np.max(differences, axis=0)
    print(f"{len(differences)} sightings in {len(ours)} frames differ by at most {worst} pixels, degrees and metres")
    return worst


def test_calibrate_and_see_agree_with_this_machine():
    photo, clicks = JUNIOR.teaching_scene()
    for name, picture in {"teach": photo, "ahead": JUNIOR.photo((0.3, 0)), "left": JUNIOR.photo((0, 0.3))}.items():
        cv2.imwrite(f"{name}.png", picture)
    rows = [f"{math.dist(JUNIOR.pixel(cm / 100, 0, 0), JUNIOR.centre):.1f},{cm}" for cm in range(10, 200, 12)]
    Path("tape.csv").write_text("\n".join(["radius_px,distance_cm", *rows]))
    Path("frames").mkdir()
    rng = np.random.default_rng(0)
    for index in range(20):
        ball, mate = (tuple(rng.uniform(0.2, 0.55, 2) * rng.choice((-1, 1), 2)) for _ in range(2))
        frame = JUNIOR.photo(ball, mate, heading=rng.uniform(-3, 3), light=rng.uniform(0.7, 1.1), seed=index)
        cv2.imwrite(f"frames/{index}.{'jpg' if index % 2 else 'png'}", frame)

    mirrors = calibrated(HERE, "here.toml", clicks), calibrated(ARM, "arm.toml", clicks)
    assert mirrors[1]["centre"] == pytest.approx(mirrors[0]["centre"], abs=0.5)
    ours, same_profile, own_profile = (
        run(machine, "onboard", "see", "--profile", profile, "--json", "frames")
        for machine, profile in ((HERE, "here.toml"), (ARM, "here.toml"), (ARM, "arm.toml"))
    )
    assert all(worst_differences(ours, same_profile) <= (0.2, 0.05, 0.005))
    assert all(worst_differences(ours, own_profile) <= (1, 0.5, 0.05))


def test_calibrate_lines_agrees_with_this_machine(tmp_path):
    need_tool("povray")
    ahead, *photos = render_all(tmp_path, Rig("hyperbola"), [AHEAD, *map(Shot, POSES)])
    views = [
        part for photo, pose in zip(photos, POSES, strict=True) for part in ("--view", photo, "{},{},{}".format(*pose))
    ]
    fits = []
    for machine, profile in (HERE, Path("here.toml")), (ARM, Path("arm.toml")):
        save_profile(profile, taught(read_image(ahead)))
        fits += run(machine, "calibrate", "lines", "--profile", profile, *views, "--json")
    assert fits[1]["error_m"] == pytest.approx(fits[0]["error_m"], abs=0.002)
    assert np.allclose(*(np.array(fit["poses"])[:, :2] for fit in fits), atol=0.01)


def test_run_drives_the_emulator_and_its_log_replays_on_both_machines(tmp_path):
    options = write_kit(tmp_path, frames=90)
    [summary] = run(ARM, "onboard", "run", *options, "--port", "emulator", "--referee", "none", "--json")
    assert summary["frames"] == 90 and summary["frames_played"] > 0
    for machine in HERE, ARM:
        run(machine, "onboard", "replay", summary["log"], "--video", "match.mp4")
        assert cv2.VideoCapture("match.mp4").get(cv2.CAP_PROP_FRAME_COUNT) >= 90


def test_the_calibration_page_is_served():
    cv2.imwrite("photo.png", JUNIOR.photo())
    command = [ARM / "calibrate", "serve", "photo.png", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<html" in browser.open(server.stdout.readline().strip(), timeout=120).read()
        finally:
            server.terminate()
    assert server.returncode == 0
