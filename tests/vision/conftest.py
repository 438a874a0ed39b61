import pytest

from onboard.vision.eye import Eye
from tests.vision.world import JUNIOR


@pytest.fixture(scope="session")
def profile():
    return JUNIOR.profile()


@pytest.fixture(scope="session")
def eye(profile):
    return Eye(profile)
