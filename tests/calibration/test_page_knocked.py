"""A mirror that was tipped by 2° after its calibration."""

from click.testing import CliRunner

from calibration.commands import main
from calibration.page.app import make_app
from onboard.profile import load_profile
from tests.calibration.browser import hosting
from tests.calibration.renders import Rig, Shot, render


def test_the_page_refuses_it_and_finding_the_mirror_again_drops_the_range(renders, calibrated, tmp_path):
    for tilt, knocked in (((1.5, -1.5), False), ((3.5, -1.5), True)):
        photo = render(renders, Rig("hyperbola", tilt=tilt), Shot((-0.28, 0.1, 0)))
        with hosting(tmp_path / "robot.toml", calibrated, photo) as (session, _):
            client = make_app(session, "secret").test_client()
            assert client.get("/secret/verdict").json["may_drive"] != knocked
            client.post("/secret/do/AddView", json={"frame": 0, "x": 0, "y": 0, "heading_deg": 0})
            client.post("/secret/do/AddMark", json={"frame": 0, "pixel": [300, 100], "distance_cm": 30})
            client.post("/secret/do/FindMirror", json={"frame": 0})
            assert len(session.draft.views) == len(session.draft.marks) == (0 if knocked else 1)
        CliRunner().invoke(main, ["mirror", str(photo), "--profile", str(session.path)])
        assert (session.profile.range is None, load_profile(session.path).range is None) == (knocked, knocked)
