"""The real `onboard run`, in its own process, driving the compiled sketch in simavr."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.firmware import uno as pins
from tests.firmware.kit import write_kit

ONBOARD = Path(sys.executable).with_name("onboard")


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    return write_kit(tmp_path_factory.mktemp("kit"), frames=2000)


@contextmanager
def running(options, uno, referee="none"):
    command = [ONBOARD, "run", *options, "--port", uno.port, "--referee", referee, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:

        def until(done):
            uno.run_until(lambda: done() or process.poll() is not None)
            assert process.poll() is None, "onboard run ended"

        try:
            yield process, until
        finally:
            process.kill()


def test_it_drives_and_kicks_names_each_fault_recovers_and_stops_on_sigterm(options, uno):
    with running(options, uno) as (process, until):
        until(lambda: uno.duties == pytest.approx([-104, -90, 90, 104], abs=6))
        assert not uno.kicks
        uno.grounded = {pins.BALL}
        until(lambda: uno.kicks)
        assert uno.kicks[0][1] <= 0.006, "half of the kicker's full speed is half of its 10 ms"

        def recovers_after(begin, end):
            began = uno.now
            begin()
            until(lambda: not uno.moving and uno.now > began + 0.3)
            end()
            until(lambda: uno.moving)

        recovers_after(uno.unplug, uno.plug)
        recovers_after(lambda: setattr(uno, "to_host", "cut"), lambda: setattr(uno, "to_host", "sound"))
        uno.reset()
        until(lambda: not uno.moving)
        until(lambda: uno.moving)

        # The chip's clock stands still meanwhile, so its timeout cannot be what stops it.
        process.terminate()
        summary = json.loads(process.communicate(timeout=60)[0])
    uno.step(uno.now + 0.02)
    assert not uno.moving
    assert process.returncode == 0
    assert summary["stops"].keys() >= {"board_unplugged", "board_silent"}


def test_the_board_stops_by_itself_after_sigkill(options, uno):
    # On a busy machine the process may say stop just before it dies, which would prove nothing. Then try again.
    for _ in range(5):
        with running(options, uno) as (process, until):
            until(lambda: uno.moving)
            process.send_signal(signal.SIGKILL)
            process.wait()
        killed_at = uno.now
        uno.step(killed_at + 0.3)
        assert uno.stopped_at - killed_at < 0.110
        assert uno.d6_edge_at - killed_at < 0.110
        if uno.stopped_at - killed_at > 0.030:
            return
    pytest.fail("the timeout was never what stopped the motors")


def test_it_starts_stopped_until_the_boards_play_button_is_pressed(options, uno):
    with running(options, uno, referee="button") as (_, until):
        until(lambda: uno.received_at)
        connected_at = uno.now
        until(lambda: uno.received_at > connected_at + 0.7)
        assert not any(any(levels) for _, levels in uno.history)

        def pressing():
            # Again every second, in case a busy machine's hiccup swallowed the press.
            uno.grounded = {pins.PLAY} if uno.now % 1 < 0.3 else set()
            return uno.moving

        until(pressing)
