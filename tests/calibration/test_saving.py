"""Nobody's work is lost: not the page's, and not an edit in the file."""

import json
import os
import signal
import sys
from urllib.request import Request, urlopen

import pytest
from msgspec.structs import replace

from calibration.page.app import make_app
from calibration.page.feed import PhotoFeed
from calibration.page.session import EditSession
from onboard.field import FIELDS
from onboard.profile import load_profile, save_profile
from tests.calibration.browser import serving


def do(client, action, **fields):
    answer = client.post(f"/secret/do/{action}", json=fields)
    assert answer.status_code == 200, answer.json
    return answer.json["state"]


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def restarted(session):
    again = EditSession(session.path, load_profile(session.path), session.feed, session.field)
    return again, make_app(again, "secret").test_client()


def test_edits_in_the_file_outlive_save_undo_and_redo(client, session):
    do(client, "SetTolerance", tolerance=2)
    edit(session.path, "speed_m_s = 1.0", "speed_m_s = 0.3")
    edit(session.path, 'referee = "none"', 'referee = "gpio:17"')
    edit(session.path, "gain = 2.0", "gain = 3.0")
    for action, tolerance in (("Save", 2), ("Undo", 1), ("Redo", 2)):
        do(client, action)
        do(client, "Save")
        saved = load_profile(session.path)
        assert (saved.limits.speed_m_s, saved.run.referee, saved.here.light.gain) == (0.3, "gpio:17", 3)
        assert saved.here.colours.tolerance == tolerance


@pytest.mark.parametrize("stop", ["SIGHUP", "SIGKILL"])
def test_work_after_a_save_outlives_the_server_and_is_offered(session, tmp_path, stop):
    requests = [
        ("UseVenue", {"name": "Final"}),
        ("Save", {}),
        ("SetTolerance", {"tolerance": 2}),
        ("AddMark", {"frame": 0, "pixel": [300, 100], "distance_cm": 30}),
        ("AddView", {"frame": 0, "x": 0.5, "y": 0, "heading_deg": 0}),
    ]
    with serving(tmp_path / "a.png", "--profile", session.path, stop=getattr(signal, stop)) as address:
        for action, fields in requests:
            urlopen(Request(f"{address}do/{action}", json.dumps(fields).encode())).close()
    assert load_profile(session.path).here.colours.tolerance == 1
    assert load_profile(tmp_path / "robot.unsaved.toml").here.colours.tolerance == 2

    edit(session.path, "kick_power = 1.0", "kick_power = 0.4")
    again, client = restarted(session)
    assert client.get("/secret/state").json["offers"] == ["robot.unsaved.toml"]
    state = do(client, "AnswerOffer", file="robot.unsaved.toml", bring_back=True)
    assert (state["offers"], len(state["marks"]), len(state["views"])) == ([], 1, 1)
    assert (again.profile.here.colours.tolerance, again.profile.limits.kick_power) == (2, 0.4)


def test_one_autosave_never_overwrites_another_and_saving_leaves_none(client, session, tmp_path):
    do(client, "SetTolerance", tolerance=2)
    do(restarted(session)[1], "SetHeights", robot="midsize")
    _, client = restarted(session)
    offers = client.get("/secret/state").json["offers"]
    assert len(offers) == 2
    for offer in offers:
        do(client, "AnswerOffer", file=offer, bring_back=True)
    do(client, "Save")
    saved = load_profile(session.path)
    assert (saved.here.colours.tolerance, saved.heights.ball) == (2, 0.11)
    assert list(tmp_path.glob("*unsaved*")) == []


def test_a_copy_that_cannot_be_kept_is_reported_and_the_work_goes_on(client, session):
    do(client, "SetTolerance", tolerance=2)
    session.autosave.file.chmod(0o444)
    assert "read-only" in do(client, "SetTolerance", tolerance=3)["autosave_problem"]
    assert session.profile.here.colours.tolerance == 3


def test_a_field_that_is_written_in_the_file_is_used_and_kept(client, session):
    do(client, "SetTolerance", tolerance=2)
    smaller = replace(FIELDS["junior"], length=1.93, width=1.32)
    save_profile(session.path, replace(session.saved, field=smaller))
    do(client, "TakePhoto", index=0, frame=0)
    assert (session.field.described, session.profile.here.colours.tolerance) == (smaller, 2)
    for action in ("Undo", "Undo", "Save"):
        do(client, action)
    assert load_profile(session.path).field == smaller


def test_marks_that_were_fitted_before_the_crash_are_not_offered_again(client, session):
    for radius, distance_cm in ((80, 20), (110, 35), (130, 55), (145, 80), (155, 110)):
        x, y = session.profile.mirror.centre
        do(client, "AddMark", frame=0, pixel=[x + radius, y], distance_cm=distance_cm)
    do(client, "FitMarks", measured_to="floor")
    _, client = restarted(session)
    do(client, "AnswerOffer", file="robot.unsaved.toml", bring_back=True)
    do(client, "Save")
    assert restarted(session)[0].offers == []


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such file name.")
def test_a_photo_whose_name_is_not_utf8_can_be_kept(session, tmp_path):
    session.feed = PhotoFeed([(tmp_path / "a.png").rename(tmp_path / os.fsdecode(b"caf\xe9.png"))])
    do(restarted(session)[1], "TakePhoto", index=0, frame=0)
    assert len(do(restarted(session)[1], "AnswerOffer", file="robot.unsaved.toml", bring_back=True)["shots"]) == 1
