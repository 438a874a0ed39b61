"""The installed commands, as a team types them."""

import json
import signal
import subprocess
import sys
import threading
from importlib.resources import files
from pathlib import Path

import cv2
import pytest

from firmware_protocol.emulator import Emulator
from firmware_protocol.messages import STOP, Command, Fault
from onboard.logs.reader import LogReader
from tests.match.drawn import PROFILE, draw, write_robot
from tests.match.rig import ONBOARD, flags, onboard, wait_until
from tests.match.test_play import HELD_SCENES, table_command
from tests.needs import need_real_data, need_tool

ROOT = Path(__file__).parents[2]
DRIVER = """
from pathlib import Path
from firmware_protocol.messages import Status

class Motors:
    def __init__(self):
        self.notes = Path(__file__).with_name("driven.txt").open("w")
    def poll(self, now):
        return Status()
    def send(self, command, now):
        print(list(map(int, command)), file=self.notes)
    def close(self):
        self.notes.close()
"""


def driven(folder):
    return [Command(*json.loads(line)) for line in (folder / "driven.txt").read_text().splitlines()]


def test_a_folder_plays_every_frame_once_though_the_board_starts_late(tmp_path):
    scenes = [places for places in HELD_SCENES[:4] for _ in range(10)]
    options = write_robot(tmp_path, [draw(**places) for places in scenes])
    (options["camera"] / "notes.txt").write_text("a stray file")
    with Emulator() as board:
        board.to_host = "cut"
        booted = threading.Timer(1.5, lambda: setattr(board, "to_host", "sound"))
        booted.start()
        result = onboard("run", *flags(options | {"port": board.start().port, "role": "Shooter"}), "--json")
        booted.join()
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    assert report["frames"] == 40
    assert 0 < report["vision_ms_p50"] < report["tick_ms_p50"] <= report["tick_ms_p99"]
    ticks = [entry.tick for entry in LogReader(Path(report["log"])).entries()]
    assert ticks[0].stop != "board_connecting"
    # On a loaded machine a tick may come too late, and rightly be a stop.
    played = [(tick, places) for tick, places in zip(ticks, scenes, strict=False) if not tick.stop]
    assert len(played) == report["frames_played"] > 20
    assert all(tick.command.command() == table_command(places, "shooter") for tick, places in played)
    assert set(board.commands) - {STOP} == {table_command(places, "shooter") for places in scenes}
    assert board.outputs == STOP


def test_options_in_the_profile_play_a_video_to_a_teams_own_driver_from_any_folder(tmp_path):
    folder = tmp_path / "équipe 1"
    folder.mkdir()
    run = """[run]
    policy = "team.msgpack"
    role = "passer"
    attack = "Blue"
    camera = "half.avi"
    port = "motors.py:Motors"
    referee = "none"
    """
    options = write_robot(folder, extra=run)
    (folder / "motors.py").write_text(DRIVER)
    video = cv2.VideoWriter(str(folder / "half.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (640, 480))
    for _ in range(12):
        video.write(draw(**HELD_SCENES[1]))
    video.release()
    result = onboard("run", "--profile", options["profile"], "--wheels-up", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    *commands, last = driven(folder)
    assert (len(commands), last) == (12, STOP)
    assert set(commands) - {STOP} == {table_command(HELD_SCENES[1], attack="blue")}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"attack": None, "referee": None}, "--attack yellow|blue --referee"),
        ({"port": "no-such-port"}, "board_unplugged"),
        ({"port": "missing.py:Motors"}, "did not start"),
        ({"camera": "robot.toml"}, "is not a video"),
        ({"camera": "."}, "holds no pictures"),
        ({"policy": "robot.toml"}, "not an omnipass policy"),
        ({"swap-ends": "lever"}, "button, or pin"),
        ({}, "frame1.png: is not a PNG"),
    ],
)
def test_bad_input_gets_one_message(changes, words, tmp_path):
    options = write_robot(tmp_path, [draw()])
    (options["camera"] / "frame1.png").write_text("not a picture")
    result = onboard("run", *flags(options | changes), cwd=tmp_path)
    assert result.returncode == 1
    assert words in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (PROFILE.replace("[forward]\nangle_deg = 0", ""), "forward"),
        (PROFILE.replace('ball = ["#ff6400"]', ""), "colours"),
        ("", "mirror"),
    ],
    ids=["forward", "ball", "all"],
)
def test_only_the_emulator_accepts_a_profile_that_lacks_a_step(text, step, tmp_path):
    options = write_robot(tmp_path, [draw()])
    options["profile"].write_text(text)
    with Emulator() as board:
        refused = onboard("run", *flags(options | {"port": board.start().port}))
    assert (refused.returncode, board.command_count) == (1, 0)
    assert f"calibrate {step}" in refused.stderr
    assert onboard("run", *flags(options)).returncode == 0


@pytest.mark.parametrize(
    ("text", "words", "waiver"),
    [
        (PROFILE.replace("[0.1, 0.4, 0.9, 1.7, 3.0]", "[0.1, 0.2, 0.3, 0.35, 0.4]"), "calibrated_range = 0.4", []),
        (PROFILE.replace('marker = ["#e632c8"]', ""), "--alone", ["--alone"]),
    ],
    ids=["curve", "marker"],
)
def test_only_the_emulator_accepts_a_robot_that_would_collide(text, words, waiver, tmp_path):
    options = write_robot(tmp_path, [draw()])
    options["profile"].write_text(text)
    with Emulator() as board:
        real = flags(options | {"port": board.start().port})
        refused = onboard("run", *real)
        assert (refused.returncode, board.command_count, words in refused.stderr) == (1, 0, True)
        assert not waiver or onboard("run", *real, *waiver).returncode == 0
    assert onboard("run", *flags(options)).returncode == 0
    assert onboard("doctor", *flags(options)).returncode == 1


def test_bench_times_the_ticks_asked_for_and_leaves_no_log(tmp_path):
    options = write_robot(tmp_path, [draw(**places) for places in HELD_SCENES])
    result = onboard("bench", "--profile", options["profile"], options["camera"], "--ticks", 20, "--json")
    report = json.loads(result.stdout)
    assert report["frames"] == 20
    assert 0 < report["vision_ms_p50"] < report["tick_ms_p50"] <= report["tick_ms_p99"]
    assert not (tmp_path / "logs").exists()


def test_doctor_passes_a_sound_robot_and_names_every_fault_of_a_sick_one_without_moving_it(tmp_path):
    def examine(**changes):
        result = onboard("doctor", "--json", *flags(options | changes))
        return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]

    options = write_robot(tmp_path, [draw()], extra="[limits]\nspeed_m_s = 0.2")
    code, findings = examine(referee="button")
    assert code == 0
    assert [finding["check"] for finding in findings if finding["result"] != "ok"] == ["policy", "field"]

    options["profile"].write_text("[camera]\nresolution = [320, 240]")
    with Emulator() as board:
        board.status = board.status._replace(faults=Fault.LOW_BATTERY)
        code, findings = examine(port=board.start().port, policy=options["profile"], referee=tmp_path / "absent")
    failed = [finding for finding in findings if finding["result"] == "fail"]
    assert (code, board.command_count) == (1, 0)
    assert {finding["check"] for finding in failed} == {"profile", "policy", "camera", "port", "referee"}
    assert all(finding["remedy"] for finding in failed)


def test_bringup_makes_only_the_confirmed_movements_and_kicks_once(tmp_path):
    (tmp_path / "motors.py").write_text(DRIVER)
    answers = "y\ny\n" + "\n" + "y\nn\n" + "y\ny\n" + "n\n"
    result = onboard("bringup", "--port", tmp_path / "motors.py:Motors", input=answers)
    moves = [command for command in driven(tmp_path) if command != STOP]
    assert moves == [Command(forward=200)] * 30 + [Command(turn=1571)] * 30 + [Command(kick=50)]
    assert driven(tmp_path)[30] == driven(tmp_path)[-1] == STOP
    assert result.returncode == 1
    assert "Fix spin" in result.stderr


def test_bringup_drives_a_board_after_a_pause_and_stops_at_the_end_of_input():
    with Emulator() as board:
        command = [*ONBOARD, "bringup", "--port", board.start().port]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as person:
            assert "The board answers" in person.stderr.readline()
            threading.Event().wait(0.5)
            assert board.command_count == 0
            person.communicate("y\n", timeout=60)
        wait_until(lambda: board.outputs == STOP)
    assert set(board.commands) - {STOP} == {Command(forward=200)}


def test_a_lost_connection_during_bringup_stops_a_teams_own_driver(tmp_path):
    hang_up = (
        "        if command.forward:\n            import signal; signal.raise_signal(signal.SIGHUP)\n    def close"
    )
    (tmp_path / "motors.py").write_text(DRIVER.replace("    def close", hang_up))
    command = ["bringup", "--port", tmp_path / "motors.py:Motors"]
    result = onboard(*command, input="y\n", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    assert (result.returncode, driven(tmp_path)) == (1, [Command(forward=200), STOP])


def test_systemd_accepts_the_unit(tmp_path):
    unit = (files("onboard") / "omnipass@.service").read_text()
    (tmp_path / "omnipass@.service").write_text(unit.replace("/home/%i/robot/bin/onboard", need_tool("true")))
    result = subprocess.run(
        [need_tool("systemd-analyze"), "verify", tmp_path / "omnipass@pi.service"], capture_output=True, text=True
    )
    assert result.returncode == 0
    assert "omnipass" not in result.stderr + result.stdout


def example(name, *arguments):
    command = [sys.executable, ROOT / "examples" / name, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout.splitlines()


def test_the_vision_example_finds_the_ball(tmp_path):
    options = write_robot(tmp_path, [draw(ball=(90, 0.4)), draw()])
    seen, unseen = example("own_vision.py", options["profile"], options["camera"])
    assert seen.startswith("ball at +90 degrees, 0.")
    assert unseen == "no ball"


def test_the_controller_example_asks_the_table(tmp_path):
    wanted = table_command({"ball": (0, 0.3), "yellow": (0, 1.4), "marker": (90, 1.4)})
    (line,) = example("own_controller.py", write_robot(tmp_path)["policy"])
    assert f"forward={wanted.forward}, left={wanted.left}, turn={wanted.turn}," in line


def test_the_link_example_drives_and_stops():
    with Emulator() as board:
        example("own_link.py", board.start().port)
    assert set(board.commands) == {Command(forward=200)}
    assert board.outputs == STOP


def test_real_mirror_frames_play_to_the_emulator(tmp_path):
    data, options = need_real_data(), write_robot(tmp_path)
    photos, profile = data / "frames" / "minho-hall", tmp_path / "minho.toml"
    for step in (
        ["mirror", photos / "image.png"],
        ["colours", photos / "image.png", "--ball", "155,177"],
        ["range", data / "ranges" / "minho.csv", "--unit", "m"],
    ):
        calibrate = [sys.executable, "-c", "from calibration.commands import main; main()"]
        subprocess.run([*calibrate, *step, "--profile", profile], check=True, capture_output=True)
    result = onboard("run", *flags(options | {"profile": profile, "camera": photos}), "--json")
    assert (result.returncode, json.loads(result.stdout)["frames"]) == (0, 11)
    *_, taught, _ = [entry.tick for entry in LogReader(Path(json.loads(result.stdout)["log"])).entries()]
    assert (taught.ball.x, taught.ball.y) == pytest.approx((155, 177), abs=5)
    assert taught.stop or taught.command.command() != STOP
