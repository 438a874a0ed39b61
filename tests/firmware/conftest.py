from contextlib import closing

import pytest

from tests.firmware.c_library import build_library
from tests.firmware.uno import Uno, build_simulator, build_sketch
from tests.needs import need_tool


@pytest.fixture(scope="session")
def c_library(tmp_path_factory):
    need_tool("gcc")
    return build_library(tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="session")
def simulator(tmp_path_factory):
    return build_simulator(tmp_path_factory.mktemp("simulator"))


@pytest.fixture(scope="session")
def sketch(tmp_path_factory):
    return build_sketch(tmp_path_factory.mktemp("sketch"))


@pytest.fixture
def uno(simulator, sketch):
    with closing(Uno(simulator, sketch)) as board:
        yield board
