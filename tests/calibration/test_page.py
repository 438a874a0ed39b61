"""The page in Chromium."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from onboard.images import read_image
from onboard.profile import Profile, load_profile, previous_path
from tests.calibration.browser import (
    PHONE,
    browsing,
    click_picture,
    go_to,
    hear,
    hosting,
    on_screen,
    press,
    program,
    serving,
    things_in,
    walk_through,
)
from tests.calibration.camera import AUTOMATIC, Hall


def test_from_no_profile_to_one_that_see_uses(chromium, photos, tmp_path):
    path = tmp_path / "robot.toml"
    with serving(photos, "--profile", path) as address, browsing(chromium, address) as page:
        assert address.startswith("http://127.0.0.1:")
        walk_through(page, photos)
        expect(page.locator("#readings .time")).to_contain_text("ms")
        expect(page.locator("#readings .robots")).to_contain_text("1 seen")
        expect(page.locator("#overlay")).to_contain_text("robot")
        expect(page.locator("nav .done")).to_have_count(7)
    command = [program("onboard"), "see", "--profile", path, "--json", photos / "1 game.png"]
    seen = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    for name, bearing, distance in (("ball", 35, 0.5), ("marker", 110, 0.55)):
        assert seen[name]["bearing_deg"] == pytest.approx(bearing, abs=1.5)
        assert seen[name]["range_m"] == pytest.approx(distance, rel=0.06)
    assert seen["yellow"] and seen["blue"]


def test_on_a_phone_with_a_live_camera(chromium, use_camera, photos, tmp_path):
    use_camera(Hall(read_image(photos / "1 game.png"), sharp_at=3))
    with (
        hosting(tmp_path / "robot.toml", Profile(), "pi") as (session, address),
        browsing(chromium, address, **PHONE) as page,
    ):
        go_to(page, "Camera")
        expect(page.locator("#problem")).to_contain_text("blurred")
        press(page, "Find the focus", "Found the focus")
        expect(page.locator("#focus-state")).to_contain_text("Sharp")
        press(page, "Lock as it is now", "locked")
        page.get_by_role("slider", name="Exposure").fill("4000")
        hear(page, "locked")
        assert session.feed.snapshot(None).frame.light.exposure_us == 4000
        press(page, "Undo", "Undone")
        assert session.feed.snapshot(None).frame.light == session.profile.here.light == AUTOMATIC

        go_to(page, "Mirror")
        press(page, "Find the mirror", "Found")
        (x, y), outer = session.profile.mirror.centre, session.profile.mirror.outer_radius
        page.mouse.move(*on_screen(page, (x - outer, y)))
        page.mouse.down()
        page.mouse.move(*on_screen(page, (x - outer + 30, y)), steps=3)
        page.mouse.up()
        hear(page, "Moved the ring")
        assert session.profile.mirror.outer_radius == pytest.approx(outer - 30, abs=2)

        go_to(page, "Colours")
        things = things_in(photos / "1 game.png")
        page.get_by_role("button", name="Freeze").tap()
        page.touchscreen.tap(*on_screen(page, things["ball"]))
        hear(page, "Learned ball")
        expect(page.locator("#readings .ball")).to_contain_text("°")
        press(page, "Save", "Saved")
        first = load_profile(session.path)
        assert first.camera.sensor_crop == (0, 0, 3280, 2464)

        go_to(page, "Range")
        page.get_by_label("Tape").check()
        for radius in (105, 125, 137, 144):
            click_picture(page, (x, y - radius), "Marked")
        page.locator("#fit-marks").click()
        hear(page, "Fitted 4 rows from 0.2 to 0.5 m")
        page.get_by_label("Table", exact=True).check()
        (tmp_path / "tape.csv").write_text("px;cm\n100;20\n125;30\n137;40\n144;50\n150;70")
        page.locator("#table").set_input_files(tmp_path / "tape.csv")
        hear(page, "Fitted 5 rows")

        go_to(page, "Camera")
        page.get_by_label("New venue's name").fill("<img src=x> Hall")
        press(page, "Add venue", "now <img src=x> Hall")
        press(page, "Save", "robot.previous.toml")
        assert load_profile(session.path).venues == {"default": first.here, "<img src=x> Hall": first.here}
        assert load_profile(previous_path(session.path)) == first
        for step in ("Start", "Camera", "Mirror", "Colours", "Forward", "Range", "Check"):
            go_to(page, step)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
