"""The page's requests and the commands, on other teams' photos."""

import json

import pytest
from click.testing import CliRunner

from calibration.commands import main
from calibration.page.app import make_app
from onboard.images import read_image
from onboard.profile import Profile, load_profile
from onboard.vision.eye import CLASSES, Eye
from tests.calibration.browser import hosting
from tests.needs import need_real_data


def test_lines_fit_a_mid_size_lab_field(tmp_path):
    def run(*words):
        result = CliRunner().invoke(main, [*map(str, words), "--profile", str(path)])
        assert result.exit_code == 0, result.output
        return result.output

    folder, path = need_real_data() / "cases" / "lab-field", tmp_path / "robot.toml"
    run("mirror", folder / "4.png")
    x, y = load_profile(path).mirror.centre
    assert (x, y) == pytest.approx((322, 235), abs=5)
    run("forward", folder / "4.png", "--ball", f"{x},{y - 100}")
    poses = {"2.png": (0, 0, 0), "3.png": (0, 0, -45), "4.png": (0.5, 0, 0)}
    views = [word for name, pose in poses.items() for word in ("--view", folder / name, ",".join(map(str, pose)))]
    fit = json.loads(run("lines", "--field", folder / "field.toml", "--json", *views).splitlines()[-1])
    assert fit["error_m"] < 0.03
    for found, given in zip(fit["poses"], poses.values(), strict=True):
        assert (found[:2], found[2]) == (pytest.approx(given[:2], abs=0.1), pytest.approx(given[2], abs=5))
    assert load_profile(path).heights.mirror == pytest.approx(0.67, abs=0.1)


def test_remove_takes_a_thing_out_of_the_mask_and_teaching_again_keeps_it_out(tmp_path):
    def do(action, **fields):
        answer = client.post(f"/secret/do/{action}", json={"frame": 0, **fields})
        assert answer.status_code == 200, answer.json

    def taken_for(x, y):
        return CLASSES[Eye(session.profile).classify(read_image(photo))[y, x]]

    photo = need_real_data() / "frames" / "omicron" / "frame8.jpg"
    with hosting(tmp_path / "robot.toml", Profile(), photo) as (session, _):
        client = make_app(session, "secret").test_client()
        do("FindMirror")
        for mode, pixel in (("teach", (596, 349)), ("remove", (626, 567)), ("teach", (596, 349))):
            do("ClickColour", name="ball", mode=mode, pixel=pixel)
        assert (taken_for(596, 349), taken_for(626, 567) == "ball") == ("ball", False)
