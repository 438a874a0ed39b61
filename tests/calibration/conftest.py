import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from calibration.lines.field import load_field
from calibration.page.app import make_app
from calibration.page.feed import PhotoFeed
from calibration.page.session import EditSession
from onboard.cameras import sources
from onboard.cameras.settings import CameraSettings
from onboard.images import write_image
from onboard.match.settings import RunOptions
from onboard.profile import load_profile
from tests.calibration.browser import copy_photos, launching
from tests.needs import need_tool

STORED = Path(__file__).parents[1] / "fixtures" / "profile-1.toml"


@pytest.fixture(scope="session")
def renders(tmp_path_factory):
    """A folder for POV-Ray's pictures. Set OMNIPASS_RENDERS to keep them from one run to the next."""
    need_tool("povray")
    folder = Path(os.environ.get("OMNIPASS_RENDERS") or tmp_path_factory.mktemp("renders"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture
def session(tmp_path):
    path = Path(shutil.copy(STORED, tmp_path / "robot.toml"))
    for name, shape in (("a.png", (480, 640, 3)), ("b.png", (240, 320, 3))):
        write_image(tmp_path / name, np.zeros(shape, np.uint8))
    return EditSession(path, load_profile(path), PhotoFeed([tmp_path]), load_field("junior"))


@pytest.fixture
def client(session):
    return make_app(session, "secret").test_client()


@pytest.fixture
def photos(renders, tmp_path):
    return copy_photos(renders, tmp_path / "photos")


@pytest.fixture
def calibrated():
    """The stored profile was made from the same rendered robot as `photos`."""
    stored = load_profile(STORED)
    bare = replace(stored, camera=CameraSettings((640, 480)), run=RunOptions(), venues={})
    return bare.with_here(colours=stored.here.colours)


@pytest.fixture(scope="module")
def chromium():
    need_tool("chromium")
    with launching() as browser:
        yield browser


@pytest.fixture
def use_camera(monkeypatch):
    return lambda hall: monkeypatch.setitem(sources.DEVICES, "pi", hall.open)
