"""The C library, compiled for this machine and dressed like its Python twin."""

import ctypes
import subprocess
from ctypes import c_bool, c_float, c_int16, c_size_t, c_uint8, c_uint16, c_uint32
from pathlib import Path

import firmware_protocol
from firmware_protocol.messages import Command

LIBRARY = Path(firmware_protocol.__file__).parent / "arduino/Omnipass"
RELEASED = Path(__file__).parents[1] / "fixtures/firmware-1/Omnipass"
"""The library and sketch of the first release, which are on teams' boards."""
_STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
_TRAP_UNDEFINED = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]


class Outputs(ctypes.Structure):
    _fields_ = (
        *((name, c_int16) for name in ("forward", "left", "turn")),
        ("dribbler", c_bool),
        ("auto_kick", c_uint8),
        ("solenoid", c_bool),
        ("kick", c_uint8),
    )


class Wheel(ctypes.Structure):
    _fields_ = (("per", c_float * 3),)


class _Status(ctypes.Structure):
    _fields_ = (
        ("ball_held", c_bool),
        ("on_line", c_bool),
        ("line", c_int16),
        ("battery", c_uint16),
        ("buttons", c_uint8),
        ("faults", c_uint8),
    )


class _Senses(ctypes.Structure):
    _fields_ = (("present", c_bool * 3), ("readings", c_int16 * 4), ("ir_strength", c_uint16))


def build_library(folder, source=LIBRARY):
    sources = [*source.glob("src/*.c"), Path(__file__).with_suffix(".c")]
    flags = [*_STRICT, *_TRAP_UNDEFINED, "-O2", "-shared", "-fPIC", f"-I{source / 'src'}"]
    subprocess.run(["gcc", *flags, *sources, "-o", folder / "omnipass.so", "-lm"], check=True)
    library = ctypes.CDLL(str(folder / "omnipass.so"))
    library.omnipass_update.restype = Outputs
    library.omnipass_wheel_at.restype = Wheel
    library.omnipass_wheel_at.argtypes = c_float, c_float, c_float
    library.omnipass_frame.restype = library.omnipass_deframe.restype = c_uint8
    return library


class CBoard:
    def __init__(self, library, now, full_pulse_us=10_000):
        self._library = library
        self._board = ctypes.create_string_buffer(library.board_size())
        library.omnipass_init(self._board, c_uint32(full_pulse_us), c_uint32(now))

    def receive(self, data, now):
        """Return how many commands were accepted."""
        return self._library.receive_all(self._board, data, c_size_t(len(data)), c_uint32(now))

    def update(self, now, ball_held):
        outputs = self._library.omnipass_update(self._board, ball_held, c_uint32(now))
        self.solenoid = outputs.solenoid
        self.command = Command(outputs.forward, outputs.left, outputs.turn, outputs.dribbler, outputs.auto_kick)
        return outputs.kick

    def report(self, status, now, with_senses=True):
        held, line, buttons, battery, faults = status[:5]
        fields = _Status(held, line is not None, line or 0, battery, buttons, faults)
        frame = ctypes.create_string_buffer(36)
        if not with_senses:
            self._library.omnipass_report(self._board, ctypes.byref(fields), c_uint32(now), frame)
            return frame.raw[:26]
        turn_rate, velocity, bearing, strength = status[5:]
        readings = (7 if reading is None else reading for reading in (turn_rate, *(velocity or (7, 7)), bearing))
        senses = _Senses(tuple(each is not None for each in status[5:8]), tuple(readings), strength)
        arguments = self._board, ctypes.byref(fields), ctypes.byref(senses), c_uint32(now), frame
        length = self._library.omnipass_report_senses(*arguments) & 0xFF
        return frame.raw[:length]
