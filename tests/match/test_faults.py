"""Each fault stops the motors within 150 ms of the simulated clock, is named, and passes when its cause does."""

import signal
import subprocess
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from firmware_protocol.emulator import Emulator
from firmware_protocol.messages import STOP, Fault
from onboard.brain.policy import Policy
from onboard.brain.settings import Action
from onboard.cameras.frames import CameraFault, CameraLost
from onboard.logs.folder import newest_log
from onboard.logs.reader import LogReader
from onboard.match.controls.referees import SerialReferee
from onboard.support.errors import InputError
from tests.match.drawn import ACTIONS, draw, make_policy, write_robot
from tests.match.rig import ONBOARD, Rig, flags, wait_until


def setting(part, name, broken, sound):
    def to(value):
        return lambda rig: setattr(rig.emulator if part == "board" else rig, name, value)

    return to(broken), to(sound)


FAULTS = {
    "frozen camera": ("camera_frozen", *setting("rig", "camera_fault", CameraFault("no frame"), None)),
    "lost camera": ("camera_lost", *setting("rig", "camera_fault", CameraLost("gone"), None)),
    "stale frame": ("stale_frame", *setting("rig", "age", 0.2, 0.03)),
    "exception in vision": ("error", *setting("rig", "vision_fault", ZeroDivisionError(), None)),
    "exception in the camera": ("error", *setting("rig", "camera_fault", KeyError(), None)),
    "unplugged board": ("board_unplugged", lambda rig: rig.emulator.unplug(), lambda rig: rig.emulator.plug()),
    "reset board": ("board_reset", lambda rig: rig.emulator.reset(), None),
    "silent board": ("board_silent", *setting("board", "to_host", "cut", "sound")),
    "garbage from the board": ("board_garbled", *setting("board", "to_host", "garbage", "sound")),
    "garbage to the board": ("board_deaf", *setting("board", "to_board", "garbage", "sound")),
}


def time_to_stop(name):
    """Return the simulated seconds from a fault to the last movement. benchmarks/tick.py prints these."""
    reason, cause, mend = FAULTS[name]
    with Rig() as rig:
        rig.run_until_moving()
        began = rig.now
        cause(rig)
        ticks = rig.run(15 if mend else 1)
        assert next(tick.situation.stop for tick in ticks if tick.situation.stop) == reason
        assert ticks[-1].command == STOP == rig.emulator.outputs
        moved_for = max(rig.moved_at - began, 0)
        if mend:
            mend(rig)
        rig.run_until_moving()
    return moved_for


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_stops_the_motors_in_time_and_passes(name):
    assert time_to_stop(name) < 0.15


@pytest.mark.parametrize("name", FAULTS)
def test_recovery_never_overrides_a_stop_called_during_the_fault(name, module):
    _, cause, mend = FAULTS[name]
    with closing(SerialReferee(str(module.path))) as referee, Rig(referee) as rig:
        module.say(b"PLAY\r\n")
        rig.run_until_moving()
        cause(rig)
        wait_until(lambda: rig.match.tick().situation.stop)
        module.say(b"STOP\r\n")
        time.sleep(0.02)
        rig.run(3)
        stopped = rig.now
        if mend:
            mend(rig)
        wait_until(lambda: rig.match.tick().situation.stop == "referee_stop")
        rig.run(10)
        assert rig.moved_at < stopped


@pytest.mark.parametrize("kind", ["kick", "auto_kick"])
def test_a_kicker_fault_locks_the_kicker_and_the_robot_drives_on(kind):
    policy = make_policy()
    kicking = replace(policy.brain, actions=(Action("shoot", forward=0.3, **{kind: 3.0}),) * len(ACTIONS))
    with Rig(policy=Policy(kicking, policy.tables)) as rig:
        rig.run_until_moving()
        for faults, power in ((Fault.KICKER | Fault.LOW_BATTERY, 0), (Fault.LOW_BATTERY, 100)):
            rig.emulator.status = rig.emulator.status._replace(faults=faults, ball_held=True)
            commands = {tick.command for tick in rig.run(10)[1:]}
            assert [(command.forward, getattr(command, kind)) for command in commands] == [(300, power)]


def test_a_picture_of_another_size_ends_the_match_with_the_motors_off():
    with Rig() as rig:
        rig.run_until_moving()
        rig.image = rig.image[:240, :320]
        with pytest.raises(InputError, match="320×240"):
            rig.match.tick()
        rig.wait(0.01)
        assert rig.emulator.outputs == STOP


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGTSTP, signal.SIGKILL])
def test_a_signal_stops_the_motors(number, tmp_path):
    options = write_robot(tmp_path, [draw(ball=(0, 0.3))])
    for index in range(1, 1000):
        (options["camera"] / f"frame{index}.png").hardlink_to(options["camera"] / "frame0.png")

    def step_until(condition):
        wait_until(lambda: board.step(time.monotonic()) and condition())

    with Emulator() as board:
        command = [*ONBOARD, "run", *flags(options | {"port": board.port})]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
        ) as robot:
            try:
                step_until(lambda: board.command_count > 45 and board.outputs != STOP)
                signalled = time.monotonic()
                robot.send_signal(number)
                output, _ = robot.communicate(timeout=30)
            finally:
                robot.kill()
        # The board's clock stood still meanwhile, so a loaded machine cannot make the robot late.
        last_outputs = board.step(signalled)
        if number == signal.SIGKILL:
            assert board.step(signalled + 0.11) == STOP
        else:
            assert last_outputs == STOP
            assert robot.returncode == 0
            assert "vision" in output

    reader = LogReader(newest_log(tmp_path / "logs"))
    ticks = [entry.tick for entry in reader.entries()]
    assert reader.finished == (number != signal.SIGKILL)
    assert ticks[0].number == 1
    assert number == signal.SIGKILL or ticks[-1].stop == "shutdown"
