"""The example sketch, judged by simavr's pins and clock."""

import math
import random
from contextlib import closing
from itertools import pairwise

import pytest
import serial

from firmware_protocol.messages import STOP, Button, Command, Fault, Status
from firmware_protocol.trouble import Trouble
from tests.firmware import uno as pins
from tests.firmware.rig import DRIVE, Rig
from tests.firmware.uno import Uno, build_sketch


@pytest.fixture
def rig(uno):
    with closing(Rig(uno)) as rig:
        rig.idle(0.3)
        yield rig.connect(STOP)


def test_no_pin_rises_before_a_command_whatever_noise_arrives(uno):
    uno.grounded = {pins.BALL, pins.PLAY}
    with serial.Serial(uno.port, timeout=5) as port:
        port.write(random.Random(1).randbytes(4000))
        uno.step(0.5)
        assert len(port.read(1001)) > 1000
    assert not any(any(levels) for _, levels in uno.history)


@pytest.mark.parametrize(
    "flood", [b"", random.Random(2).randbytes(3000), b"\0\x06abcde" * 400], ids=["quiet", "noise", "frames"]
)
def test_the_motors_stop_100_ms_after_the_last_command(rig, uno, flood):
    rig.tick(count=2)
    sent_at = uno.received_at
    with serial.Serial(uno.port) as port:
        port.write(flood)
        rig.idle(0.2)
    # The frame itself takes 2.3 ms to arrive.
    assert 0.100 <= uno.stopped_at - sent_at <= 0.106
    assert 0.098 <= uno.d6_edge_at - sent_at <= 0.106


def test_the_watchdog_lets_go_of_every_pin_when_the_loop_hangs(rig, uno):
    rig.link.send(DRIVE._replace(kick=100), rig.now)
    rig.idle(0.006)
    assert uno.moving and uno.pins[pins.KICKER]
    hung_at = uno.now
    uno.hang()
    rig.idle(0.1)
    assert uno.stopped_at - hung_at < 0.040
    assert uno.kicks[0][1] < 0.045
    assert rig.tick(STOP) is Trouble.RESET


@pytest.mark.parametrize("power", [10, 50, 100])
def test_the_pulse_follows_the_power(rig, uno, power):
    rig.tick(Command(kick=power))
    rig.tick(STOP, count=12)
    [(_, length)] = uno.kicks
    assert length == pytest.approx(power * 1e-4, abs=0.001)


def test_a_kick_in_every_command_fires_at_the_limited_rate(rig, uno):
    rig.tick(Command(kick=100), count=40)
    starts = [start for start, _ in uno.kicks]
    assert len(starts) >= 4
    assert min(later - earlier for earlier, later in pairwise(starts)) > 0.2995


def test_the_ball_fires_an_armed_kick_between_commands_but_not_after_the_timeout(rig, uno):
    rig.tick(Command(auto_kick=50))
    assert not uno.kicks
    touched_at, uno.grounded = uno.now, {pins.BALL}
    rig.idle(0.5)
    [(start, length)] = uno.kicks
    assert start - touched_at < 0.002
    assert length == pytest.approx(0.005, abs=0.001)


def test_sensors_reach_the_host(rig, uno):
    assert rig.tick(STOP) == Status(battery=pytest.approx(12_000, abs=50))
    uno.grounded = {pins.BALL, pins.SWITCH_GOAL, pins.LINE_AHEAD, pins.LINE_LEFT}
    assert rig.tick(STOP, count=2)[:3] == (True, pytest.approx(math.radians(60) * 1000, abs=2), Button.SWITCH_GOAL)
    uno.grounded = {pins.PLAY, pins.LINE_RIGHT}
    assert rig.tick(STOP, count=2)[:3] == (False, pytest.approx(math.radians(-120) * 1000, abs=2), Button.PLAY)


def test_a_flat_battery_is_a_fault_and_a_dip_is_not(rig, uno):
    uno.battery_mv = 8000
    assert rig.tick(STOP, count=4).faults == 0
    assert rig.tick(STOP, count=25).faults == Fault.LOW_BATTERY


def test_omni_wheels_turn_the_right_way(rig, uno):
    """The wheels are front left, back left, back right and front right, and each pushes anticlockwise."""
    rig.tick(Command(forward=750))
    assert uno.duties == [-104, -90, 90, 104]
    rig.tick(Command(left=750))
    assert uno.duties == [73, -90, -90, 73]
    rig.tick(Command(turn=2000, dribbler=True))
    assert uno.duties == [25] * 4
    assert uno.pins[pins.DRIBBLER] == 200


def test_a_differential_drive_turns_the_right_way_and_ignores_left(simulator, tmp_path):
    elf = build_sketch(tmp_path, ("// #define DIFFERENTIAL_DRIVE", "#define DIFFERENTIAL_DRIVE"))
    with closing(Uno(simulator, elf)) as uno, closing(Rig(uno)) as rig:
        rig.connect(Command(forward=600, left=900, turn=2000))
        assert uno.duties == [51, 153, 0, 0]


def test_a_gyro_encoders_and_an_infrared_ring_reach_the_host(simulator, tmp_path):
    readings = "gyroMilliradiansPerSecond = -900, forwardMmPerSecond = 450, leftMmPerSecond = -20"
    declared = f"  const int {readings}, bearingMilliradians = 785, strength = 400;\n  omnipass_senses senses = {{}};"
    elf = build_sketch(tmp_path, ("  // senses.", "  senses."), ("  omnipass_senses senses = {};", declared))
    with closing(Uno(simulator, elf)) as uno, closing(Rig(uno)) as rig:
        assert rig.connect().tick(count=10)[5:] == (-900, (450, -20), 785, 400)
        assert all(isinstance(answer, Status) for answer in rig.answers[-10:])
