"""The page's server, without a browser."""

import ast
import base64
import json
import os
import random
import re
import socket
import sys
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from urllib.request import urlopen

import cv2
import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

from calibration.commands import main
from calibration.page.app import ACTIONS, MAX_REQUEST_BYTES, make_app
from calibration.page.feed import KEPT_FRAMES, PhotoFeed, open_feed
from calibration.page.messages import for_page
from calibration.page.server import qr_code
from onboard.profile import load_profile
from tests.calibration.browser import serving

TABLE_WITH_NO_UNIT = base64.b64encode(b"px,real\n100,20\n125,30\n137,40\n144,50").decode()


@pytest.mark.parametrize("path", ["", "main.js", "state", "live", "verdict", "photo.png", "do/Save"])
def test_every_request_needs_the_token(client, path):
    method = "POST" if path.startswith("do/") else "GET"
    prefixes = ("/", "/secre/", "/secrets/", "/é/", "/secret/")
    codes = [client.open(prefix + path, method=method, data="{}", buffered=True).status_code for prefix in prefixes]
    assert codes == [403, 403, 403, 403, 200]


@pytest.mark.parametrize(
    ("action", "body"),
    [
        ("Save", "[]"),
        ("Save", b"\xff"),
        ("Save", '{"a":' + "[" * 100_000),
        ("Save", " " * (MAX_REQUEST_BYTES + 1)),
        ("Action", "{}"),
        ("FindMirror", '{"frame": 99}'),
        ("FindMirror", '{"frame": 1}'),
        ("UseVenue", '{"name": " "}'),
        ("SetLight", "{}"),
        ("SetHeights", '{"heights": {"mirror": 0.03}}'),
        ("SetRing", '{"frame": 0, "mirror": {"centre": [900, 1], "inner_radius": 1, "outer_radius": 90}}'),
        ("ClickColour", '{"frame": 0, "pixel": [1e9, -5], "name": "ball", "mode": "teach"}'),
        ("PlaceBall", '{"frame": 0, "side": "ahead"}'),
        ("FitLines", "{}"),
        ("FitMarks", '{"measured_to": "floor"}'),
        ("FitTable", '{"name": "t", "data": "!", "measured_to": "floor"}'),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_request_gets_a_message_and_changes_nothing(client, session, action, body):
    answer = client.post(f"/secret/do/{action}", data=body)
    assert 400 <= answer.status_code < 500
    assert answer.json["error"]
    assert session.profile == session.saved


@pytest.mark.parametrize(
    ("action", "body", "words"),
    [
        ("SetHeights", {"heights": {"mirror": 16}}, "The mirror's height must be at most 3 m. Type metres"),
        ("SetHeights", {"heights": {"marker": 0.5}}, "The ball and the marker must be lower than the mirror."),
        ("UseVenue", {"name": "   "}, "Type a name"),
        ("AddMark", {"frame": 0, "pixel": [1, 1], "distance_cm": -2}, "The distance must be at least 0 cm."),
        ("AddView", {"frame": 0, "x": None, "y": 0, "heading_deg": 0}, "x must be a number."),
        ("FindMirror", {"frame": 0}, "in the Mirror step"),
        ("FitTable", {"name": "t", "data": TABLE_WITH_NO_UNIT, "measured_to": "floor"}, "Choose the Unit"),
    ],
)
def test_a_refusal_names_the_unit_and_the_control_on_the_page(client, action, body, words):
    assert words in client.post(f"/secret/do/{action}", json=body).json["error"]


def test_no_message_of_the_library_sends_the_page_to_the_command_line():
    root = Path(files("calibration")).parent
    sources = [file for file in (root / "calibration").rglob("*.py") if file.parent.name not in ("commands", "page")]
    sources += [*root.glob("onboard/vision/**/*.py"), *root.glob("onboard/match/field_checks/*.py")]
    texts = []
    for file in sources:
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
        texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    commands = [text for text in texts if re.search(r"`calibrate|--[a-z]", text)]
    assert commands
    # The field is chosen before the page opens.
    assert [text for text in map(for_page, commands) if re.search(r"`calibrate|--(?!field)[a-z]", text)] == []


GOOD_FIELDS = {
    "frame": [0],
    "name": ["ball", "floor", "marker", "Hall"],
    "light": [None, {"exposure_us": 100, "gain": 1}],
    "mirror": [{"centre": [320, 240], "inner_radius": 40, "outer_radius": 200}],
    "pixel": [[320, 120], [200, 240], [0, 0]],
    "mode": ["teach", "add", "remove"],
    "tolerance": [2],
    "side": ["ahead", "left"],
    "heights": [{"mirror": 0.2}],
    "robot": [None, "midsize"],
    "x": [0, 0.5],
    "y": [0.2],
    "heading_deg": [90],
    "distance_cm": [20, 50, 100],
    "alone": [True, False],
    "what": ["views", "marks"],
    "index": [0],
    "measured_to": ["ball"],
    "data": ["MSwyCjMsNAo1LDYKNyw4Cg=="],
    "unit": ["cm"],
    "file": ["robot.unsaved.toml"],
    "bring_back": [True],
}
ODD_VALUES = [None, True, -1, 0, 1e-300, 1e308, -1e308, 10**30, "", "\0", "é" * 70, [], {}, [1e308, 1e308], [[0]]]


def test_seeded_random_requests_never_fail_the_server_or_spoil_the_profile(client, session):
    def spoiled(value):
        if isinstance(value, dict) and value:
            key = chance.choice(list(value))
            return value | {key: spoiled(value[key])}
        return chance.choice(ODD_VALUES)

    chance, accepted = random.Random(0), 0
    for name in chance.choices(
        sorted(set(ACTIONS) - {"FindMirror", "StartAgain", "Calibrate", "CalibrateVenue"}), k=250
    ):
        body = {field.name: chance.choice(GOOD_FIELDS[field.name]) for field in msgspec.structs.fields(ACTIONS[name])}
        answer = client.post(f"/secret/do/{name}", json=spoiled(body) if chance.random() < 0.7 else body)
        assert answer.status_code in (200, 400), (name, body)
        accepted += answer.status_code == 200
    assert 40 < accepted < 200
    assert client.get("/secret/live?above").status_code == 200
    assert client.post("/secret/do/Save", json={}).status_code == 200
    assert load_profile(session.path) == session.profile


def test_the_scripts_and_the_server_name_the_same_actions():
    folder = files("calibration.page") / "static"
    scripts = "".join(path.read_text(encoding="utf-8") for path in folder.iterdir())
    assert [name for name in ACTIONS if f'"{name}"' not in scripts] == []


def test_a_picture_of_another_size_is_shown_with_its_problem_until_starting_again(client, session):
    assert "calibrated at 640×480" in client.get("/secret/live?frame=1").json["problem"]
    client.post("/secret/do/StartAgain", json={})
    assert "problem" not in client.get("/secret/live?frame=1").json
    for action, unsaved in (("Undo", False), ("Redo", True)):
        assert client.post(f"/secret/do/{action}", json={}).json["state"]["unsaved"] == unsaved


def test_the_page_opens_for_a_field_with_no_lines(tmp_path, session):
    session.path.write_text("[field]\nlength = 6\nwidth = 4\ngoal_width = 1\ngoal_depth = 0.2")
    with serving(tmp_path / "a.png", "--profile", session.path) as address, urlopen(f"{address}state") as answer:
        assert json.load(answer)["field"] == []


def test_a_profile_that_could_not_be_saved_is_refused_before_the_page_opens(session, tmp_path):
    session.path.chmod(0o444)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = ["serve", tmp_path, "--profile", session.path, "--port", taken.getsockname()[1]]
        assert "robot.toml: is read-only" in CliRunner().invoke(main, list(map(str, words))).output


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems hold every name in Unicode.")
def test_a_photo_named_in_latin_1_is_shown(session, tmp_path):
    session.feed = PhotoFeed([(tmp_path / "a.png").rename(tmp_path / os.fsdecode(b"caf\xe9.png"))])
    assert make_app(session, "secret").test_client().get("/secret/state").json["photos"][0].startswith("caf")


def test_a_port_in_use_is_named(session, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = ["serve", tmp_path, "--profile", session.path, "--port", taken.getsockname()[1]]
        result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == 1
    assert "another --port" in result.output


def test_a_video_plays_over_and_over_and_a_frozen_frame_is_kept(session, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "match.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 500, (64, 48))
    for level in (0, 200):
        video.write(np.full((48, 64, 3), level, np.uint8))
    video.release()
    with closing(open_feed(str(tmp_path / "match.avi"), session.profile)) as feed:
        frozen = feed.snapshot(None)
        for turn in range(1, 2 * KEPT_FRAMES):
            assert (feed.snapshot(None).frame.image.mean() > 100) == turn % 2
            assert feed.snapshot(frozen.number) is frozen


def test_the_qr_code_holds_the_address():
    address = "http://robot.local:8765/abcdefghjkmnpqrs/"
    rows = [
        [" ▀▄█".index(cell) >> half & 1 for cell in line] for line in qr_code(address).split("\n") for half in (0, 1)
    ]
    picture = np.kron(255 * np.array(rows, np.uint8), np.ones((8, 8), np.uint8))
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == address
