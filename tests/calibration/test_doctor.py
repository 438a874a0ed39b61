"""`onboard doctor` with a live camera that does not see the field as the calibration expects."""

import pytest

from onboard.diagnostics.doctor import run_checks
from onboard.images import read_image
from onboard.profile import save_profile
from tests.calibration.camera import Hall
from tests.calibration.renders import Rig, Shot, render


@pytest.mark.parametrize(
    ("live", "wheels_up", "passes"), [(True, False, False), (True, True, True), (False, True, False)]
)
def test_the_field_is_not_checked_for_a_live_camera_on_a_stand(
    renders, calibrated, use_camera, tmp_path, live, wheels_up, passes
):
    photo = render(renders, Rig("hyperbola", tilt=(3.5, -1.5)), Shot((-0.28, 0.1, 0)))
    use_camera(Hall(read_image(photo)))
    (folder := tmp_path / "photos").mkdir()
    (folder / photo.name).write_bytes(photo.read_bytes())
    save_profile(path := tmp_path / "robot.toml", calibrated)
    findings = list(run_checks(path, {"camera": "pi" if live else folder, "wheels_up": wheels_up}))
    results = {(finding.check, finding.result) for finding in findings}
    assert (("profile", "ok") in results, ("field", "skip") in results) == (passes, passes)
