"""The example sketch, compiled by gcc-avr and run in simavr behind a pseudo-terminal."""

import ctypes
import shutil
import subprocess
import time
from pathlib import Path

from firmware_protocol.virtual_port import VirtualPort
from tests.firmware.c_library import LIBRARY
from tests.needs import need, need_tool

KICKER, DRIBBLER = 2, 3
MOTORS = {5: 4, 6: 7, 9: 8, 10: 12}
"""Each motor's PWM pin and direction pin."""
BALL, PLAY, SWITCH_GOAL, LINE_AHEAD, LINE_LEFT, LINE_RIGHT = 11, 15, 16, 17, 18, 19
_BUFFER = 65536


class _State(ctypes.Structure):
    _fields_ = (
        ("now_us", ctypes.c_uint64),
        ("received_at_us", ctypes.c_uint64),
        ("d6_edge_at_us", ctypes.c_uint64),
        ("pins", ctypes.c_uint8 * 14),
        ("sent_count", ctypes.c_uint32),
        ("waiting_count", ctypes.c_uint32),
        ("sent", ctypes.c_uint8 * _BUFFER),
        ("waiting", ctypes.c_uint8 * _BUFFER),
    )


def build_sketch(folder, *edits, library=LIBRARY, board="uno"):
    """Build a copy of the example with its own Makefile, after replacing each (old, new) text in it."""
    need_tool("avr-gcc")
    need(Path("/usr/share/arduino/Arduino.mk").exists(), "needs arduino-mk")
    example = shutil.copytree(library, folder / "Omnipass", ignore=shutil.ignore_patterns("build")) / "examples/Robot"
    sketch = example / "Robot.ino"
    for old, new in edits:
        assert old in sketch.read_text()
        sketch.write_text(sketch.read_text().replace(old, new))
    subprocess.run(["make", "-C", example, f"BOARD_TAG={board}"], check=True, stdout=subprocess.DEVNULL)
    return example / "build/Robot.elf"


def build_simulator(folder):
    need(Path("/usr/include/simavr").exists(), "needs libsimavr-dev")
    source, shared = Path(__file__).with_suffix(".c"), folder / "uno.so"
    flags = ["-O2", "-shared", "-fPIC", "-I/usr/include/simavr"]
    subprocess.run([need_tool("gcc"), *flags, source, "-o", shared, "-lsimavr"], check=True)
    simulator = ctypes.CDLL(str(shared))
    simulator.uno_open.restype = ctypes.POINTER(_State)
    return simulator


class Uno:
    """Is stepped and broken like an `Emulator`. Every time is in seconds on the chip's own clock."""

    def __init__(self, simulator, elf):
        self._simulator = simulator
        self._chip = simulator.uno_open(bytes(elf))
        self._state = self._chip.contents
        self._cable = VirtualPort()
        self.port, self.plug, self.unplug = str(self._cable.path), self._cable.plug, self._cable.unplug
        self.to_board = self.to_host = "sound"
        self.history = [(0.0, self.pins)]
        self.grounded = set()
        self.battery_mv = 12_000

    @property
    def now(self):
        return self._state.now_us / 1e6

    @property
    def received_at(self):
        """When bytes were last put on the chip's RX wire."""
        return self._state.received_at_us / 1e6

    @property
    def d6_edge_at(self):
        """When the real PWM waveform of one motor last changed level."""
        return self._state.d6_edge_at_us / 1e6

    @property
    def pins(self):
        return tuple(self._state.pins)

    @property
    def duties(self):
        pins = self.pins
        return [pins[pwm] * (1 if pins[direction] else -1) for pwm, direction in MOTORS.items()]

    @property
    def moving(self):
        return _moving(self.pins)

    @property
    def stopped_at(self):
        """When the motors and dribbler last went off."""
        assert not self.moving
        last_moving = max(index for index, (_, pins) in enumerate(self.history) if _moving(pins))
        return self.history[last_moving + 1][0]

    @property
    def kicks(self):
        """The start and length of each finished pulse on the kicker's pin."""
        edges = [
            now
            for (now, pins), (_, old) in zip(self.history[1:], self.history, strict=False)
            if pins[KICKER] != old[KICKER]
        ]
        return [(start, end - start) for start, end in zip(edges[::2], edges[1::2], strict=False)]

    @property
    def kick_count(self):
        return len(self.kicks)

    def step(self, now):
        state = self._state
        data = self._cable.read(self.to_board)
        state.waiting[state.waiting_count : state.waiting_count + len(data)] = data
        state.waiting_count += len(data)
        self._drive_inputs()
        while changed := self._simulator.uno_run(self._chip, ctypes.c_uint64(round(now * 1e6))):
            assert changed > 0, "the firmware crashed"
            self.history.append((self.now, self.pins))
        self._cable.write(bytes(state.sent[: state.sent_count]), self.to_host)
        state.sent_count = 0

    def run_until(self, done):
        """Run in real time. On a busy machine the chip's clock falls behind, and never races to catch up."""
        deadline = time.monotonic() + 60
        while not done():
            started = time.monotonic()
            assert started < deadline
            self.step(self.now + 0.002)
            time.sleep(max(0, started + 0.002 - time.monotonic()))

    def reset(self):
        self._simulator.uno_reset(self._chip)

    def hang(self):
        self._simulator.uno_hang(self._chip)

    def close(self):
        self._cable.close()

    def _drive_inputs(self):
        for port, first_pin, mask in ("B", 8, 0b1000), ("C", 14, 0b111110):
            levels = sum(1 << bit for bit in range(6) if first_pin + bit not in self.grounded)
            self._simulator.uno_drive_inputs(self._chip, ord(port), mask, levels & mask)
        self._simulator.uno_drive_a0(self._chip, self.battery_mv // 4)


def _moving(pins):
    return any(pins[pin] for pin in (*MOTORS, DRIBBLER))
