"""The one button, on a phone, with a stand-in camera that starts out of focus and too bright."""

import numpy as np
import pytest
from playwright.sync_api import expect

from onboard.match.launch.readiness import readiness
from onboard.profile import Profile, load_profile
from onboard.vision.eye import Eye
from tests.calibration import trial
from tests.calibration.browser import DOUBLE_TAP_MS, GAME, PHONE, browsing, hear, hosting, on_screen, things_in
from tests.calibration.camera import AUTOMATIC, Hall
from tests.calibration.renders import Rig, Shot
from tests.calibration.trial import POSES, orange_blobs

SHOTS = [Shot(POSES[0], ((0, 0.4),)), Shot(POSES[1], ((90, 0.4),)), Shot(POSES[2]), GAME]


@pytest.fixture
def pictures(renders):
    return trial.photos(renders, Rig("hyperbola"), SHOTS)


def tap(page, name):
    """The button must be on the screen as it is, with no scrolling and nothing over it."""
    button = page.get_by_role("button", name=name)
    expect(button).to_be_in_viewport(ratio=1)
    page.wait_for_timeout(DOUBLE_TAP_MS)
    box = button.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def clipped_share(image, photo):
    x, y, width, height = orange_blobs(photo)[0][1]
    return np.mean(image[y : y + height, x : x + width, 2] >= 250)


def test_a_new_robot_may_drive_after_at_most_eight_taps(chromium, use_camera, pictures, photos, tmp_path):
    hall = Hall(pictures[0], sharp_at=13.2, brightness=3)
    use_camera(hall)
    with (
        hosting(tmp_path / "robot.toml", Profile(), "pi") as (session, address),
        browsing(chromium, address, **PHONE) as page,
    ):
        page.evaluate("window.taps = 0; addEventListener('touchstart', () => taps++)")
        assert clipped_share(session.feed.snapshot(None).frame.image, pictures[0]) > 0.1
        for number in (1, 2, 3):
            expect(page.locator("#take")).to_contain_text(f"photo {number}")
            hall.photo = pictures[number - 1]
            tap(page, f"Take photo {number}")
        expect(page.locator("#report")).to_contain_text("should be right to within")
        hall.photo = pictures[3]
        tap(page, "Teach the marker")
        expect(page.locator("#readings .ball")).to_contain_text("+35°")
        page.touchscreen.tap(*on_screen(page, things_in(photos / "1 game.png")["marker"]))
        hear(page, "Learned marker")
        tap(page, "Save")
        expect(page.locator("#message")).to_contain_text("The robot may drive")
        assert page.evaluate("taps") <= 8
        image = session.feed.snapshot(None).frame.image

    saved = load_profile(session.path)
    assert readiness(saved, session.path).may_drive
    assert 1 / saved.camera.focus_m == pytest.approx(13.2, abs=0.7)
    assert clipped_share(image, pictures[3]) == 0
    ball = Eye(saved).see(image).ball
    assert (np.degrees(ball.bearing), ball.range) == (pytest.approx(35, abs=1.5), pytest.approx(0.5, rel=0.05))


def test_at_a_new_venue_one_tap_redoes_light_and_colours(chromium, use_camera, calibrated, pictures, tmp_path):
    profile = calibrated.with_here(light=AUTOMATIC)
    use_camera(Hall(pictures[0], brightness=0.3))
    with (
        hosting(tmp_path / "robot.toml", profile, "pi") as (session, address),
        browsing(chromium, address, **PHONE) as page,
    ):
        tap(page, "Set up this venue")
        expect(page.locator("#report")).to_contain_text("The stored ranges agree")
        expect(page.locator("#readings .ball")).to_contain_text("0.40 m")
    assert (session.profile.venues["default"], session.profile.range) == (profile.here, profile.range)
    assert session.profile.venue == "Venue 2"
    assert session.profile.here.light.gain * session.profile.here.light.exposure_us > 2 * 16_000
    assert session.profile.here.colours.ball != profile.here.colours.ball


def test_a_photo_that_is_refused_is_highlighted_and_can_be_replaced(chromium, photos, tmp_path):
    with hosting(tmp_path / "robot.toml", Profile(), photos) as (session, address), browsing(chromium, address) as page:
        for number, photo in ((1, "2 ahead.png"), (2, "5 field.png")):
            page.locator("#photo").select_option(label=photo)
            page.wait_for_timeout(DOUBLE_TAP_MS)
            page.locator("#take").click()
            hear(page, f"Kept photo {number}")
        page.locator("#calibrate").click()
        hear(page, "shows no orange ball")
        expect(page.locator("#shots .blamed b")).to_have_text(["5 field.png"])
        page.locator("#photo").select_option(label="3 left.png")
        page.get_by_label("Replace 5 field.png").click()
        expect(page.locator("#shots b")).to_have_text(["2 ahead.png", "3 left.png"])
        assert session.profile.mirror is None
