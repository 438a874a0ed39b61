import os
from pathlib import Path

import pytest

from tests.needs import need_tool


@pytest.fixture(scope="session")
def renders(tmp_path_factory):
    """A folder for POV-Ray's pictures. Set OMNIPASS_RENDERS to keep them from one run to the next."""
    need_tool("povray")
    folder = Path(os.environ.get("OMNIPASS_RENDERS") or tmp_path_factory.mktemp("renders"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder
