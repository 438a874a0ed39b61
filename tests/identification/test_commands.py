import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.identification import EXACT
from firmware_protocol.emulator import Emulator
from onboard.commands import main as onboard
from onboard.logs.reader import LogReader
from onboard.players import measuring
from onboard.support.errors import InputError
from tests.match.drawn import draw, write_robot
from tests.match.rig import flags
from trainer.commands import main as trainer
from trainer.identification import report
from trainer.identification.findings import Estimate, Finding
from trainer.scenarios import load_scenario

FIXTURES = Path(__file__).parents[1] / "fixtures"
ON_THE_FIELD = draw(ball=(0, 0.3), yellow=(90, 1.2), blue=(-90, 1.2))


def identify(*arguments):
    return CliRunner().invoke(trainer, ["identify", *map(str, arguments)])


def measure(folder, answer, frames=(ON_THE_FIELD,) * 60, extra="", **changes):
    options = write_robot(folder, frames, extra)
    options = {name: options[name] for name in ("profile", "camera", "port", "referee")} | changes
    return CliRunner().invoke(onboard, ["measure", *flags(options)], input=answer)


def test_a_rehearsed_routine_gives_a_scenario_that_loads_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exact = "".join(f"{name} = 0\n" for name in EXACT)
    Path("ours.toml").write_text(f'base = "junior-match"\nrobot.speed = 1.1\nkicker.recharge = 0.7\n{exact}')
    result = identify("--rehearse", "--base", "ours.toml", "--out", "out/measured.toml", "--json")
    assert result.exit_code == 0, result.output
    found, scenario = json.loads(result.stdout)["found"], load_scenario(tmp_path / "out/measured.toml")
    assert scenario.robot.speed == pytest.approx(1.1, rel=0.05)
    assert scenario.robot.speed == pytest.approx(found["robot.speed"]["value"], abs=0.006)
    assert scenario.kicker.speed == pytest.approx(3, rel=0.05)
    assert scenario.kicker.recharge == 0.7
    assert scenario.errors.bearing_deg < 1
    assert cv2.imread("out/measured.png").std() > 10


def test_bad_input_gets_one_message_and_no_file_is_touched(tmp_path):
    ours, out, log = tmp_path / "ours.toml", tmp_path / "measured.toml", FIXTURES / "log-2.mcap"
    ours.write_text('base = "junior"\n')
    for arguments, cause in (
        ([log, "--out", out], "onboard measure"),
        ([ours, "--out", out], "is not an MCAP file"),
        ([tmp_path, "--out", out], "has no log"),
        ([log, "--out", ours], "was not written by `trainer identify`"),
        ([log, "--out", tmp_path / "measured.txt"], ".toml"),
        (["--out", out], "Give either"),
    ):
        result = identify(*arguments, "--base", "junior")
        assert isinstance(result.exception, SystemExit)
        assert cause in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ['base = "junior"\n']


def test_a_file_from_identify_is_replaced_only_until_someone_edits_it(tmp_path):
    findings, path = {"camera.fps": Finding("camera.fps", "", Estimate(40, 39, 41))}, tmp_path / "measured.toml"
    findings["robot.speed"] = Finding("robot.speed", "m/s", Estimate(0.9, 0.8, 1))
    text = report.scenario_text(findings, load_scenario("junior"), "junior", path, robot=1)
    path.write_bytes(text.replace("\n", "\r\n").encode())
    assert [setup.speed for setup in load_scenario(path).setups] == [1.0, 0.9]
    report.check_destination(path)
    path.write_text(f"{text}[kicker]\npowers = 3\n", encoding="utf-8")
    with pytest.raises(InputError, match="edited"):
        report.check_destination(path)


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_measure_does_not_start_without_a_yes(tmp_path, answer):
    result = measure(tmp_path, answer)
    assert (result.exit_code, "Aborted" in result.stderr) == (1, True)
    assert not (tmp_path / "logs").exists()


def test_measure_refuses_before_it_asks_and_sends_nothing(tmp_path):
    with Emulator() as board:
        result = measure(tmp_path, "y\n", port=board.start().port)
    assert (result.exit_code, list(board.commands)) == (1, [])
    assert "without seeing" in result.stderr
    assert "Is the field clear" not in result.stderr


def test_a_robot_that_was_picked_up_does_not_start_again(tmp_path):
    frames = [ON_THE_FIELD] * 20 + [np.full_like(ON_THE_FIELD, 128)] * 10 + [ON_THE_FIELD] * 40
    result = measure(tmp_path, "y\n", frames, "\n[robot]\nkicker = false\ndribbler = false\n")
    stops = [entry.tick.stop for entry in LogReader(next((tmp_path / "logs").iterdir())).entries()]
    assert not stops[15]
    assert all(stops[stops.index("off_field", 15) :])
    assert "before it was complete" in result.stderr
    assert "field, and push the ball" in result.stderr


@pytest.mark.parametrize("seconds", [0.1, 70])
def test_measure_stops_by_itself_and_says_whether_it_finished(tmp_path, monkeypatch, seconds):
    monkeypatch.setattr(measuring, "SECONDS", seconds)
    result = measure(tmp_path, "y\n")
    ticks = [entry.tick for entry in LogReader(next((tmp_path / "logs").iterdir())).entries()]
    finished = seconds < 1
    assert (result.exit_code == 0, len(ticks) < 60) == (finished, finished), result.output
    assert ("trainer identify" if finished else "before it was complete") in result.stderr
    assert ticks[-1].stop == "shutdown"
