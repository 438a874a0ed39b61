import json
from pathlib import Path

import cv2
import pytest
from click.testing import CliRunner

from benchmarks.identification import EXACT
from firmware_protocol.emulator import Emulator
from onboard.commands import main as onboard
from onboard.logs.reader import LogReader
from onboard.players import measuring
from tests.match.drawn import draw, write_robot
from tests.match.rig import flags
from trainer.commands import main as trainer
from trainer.scenarios import load_scenario

FIXTURES = Path(__file__).parents[1] / "fixtures"


def identify(*arguments):
    return CliRunner().invoke(trainer, ["identify", *map(str, arguments)])


def measure(folder, answer, **changes):
    options = write_robot(folder, [draw(ball=(0, 0.3), yellow=(90, 1.2), blue=(-90, 1.2))] * 60)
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
        ([tmp_path, "--out", out], "holds no log"),
        ([log, "--out", ours], "is not from `trainer identify`"),
        ([log, "--out", tmp_path / "measured.txt"], ".toml"),
        (["--out", out], "Give either"),
    ):
        result = identify(*arguments, "--base", "junior")
        assert isinstance(result.exception, SystemExit)
        assert cause in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ['base = "junior"\n']


@pytest.mark.parametrize(("answer", "message"), [("n\n", "Aborted"), ("", "Aborted"), ("y\n", "without seeing")])
def test_measure_sends_nothing_without_a_yes_or_to_a_robot_that_run_would_refuse(tmp_path, answer, message):
    with Emulator() as board:
        result = measure(tmp_path, answer, port=board.start().port)
    assert (result.exit_code, list(board.commands)) == (1, [])
    assert message in result.stderr


@pytest.mark.parametrize("seconds", [0.1, 70])
def test_measure_stops_by_itself_and_says_whether_it_finished(tmp_path, monkeypatch, seconds):
    monkeypatch.setattr(measuring, "SECONDS", seconds)
    result = measure(tmp_path, "y\n")
    ticks = [entry.tick for entry in LogReader(next((tmp_path / "logs").iterdir())).entries()]
    finished = seconds < 1
    assert (result.exit_code == 0, len(ticks) < 60) == (finished, finished), result.output
    assert ("trainer identify" if finished else "did not reach its end") in result.stderr
    assert ticks[-1].stop == "shutdown"
