"""The calibration page in Chromium, served from libcamera's virtual camera. virtual_camera.sh runs this with pytest."""

import os
import subprocess
from pathlib import Path

import cv2
from msgspec.structs import replace
from playwright.sync_api import expect

from onboard.cameras.settings import CameraSettings
from onboard.match.settings import RunOptions
from onboard.profile import load_profile, save_profile
from tests.calibration.browser import GAME, PHONE, browsing, go_to, launching, press
from tests.calibration.renders import Rig
from tests.calibration.trial import photos


def test_a_venue_is_set_up_from_the_virtual_camera(tmp_path):
    root = Path(os.environ["VIRTUAL_CAMERA_ROOT"])
    path = root / "opt" / "project" / "robot.toml"
    cv2.imwrite(str(path.with_name("scene.jpg")), photos(tmp_path, Rig("hyperbola"), [GAME])[0])
    stored = load_profile(Path(__file__).parents[1] / "fixtures" / "profile-1.toml")
    save_profile(path, replace(stored, camera=CameraSettings((640, 480)), run=RunOptions(alone=True), venues={}))

    python = ["chroot", root, "env", "PYTHONPATH=/opt/site", "LIBCAMERA_LOG_LEVELS=*:FATAL", "python3"]
    command = [*python, "/opt/project/virtual_camera_serve.py", "--profile", "/opt/project/robot.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with launching() as chromium, browsing(chromium, server.stdout.readline().strip(), **PHONE) as page:
                page.get_by_role("button", name="Set up this venue").tap()
                expect(page.locator("#report")).to_contain_text("The stored ranges agree")
                expect(page.locator("#readings .ball")).to_contain_text("+35° 0.5")
                press(page, "Save", "The robot may drive")
                go_to(page, "Camera")
                expect(page.locator("#light-state")).to_contain_text("does not report its exposure")
                expect(page.locator("#find-focus")).to_be_hidden()
        finally:
            server.terminate()
    assert server.returncode == 0
    assert load_profile(path).here.colours.yellow
