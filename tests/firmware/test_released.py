"""Boards that still hold the first release's firmware, and sketches that teams wrote for its library."""

import random
import shutil
from contextlib import closing

import pytest

from firmware_protocol.messages import STOP, Button, Command, Status
from tests.firmware import uno as pins
from tests.firmware.c_library import LIBRARY, RELEASED, CBoard, build_library
from tests.firmware.rig import Rig
from tests.firmware.uno import Uno, build_sketch
from tests.needs import need_tool


@pytest.mark.parametrize("library", [RELEASED, LIBRARY], ids=["as flashed", "with today's library"])
def test_the_released_sketch_drives_kicks_reports_and_times_out(simulator, tmp_path, library):
    source = shutil.copytree(RELEASED, tmp_path / "source")
    shutil.copytree(library / "src", source / "src", dirs_exist_ok=True)
    with closing(Uno(simulator, build_sketch(tmp_path, library=source))) as uno, closing(Rig(uno)) as rig:
        rig.idle(0.3)
        uno.grounded = {pins.BALL, pins.PLAY, pins.LINE_AHEAD}
        assert rig.connect(STOP).tick(STOP) == Status(True, 0, Button.PLAY, pytest.approx(12_000, abs=50))
        rig.tick(Command(forward=750, kick=100))
        assert uno.duties == [-104, -90, 90, 104]
        rig.idle(0.1)
        assert uno.kick_count == 1 and not uno.moving


def test_a_board_with_no_more_senses_sends_the_bytes_that_it_always_did(c_library, tmp_path):
    need_tool("gcc")
    released, rng = CBoard(build_library(tmp_path, RELEASED), 0), random.Random(0)
    short, long = CBoard(c_library, 0), CBoard(c_library, 0)
    for now in range(0, 2_000_000, 10_000):
        status = Status(rng.random() < 0.5, rng.choice((None, rng.randint(-3142, 3142))), *rng.randbytes(3))
        assert released.report(status, now, False) == short.report(status, now, False) == long.report(status, now)
