"""The searches for focus and exposure, on a stand-in camera."""

from contextlib import closing

import pytest

from calibration.auto.colours import find_ball_place
from calibration.camera.exposure import expose_for_ball, lock_automatic
from calibration.camera.focus import find_focus
from calibration.page.app import make_app
from onboard.cameras.settings import ControlLimits, Light
from onboard.cameras.sources import open_camera
from onboard.images import read_image
from onboard.profile import Profile
from tests.calibration.browser import hosting
from tests.calibration.camera import AUTOMATIC, Hall
from tests.calibration.trial import orange_blobs

USB = {"limits": ControlLimits((100, 33_300), (0, 255)), "automatic": Light(8000, 0, white_balance_k=4000)}


@pytest.fixture
def photo(photos):
    return read_image(photos / "2 ahead.png")


@pytest.mark.parametrize("sharp_at", [1.4, 14.6])
def test_the_focus_is_found_wherever_the_mirror_is(use_camera, photo, sharp_at):
    use_camera(Hall(photo, sharp_at))
    with closing(open_camera("pi", Profile())) as camera:
        assert find_focus(camera) == pytest.approx(sharp_at, abs=0.7)


@pytest.mark.parametrize("kind", [{}, USB], ids=["pi", "usb"])
@pytest.mark.parametrize("brightness", [0.2, 8])
def test_the_ball_ends_up_bright_and_not_clipped(use_camera, calibrated, photo, kind, brightness):
    use_camera(Hall(photo, brightness=brightness, **kind))
    with closing(open_camera("pi", Profile())) as camera:
        light = expose_for_ball(camera, lock_automatic(camera), calibrated.mirror, find_ball_place)
        frame = camera.read()
    x, y, width, height = orange_blobs(photo)[0][1]
    assert 170 < frame.image[y : y + height, x : x + width, 2].max() < 250
    assert frame.light == light


def test_a_refused_first_photo_leaves_the_camera_as_it_was(use_camera, calibrated, photos, tmp_path):
    use_camera(Hall(read_image(photos / "5 field.png"), sharp_at=5))
    profile = calibrated.with_here(light=AUTOMATIC)
    with hosting(tmp_path / "robot.toml", profile, "pi") as (session, _):
        answer = make_app(session, "secret").test_client().post("/secret/do/TakePhoto", json={"index": 0})
        frame = session.feed.snapshot(None).frame
    assert "no orange ball" in answer.json["error"]
    assert (session.profile, frame.light, frame.focus) == (profile, AUTOMATIC, 10)


@pytest.mark.parametrize(("sharp_at", "stays"), [(10, True), (5, False)])
def test_a_range_and_its_marks_stay_only_with_their_focus(use_camera, calibrated, photo, tmp_path, sharp_at, stays):
    use_camera(Hall(photo, sharp_at))
    with hosting(tmp_path / "robot.toml", calibrated, "pi") as (session, _):
        client = make_app(session, "secret").test_client()
        session.change(marks=(((300, 100), 0.3),))
        state = client.post("/secret/do/FindFocus", json={}).json["state"]
        assert (state["verdict"]["may_drive"], bool(state["marks"])) == (stays, stays)
        client.post("/secret/do/Undo", json={})
        assert (session.profile, session.feed.snapshot(None).frame.focus) == (calibrated, 10)
