"""Run by wine.sh, on this machine's Python: the installed commands in Windows Python, as a team types them."""

import json
import os
import shutil
import subprocess
import urllib.request
from pathlib import Path

import av
import cv2
import pytest

from tests.firmware.kit import write_kit
from tests.vision.world import JUNIOR

WINDOWS = Path(os.environ["OMNIPASS_WINDOWS_VENV"]) / "Scripts"
ROOT = Path(__file__).parents[2]
# Wine passes these on, and Windows Python must import nothing but the wheel.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
STILL = """
from onboard.players import Drive

class Strategy:
    def __init__(self, setup):
        pass

    def step(self, view):
        return Drive()
"""


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("windows") / "Zoë's ロボット"
        folder.mkdir()
        patch.chdir(folder)
        yield folder


def start(program, *words):
    path = WINDOWS / f"{program}.exe"
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(["wine", path, *map(str, words)], env=ENVIRONMENT, **pipes)


def run(program, *words, status=0):
    """Return the JSON objects that it printed, or with a `status` what it complained of."""
    with start(program, *words) as process:
        printed, said = (stream.decode(errors="replace") for stream in process.communicate())
    assert (process.returncode, "Traceback" in said) == (status, False), said + printed[-3000:]
    return said if status else [json.loads(line) for line in printed.splitlines() if line.startswith("{")]


def frames_of(video):
    with av.open(str(video)) as file:
        assert file.streams.video[0].codec_context.name == "h264"
        return sum(1 for _ in file.decode(video=0))


@pytest.fixture(scope="module")
def policy(folder):
    run("trainer", "fit", "midsize", "--out", r"out\team.msgpack", "--curve", r"out\curve.png")
    return r"out\team.msgpack"


@pytest.fixture(scope="module")
def robot(folder):
    return write_kit(Path(), frames=60)


def test_this_is_windows_and_the_wheel():
    code = "import json, sys, trainer; print(json.dumps({'system': sys.platform, 'file': trainer.__file__}))"
    [found] = run("python", "-c", code)
    assert found["system"] == "win32" and "site-packages" in found["file"]


def test_fit_learns_and_eval_show_and_watch_read_its_policy(policy):
    assert run("trainer", "eval", policy, "--episodes", 500, "--json")[0]["goal_rate"] > 0.9
    run("trainer", "show", policy)
    run("trainer", "watch", policy, "--episodes", 1, "--out", "watch.mp4")
    assert frames_of("watch.mp4") > 20 and cv2.imread("out/curve.png").std() > 10


def test_play_runs_a_script_against_a_teams_own_python():
    Path("still.py").write_text(STILL)
    short = "--matches", 2, "--set", "match.half_s=30", "--json"
    *_, summary = run("trainer", "play", "striker-keeper", "still.py", *short)
    assert summary["matches"] == 2 and summary["goals_for"] > summary["goals_against"]


def test_rehearse_scores_and_films(policy):
    *_, summary = run("trainer", "rehearse", policy, "--episodes", 3, "--video", "rehearsal.mp4", "--json")
    assert summary["goal_rate"] > 0
    assert frames_of("rehearsal.mp4") > 60


def test_sweep_runs_in_two_processes_and_goes_on_where_it_ended():
    sweep = "trainer", "sweep", "midsize", "--set", "robot.speed=0.8,1", "--seeds", 1, "--episodes", 2000, "--json"
    first = run(*sweep, "--processes", 2)
    assert len(first) == 2 and run(*sweep) == first
    assert Path("sweep/curves.png").exists()


def test_a_sweeps_workers_end_when_it_is_killed():
    Path("orphans.py").write_text("""
import os, subprocess, sys, time
from pathlib import Path

def beat():
    for _ in range(1200):
        Path(f"beat-{os.getpid()}").write_text(str(time.time()))
        time.sleep(0.1)

def beats():
    return [path.read_text() for path in sorted(Path().glob("beat-*"))]

if sys.argv[1:]:
    from trainer.processes import on_local_cores
    list(on_local_cores([beat, beat], 2))
else:
    sweep = subprocess.Popen([sys.executable, __file__, "sweep"])
    while len(beats()) < 2:
        assert sweep.poll() is None
        time.sleep(0.1)
    sweep.kill()
    time.sleep(5)
    last = beats()
    time.sleep(2)
    assert beats() == last
""")
    run("python", "orphans.py")


def test_run_drives_the_emulator_and_replay_films_its_log(robot):
    [summary] = run("onboard", "run", *robot, "--port", "emulator", "--referee", "none", "--json")
    assert summary["frames"] == 60 and summary["frames_played"] > 30
    run("onboard", "replay", summary["log"], "--video", "match.mp4")
    assert frames_of("match.mp4") >= 60


def test_see_bench_and_doctor(robot):
    assert run("onboard", "see", "--profile", "robot.toml", r"photos\0.jpg", "--json")[0]["ball"]
    assert run("onboard", "bench", "--profile", "robot.toml", "photos", "--ticks", 30, "--json")
    assert not run("onboard", "doctor", "--profile", "robot.toml", "--camera", "photos", "--port", "emulator")


def test_a_missing_board_gets_a_message():
    # Not `auto`: Wine 8 lacks a call that pyserial needs to list ports.
    assert "no such serial port" in run("onboard", "bringup", "--port", "COM77", status=1)


def test_calibrate_works_from_the_command_line_and_serves_its_page():
    cv2.imwrite("photo.png", JUNIOR.photo())
    [mirror] = run("calibrate", "mirror", "photo.png", "--profile", "new.toml", "--json")
    assert mirror["centre"] == pytest.approx(JUNIOR.centre, abs=5)
    with start("calibrate", "serve", "photo.png", "--profile", "new.toml", "--port", 0) as server:
        try:
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            address = server.stdout.readline().decode().strip()
            assert b"<html" in browser.open(address, timeout=120).read()
        finally:
            server.terminate()


def test_the_readmes_test_command_needs_no_make_or_unix_shell():
    files = subprocess.check_output(["git", "-C", ROOT, "ls-files", "-co", "--exclude-standard"], text=True)
    for name in files.splitlines():
        Path("clone", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, Path("clone", name))
    run("python", r"clone\tasks.py", "test")
