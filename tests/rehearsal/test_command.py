import json

import cv2
import PIL.Image
import pytest
from click.testing import CliRunner

from tests.trained import released
from trainer.commands import main

BRIEF = "--set", "attempt.time_limit=1"


def rehearse(*arguments):
    return CliRunner().invoke(main, ["rehearse", str(released("junior")), *map(str, arguments)], catch_exceptions=False)


def test_json_and_a_video_of_the_same_ticks(tmp_path):
    video = tmp_path / "mätch one.AVI"
    fields = json.loads(rehearse("--episodes", 2, *BRIEF, "--video", video, "--json").stdout)
    assert {"goal_rate", "pass_rate", "collision_rate", "foul_rate", "eval_goal_rate"} < set(fields)
    assert (fields["episodes"], fields["ticks"], fields["stops"]) == (2, 60, {})
    assert fields["seconds"] > 0
    assert fields["vision"]["ball"]["found"] > 0.9
    assert cv2.VideoCapture(str(video)).get(cv2.CAP_PROP_FRAME_COUNT) == 2 * (29 + 24)


def test_a_gif_of_one_robot_in_another_scenario(tmp_path):
    gif = tmp_path / "alone.gif"
    result = rehearse("--episodes", 2, *BRIEF, "--scenario", "junior-open", "--alone", "shooter", "--video", gif)
    assert "in 2 episodes" in result.stdout
    assert "teammate" not in result.stdout
    with PIL.Image.open(gif) as picture:
        assert picture.n_frames > 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--video", "film.txt"), "does not name a video format"),
        (("--set", "camera.calibrated_range=0.05"), "fails calibration"),
        (("--set", "robot.sped=1"), "speed"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = rehearse("--episodes", 1, *BRIEF, *arguments)
    assert result.exit_code == 1
    assert cause in result.output
    assert not list(tmp_path.iterdir())
