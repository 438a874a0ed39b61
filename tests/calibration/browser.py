"""`calibrate serve` in a process of its own, and a person's way through its page."""

import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from calibration.lines.field import load_field
from calibration.page.feed import open_feed
from calibration.page.server import listen
from calibration.page.session import EditSession
from onboard.images import read_image
from onboard.profile import Profile, save_profile
from tests.calibration.renders import Rig, Shot, render_all
from tests.calibration.trial import AHEAD, POSES, orange_blobs

PATIENCE_MS = 60_000
DOUBLE_TAP_MS = 550
"""Chromium takes a quicker second tap on one spot for a double tap, which the page ignores."""
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
GAME = Shot((0.3, -0.15, 20), balls=((35, 0.5),), mate=(110, 0.55))
SHOTS = {"1 game.png": GAME, "2 ahead.png": AHEAD, "3 left.png": Shot(balls=((90, 0.4),))}
SHOTS |= {f"{number} field.png": Shot(pose) for number, pose in enumerate(POSES, 4)}


def program(name):
    return str(Path(sys.executable).with_name(name))


def copy_photos(renders, folder):
    folder.mkdir()
    for name, path in zip(SHOTS, render_all(renders, Rig("hyperbola"), SHOTS.values()), strict=True):
        shutil.copy(path, folder / name)
    return folder


@contextmanager
def serving(*words, stop=signal.SIGTERM):
    command = [program("calibrate"), "serve", "--port", "0", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(stop)
    assert server.returncode == (-stop if stop.name == "SIGKILL" else 0)


@contextmanager
def hosting(path, profile, source):
    """A server in this process, so that a test can look at its work. An empty profile has no file."""
    if profile != Profile():
        save_profile(path, profile)
    with closing(open_feed(str(source), profile)) as feed:
        session = EditSession(path, profile, feed, load_field("junior"))
        session.controls.set_light(profile.here.light)
        server, address = listen(session, "127.0.0.1", 0)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield session, address
        finally:
            server.shutdown()


@contextmanager
def launching():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def browsing(chromium, address, **options):
    """Fails on any script error, and on any request that leaves the server."""
    with closing(chromium.new_page(**options)) as page:
        page.set_default_timeout(PATIENCE_MS)
        faults = []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
        try:
            page.goto(address)
            expect(page.locator("#picture")).to_have_attribute("data-frame", re.compile(r"\d"))
            yield page
        finally:
            assert not faults


def click_picture(page, pixel, answer):
    page.wait_for_timeout(DOUBLE_TAP_MS)
    page.mouse.click(*on_screen(page, pixel))
    hear(page, answer)


def swipe(page, start, by):
    touch = page.context.new_cdp_session(page)
    for step in range(9):
        point = {"x": start[0] + by[0] * step / 8, "y": start[1] + by[1] * step / 8}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def press(page, name, answer):
    page.wait_for_timeout(DOUBLE_TAP_MS)
    page.get_by_role("button", name=name, exact=True).click()
    hear(page, answer)


def hear(page, answer):
    expect(page.locator("#message")).to_contain_text(answer)
    page.locator("#message").evaluate("message => message.replaceChildren() ?? (message.hidden = true)")


def go_to(page, step):
    page.locator("nav").get_by_text(step).click()
    expect(page.locator(f"#step-{step.lower()}")).to_be_visible()


def choose_photo(page, number):
    page.locator("#photo").select_option(index=number)
    expect(page.locator("#picture")).to_have_attribute("data-frame", str(number))
    expect(page.locator("#picture")).to_be_visible()


def on_screen(page, pixel):
    page.locator("#picture").scroll_into_view_if_needed()
    box = page.locator("#picture").bounding_box()
    return box["x"] + (pixel[0] + 0.5) * box["width"] / 640, box["y"] + (pixel[1] + 0.5) * box["height"] / 480


def things_in(photo):
    image = read_image(photo).astype(int)
    blue, green, red = image.transpose(2, 0, 1)
    masks = {
        "yellow": (red > 150) & (green > 0.8 * red) & (blue < 70),
        "blue": (blue > 130) & (red < 70),
        "marker": (red > 130) & (blue > 100) & (green < 70),
    }
    middles = {name: np.median(np.argwhere(mask), axis=0)[::-1].tolist() for name, mask in masks.items()}
    return {"ball": orange_blobs(image)[0][0], **middles}


def walk_through(page, photos, after=lambda step: None):
    after("camera")
    go_to(page, "Mirror")
    press(page, "Find the mirror", "Found the mirror")
    after("mirror")

    go_to(page, "Colours")
    for name, pixel in things_in(photos / "1 game.png").items():
        expect(page.locator(f"#targets [value={name}]")).to_be_checked()
        click_picture(page, pixel, f"Learned {name}")
    expect(page.locator("#mask")).to_be_visible()
    after("colours")

    go_to(page, "Forward")
    choose_photo(page, 1)
    press(page, "The ball is ahead", "Ahead is")
    choose_photo(page, 2)
    press(page, "The ball is on the left", "Left is clockwise")
    after("forward")

    go_to(page, "Range")
    for number, (x, y, heading) in enumerate(POSES, 3):
        choose_photo(page, number)
        for name, value in {"x": x + 0.02, "y": y - 0.02, "heading_deg": heading + 4}.items():
            page.locator(f"#pose [name={name}]").fill(f"{value:.2f}")
        press(page, "Keep this photo", "Kept the photo")
    page.locator("#fit-lines").click()
    hear(page, "Saw lines")
    after("range")

    go_to(page, "Check")
    choose_photo(page, 0)
    expect(page.locator("#above")).to_be_visible()
    press(page, "Save the profile", "Saved")
    after("check")
