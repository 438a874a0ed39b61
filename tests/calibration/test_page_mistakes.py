"""The slips of a new user, with a mouse, with a finger and over a slow network."""

import re
from contextlib import contextmanager

import cv2
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from onboard.images import read_image, write_image
from onboard.profile import Profile, load_profile, save_profile
from onboard.radio.settings import RadioSettings
from tests.calibration.browser import (
    PHONE,
    browsing,
    choose_photo,
    click_picture,
    go_to,
    hear,
    hosting,
    on_screen,
    press,
    swipe,
    things_in,
)
from tests.calibration.camera import AUTOMATIC, Hall


@pytest.fixture
def opened(chromium, photos, tmp_path, calibrated):
    @contextmanager
    def open_page(step, profile=calibrated, source=photos, **options):
        with (
            hosting(tmp_path / "robot.toml", profile, source) as (session, address),
            browsing(chromium, address, **options) as page,
        ):
            go_to(page, step)
            yield session, page

    return open_page


def tape_pixel(profile, metres):
    x, y = profile.mirror.centre
    return x, y - {0.2: 105, 0.3: 125, 0.4: 137, 0.5: 144, 0.6: 150, 0.8: 156}[metres]


def test_check_says_what_is_missing_and_whether_the_robot_may_drive(opened, calibrated, photos):
    short = replace(calibrated.range, radius_px=(50, 156), distance_m=(0.1, 0.8), tilt=None)
    profile = replace(calibrated, range=short).with_here(colours=replace(calibrated.here.colours, blue=(), marker=()))
    with opened("Check", profile) as (_, page):
        verdict = page.locator("#step-check .verdict")
        expect(verdict).to_contain_text(re.compile("may not drive.*blue goal.*marker.*0.8 m"))
        expect(verdict).not_to_contain_text(re.compile("--|`"))
        expect(page.locator("nav .done")).to_have_text(["Camera", "Mirror", "Forward"])


def test_a_robot_with_a_radio_is_not_asked_for_a_marker(opened, calibrated):
    profile = calibrated.with_here(colours=replace(calibrated.here.colours, marker=()))
    with opened("Check", replace(profile, radio=RadioSettings(serial="radio"))) as (_, page):
        expect(page.locator("#step-check .verdict")).to_have_text("The robot may drive")


def test_forward_is_not_ticked_until_left_is_shown(opened, calibrated, photos):
    for photo in photos.iterdir():
        write_image(photo, read_image(photo)[:, ::-1].copy())
    with opened("Mirror", Profile()) as (session, page):
        press(page, "Find the mirror", "Found")
        go_to(page, "Colours")
        click_picture(page, things_in(photos / "1 game.png")["ball"], "Learned ball")
        go_to(page, "Forward")
        choose_photo(page, 1)
        press(page, "The ball is ahead", "Now show the ball on the robot's left")
        expect(page.locator("nav .done")).to_have_text(["Camera", "Mirror"])
        choose_photo(page, 2)
        press(page, "The ball is on the left", "flipped")
        expect(page.locator("nav .done")).to_have_text(["Camera", "Mirror", "Forward"])
        assert session.profile.forward.flipped


def test_undo_chooses_the_colour_again_and_a_drag_pans_without_teaching(opened, calibrated, photos):
    ball = things_in(photos / "1 game.png")["ball"]
    with opened("Colours", calibrated.with_here(colours=None)) as (session, page):
        click_picture(page, ball, "Learned ball")
        press(page, "Undo", "Undone")
        click_picture(page, ball, "Learned ball")

        revision, view = session.revision, page.locator("#window")
        page.locator("#zoom").click()
        left = view.evaluate("view => view.scrollLeft")
        x, y = on_screen(page, (320, 240))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 60, y, steps=4)
        page.mouse.up()
        assert view.evaluate("view => view.scrollLeft") == pytest.approx(left + 60, abs=1)
        press(page, "Save", "Saved")
        assert session.revision == revision + 1


def test_a_typed_value_is_saved_or_put_back(opened, calibrated):
    with opened("Range") as (session, page):
        page.get_by_text("Heights above the floor").click()
        height = page.get_by_label("Mirror, m")
        height.fill("0.17")
        page.keyboard.press("Control+s")
        hear(page, "Saved")
        assert load_profile(session.path).heights.mirror == 0.17
        for typed, words in (("16", "height must be at most 3 m"), ("", "must be a number")):
            height.fill(typed)
            page.keyboard.press("Control+s")
            hear(page, re.compile(rf"{words}[\s\S]*Saved"))
            expect(height).to_have_value("0.17")

        go_to(page, "Mirror")
        inner = page.get_by_label("Inner")
        inner.fill("400")
        inner.press("Enter")
        hear(page, "outer radius must be at least 8 pixels more")
        expect(inner).to_have_value(f"{calibrated.mirror.inner_radius:g}")


def test_a_double_click_acts_once(opened, calibrated):
    with opened("Camera", calibrated.at_venue("A").at_venue("B")) as (session, page):
        page.get_by_role("button", name="Delete venue").dblclick(delay=100)
        hear(page, "Deleted B")
        go_to(page, "Range")
        page.get_by_role("button", name="Keep this photo").dblclick(delay=100)
        hear(page, "Kept the photo")
        page.get_by_label("Tape").check()
        for metres in (0.2, 0.3, 0.5):
            page.mouse.dblclick(*on_screen(page, tape_pixel(calibrated, metres)), delay=100)
            hear(page, "Marked")
        page.get_by_label("Remove Mark 1").dblclick(delay=100)
        hear(page, "Removed")
        press(page, "Save", "Saved")
        assert (len(session.profile.venues), len(session.draft.views), len(session.draft.marks)) == (2, 1, 2)


def test_on_a_phone_a_swipe_scrolls_and_a_tap_closes_the_message(opened, calibrated):
    with opened("Mirror", **PHONE) as (session, page):
        swipe(page, on_screen(page, calibrated.mirror.centre), (0, -90))
        page.wait_for_function("() => scrollY > 30")
        page.get_by_role("button", name="Move the ring by finger").tap()
        assert session.profile == calibrated
        swipe(page, on_screen(page, calibrated.mirror.centre), (20, 0))
        expect(page.locator("#message")).to_contain_text("do the Forward and Range steps again")
        assert session.profile.mirror.centre[0] > calibrated.mirror.centre[0] + 20

        page.evaluate(
            "document.querySelector('main').addEventListener('click', () => { throw 'The tap went through.' })"
        )
        box = page.locator("#message").bounding_box()
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        expect(page.locator("#message")).to_be_hidden()


def test_a_mark_or_photo_that_a_refusal_names_is_highlighted_and_can_be_corrected(opened, calibrated):
    with opened("Range", **PHONE) as (session, page):
        for number, x in ((3, "0"), (4, "6")):
            choose_photo(page, number)
            page.locator("#pose [name=x]").fill(x)
            press(page, "Keep this photo", "Kept")
        page.locator("#fit-lines").tap()
        hear(page, "off the field")
        expect(page.locator("#views .blamed b")).to_have_text(["5 field.png"])
        page.get_by_label("5 field.png, x").fill("0.6")
        page.keyboard.press("Enter")
        hear(page, "Changed the pose")
        assert session.draft.views[1].pose.x == 0.6

        page.get_by_label("Tape").check()
        for metres, typed in ((0.2, 20), (0.3, 30), (0.4, 40), (0.5, 50), (0.6, 6)):
            page.get_by_label("From the centre").fill(str(typed))
            click_picture(page, tape_pixel(calibrated, metres), "Marked")
        page.locator("#fit-marks").tap()
        hear(page, "mark 5 has 0.06 m")
        expect(page.locator("#marks .blamed b")).to_have_text(["Mark 5"])
        page.get_by_label("Mark 5, cm").fill("60")
        page.locator("#fit-marks").tap()
        hear(page, "Fitted 5 rows from 0.2 to 0.6 m")
        expect(page.locator(".blamed")).to_have_count(0)


def test_a_damaged_photo_shows_no_picture(opened, photos):
    (photos / "2 ahead.png").write_bytes(b"not a photo")
    with opened("Colours") as (_, page):
        page.locator("#photo").select_option(index=1)
        expect(page.locator("#problem")).to_contain_text("2 ahead.png")
        for part in ("#picture", "#mask", "#overlay"):
            expect(page.locator(part)).to_be_hidden()
        expect(page.locator("#readings")).not_to_contain_text("°")
        choose_photo(page, 0)
        expect(page.locator("#picture")).to_be_visible()


def test_a_blurred_photo_is_caught(opened, photos):
    write_image(photos / "2 ahead.png", cv2.GaussianBlur(read_image(photos / "2 ahead.png"), (0, 0), 3.5))
    with opened("Check") as (_, page):
        verdict = page.locator("#step-check .verdict")
        expect(verdict).to_contain_text("The robot may drive")
        choose_photo(page, 1)
        expect(verdict).to_contain_text(re.compile("may not drive.*blurred"))


def test_slow_answers_lose_no_edit_and_repeat_no_action(opened, calibrated, photos, use_camera):
    def release():
        expect(page.locator("#message")).to_contain_text("Working")
        slow.clear()
        for route in held:
            route.continue_()
        held.clear()

    use_camera(Hall(read_image(photos / "1 game.png")))
    held, slow = [], [True]
    with opened("Colours", calibrated.with_here(colours=None), "pi") as (session, page):
        page.route("**/do/*", lambda route: held.append(route) if slow else route.continue_())
        things = things_in(photos / "1 game.png")
        for name in ("ball", "yellow"):
            page.mouse.click(*on_screen(page, things[name]))
        release()
        hear(page, "Learned ball")

        go_to(page, "Range")
        page.get_by_text("Heights above the floor").click()
        slow.append(True)
        for label, typed in (("Mirror, m", "0.2"), ("Ball's centre, m", "0.03"), ("Marker, m", "0.1")):
            page.get_by_label(label).fill(typed)
        page.keyboard.press("Control+s")
        release()
        hear(page, "Saved")
        saved = load_profile(session.path)
        assert saved.heights == replace(saved.heights, mirror=0.2, ball=0.03, marker=0.1)
        assert len(session.past) == 4


def test_a_new_venue_leaves_the_old_one_as_it_was_saved(opened, calibrated, photos, use_camera):
    use_camera(Hall(read_image(photos / "1 game.png")))
    with opened("Camera", calibrated.with_here(light=AUTOMATIC), "pi") as (session, page):
        gain = page.get_by_role("slider", name="Gain")
        gain.press("Home")
        hear(page, "locked")
        page.get_by_label("New venue's name").fill("Hall")
        press(page, "Add venue", "default stays as it was saved")
        press(page, "Save", "Saved")
        venues = load_profile(session.path).venues
        assert (venues["default"].light, venues["Hall"].light.gain) == (AUTOMATIC, 1.15)


def test_unsaved_work_is_offered_on_the_page(opened, calibrated, tmp_path):
    save_profile(tmp_path / "robot.unsaved.toml", calibrated)
    with opened("Check", Profile(), **PHONE) as (session, page):
        press(page, "Bring it back", "Your work is back")
        assert session.profile == calibrated
