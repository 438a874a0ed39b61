"""Videos as a browser plays them, and on a disk that fills up."""

import resource
from contextlib import contextmanager

import cv2
import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from onboard.support.errors import InputError
from onboard.support.video import video_writer
from tests.needs import need_tool

ORANGE, GREEN = (0, 110, 255), (50, 140, 30)
PLAY_TO_THE_END = """async () => {
    const video = document.querySelector("video");
    video.muted = true;
    await video.play();
    await new Promise((resolve, reject) => { video.onended = resolve; video.onerror = reject; });
    const canvas = document.createElement("canvas").getContext("2d");
    canvas.drawImage(video, 0, 0);
    const [red, green, blue] = canvas.getImageData(20, 20, 1, 1).data;
    return {size: [video.videoWidth, video.videoHeight], seconds: video.duration, last: [blue, green, red]};
}"""


def write_noise(path):
    noise = np.random.default_rng(0)
    with video_writer(path, 30) as write:
        for _ in range(12):
            write(noise.integers(0, 255, (96, 128, 3), np.uint8))


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(("size", "played_size"), [((321, 241), [322, 242]), ((1280, 720), [1280, 720])])
def test_chromium_plays_a_video_with_its_length_and_colours(tmp_path, size, played_size):
    path = tmp_path / "é match.MP4"
    with video_writer(path, 29.97) as write:
        for colour in [GREEN] * 8 + [ORANGE] * 4:
            write(np.full((size[1], size[0], 3), colour, np.uint8))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need_tool("chromium"))
        page = browser.new_page()
        page.route("**/*", lambda route: route.fulfill(path=path, content_type="video/mp4"))
        page.set_content("<video crossorigin src='http://localhost/match.mp4'></video>")
        played = page.evaluate(PLAY_TO_THE_END)
    assert played["size"] == played_size
    assert played["seconds"] == pytest.approx(12 / 29.97, abs=0.04)
    assert played["last"] == pytest.approx(ORANGE, abs=6)
    # A phone starts to play before it has the whole file only if the index comes first.
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@pytest.mark.parametrize("name", ["match.avi", "match.mp4"])
def test_a_full_disk_is_reported_and_leaves_the_earlier_video(tmp_path, name):
    path = tmp_path / name
    write_noise(path)
    whole = path.read_bytes()
    assert cv2.VideoCapture(str(path)).get(cv2.CAP_PROP_FRAME_COUNT) == 12
    for size in (10, len(whole) // 2, len(whole) - 300, len(whole) - 1):
        with pytest.raises(InputError, match="written"), room_for(size):
            write_noise(path)
        assert list(tmp_path.iterdir()) == [path]
        assert path.read_bytes() == whole


def test_no_frames_give_a_message_and_no_file(tmp_path):
    with pytest.raises(InputError, match="nothing to show"), video_writer(tmp_path / "match.mp4", 30):
        pass
    assert not list(tmp_path.iterdir())
