import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from calibration.lines.field import load_field
from calibration.page.app import make_app
from calibration.page.feed import Photos
from calibration.page.workshop import Workshop
from onboard.images import write_image
from onboard.profile import load_profile
from tests.needs import need_tool


@pytest.fixture(scope="session")
def renders(tmp_path_factory):
    """A folder for POV-Ray's pictures. Set OMNIPASS_RENDERS to keep them from one run to the next."""
    need_tool("povray")
    folder = Path(os.environ.get("OMNIPASS_RENDERS") or tmp_path_factory.mktemp("renders"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture
def shop(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "fixtures" / "profile-1.toml", tmp_path / "robot.toml"))
    for name, shape in (("a.png", (480, 640, 3)), ("b.png", (240, 320, 3))):
        write_image(tmp_path / name, np.zeros(shape, np.uint8))
    return Workshop(path, load_profile(path), Photos([tmp_path]), load_field("junior"))


@pytest.fixture
def client(shop):
    return make_app(shop, "secret").test_client()
