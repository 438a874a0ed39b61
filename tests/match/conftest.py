import os
import tty

import pytest


class RefereeModule:
    """The far end of a serial line that can be unplugged, and comes back under the same name."""

    def __init__(self, path):
        self.path, self._ends = path, ()
        self.plug()

    def plug(self):
        self._ends = os.openpty()
        tty.setraw(self._ends[1])
        self.path.symlink_to(os.ttyname(self._ends[1]))

    def unplug(self):
        self.path.unlink(missing_ok=True)
        for end in self._ends:
            os.close(end)
        self._ends = ()

    def say(self, data):
        os.write(self._ends[0], data)


@pytest.fixture
def module(tmp_path):
    module = RefereeModule(tmp_path / "referee")
    yield module
    module.unplug()


@pytest.fixture
def pins():
    gpiozero = pytest.importorskip("gpiozero")
    from gpiozero.pins.mock import MockFactory

    gpiozero.Device.pin_factory = factory = MockFactory()
    yield factory
    factory.close()
    gpiozero.Device.pin_factory = None
