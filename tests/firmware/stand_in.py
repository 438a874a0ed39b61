"""The example sketch, compiled for this machine against a stand-in core, and wired as docs/guide/firmware.md says."""

import ctypes
import subprocess
from pathlib import Path
from typing import NamedTuple

from firmware_protocol.memory_port import MemoryPort
from tests.firmware.c_library import LIBRARY
from tests.needs import need_tool

CORE = Path(__file__).with_name("core")
SKETCH = LIBRARY / "examples/Robot"


class Facts(NamedTuple):
    """What a board's pinout, data sheet and Arduino core say."""

    column: str
    macros: str
    volts: float
    outputs: set
    pwm: set
    analog: dict
    """The names A0, A1 and so on, with their pins."""
    high_at_boot: frozenset = frozenset()
    headers: tuple = ()
    adc_bits: int = 10
    adc_most_mv: int | None = None
    is_uart: bool = False
    tells_room: bool = True
    """Whether `availableForWrite` is implemented."""
    begin_us: int = 0


def named(pins):
    return {f"A{number}": pin for number, pin in enumerate(pins)}


_ARDUINO = Facts("Uno", "", 5, {*range(2, 20)}, {3, 5, 6, 9, 10, 11}, named(range(14, 20)), {13})
_AVR = _ARDUINO._replace(headers=("avr/wdt.h",))
_R4 = _ARDUINO._replace(headers=("WDT.h",))
_PICO_PINS = {*range(23), 26, 27, 28}
_PICO = Facts("Pico", "ARDUINO_ARCH_RP2040", 3.3, _PICO_PINS, _PICO_PINS, named((26, 27, 28)))
_ESP32_PINS = {2, 4, 5, *range(13, 20), 21, 22, 23, 25, 26, 27, 32, 33}
_S3_PINS = {1, 2, *range(4, 19), 21}
_ESP = {"headers": ("esp_system.h", "esp_timer.h"), "adc_bits": 12}
BOARDS = {
    "Uno": _AVR._replace(macros="__AVR__ F_CPU=16000000", is_uart=True),
    "Leonardo": _AVR._replace(
        macros="__AVR__ F_CPU=16000000 USBCON", outputs={*range(14), *range(18, 24)}, analog=named(range(18, 24))
    ),
    "Uno R4 Minima": _R4._replace(macros="ARDUINO_ARCH_RENESAS ARDUINO_UNOR4_MINIMA"),
    "Uno R4 WiFi": _R4._replace(macros="ARDUINO_ARCH_RENESAS ARDUINO_UNOR4_WIFI", is_uart=True, tells_room=False),
    "Teensy 4": Facts(
        "Teensy 4", "__IMXRT1062__", 3.3, {*range(24)}, {*range(16), 18, 19}, named(range(14, 24)), begin_us=750_000
    ),
    "Pico": _PICO,
    "Pico on Mbed": _PICO._replace(
        macros="ARDUINO_ARCH_RP2040 ARDUINO_ARCH_MBED", headers=("mbed.h", "USB/PluggableUSBSerial.h"), tells_room=False
    ),
    "ESP32": Facts(
        *("ESP32", "ARDUINO_ARCH_ESP32 CONFIG_IDF_TARGET_ESP32", 3.3, _ESP32_PINS, _ESP32_PINS),
        *(named((36, 39, 32, 33, 34, 35)), {5, 14, 15, 18}),
        **_ESP | {"adc_most_mv": 2450, "is_uart": True},
    ),
    "ESP32-S3": Facts(
        *("ESP32-S3", "ARDUINO_ARCH_ESP32 CONFIG_IDF_TARGET_ESP32S3", 3.3, _S3_PINS, _S3_PINS),
        *(named(range(1, 11)), {18}),
        **_ESP | {"adc_most_mv": 3100},
    ),
}


class Wiring(NamedTuple):
    """The rows of the manual's table."""

    volts: float
    pwm: list
    direction: list
    dribbler: int
    kicker: int
    ball: int
    buttons: list
    lines: list
    battery: int
    top_kohm: int
    bottom_kohm: int
    cells: int

    @classmethod
    def of(cls, facts):
        section = (Path(__file__).parents[2] / "docs/guide/firmware.md").read_text().split("## Wire")[1].split("##")[0]
        heads, _, *rows = (line.split("|")[2:-1] for line in section.splitlines() if line.startswith("|"))
        column = [head.split(",")[0].strip() for head in heads].index(facts.column)
        volts, *cells = (row[column].replace(",", " ").split() for row in rows)
        numbers = [[facts.analog.get(word) or int(word) for word in cell] for cell in cells]
        return cls(float(*volts), *(each if len(each) > 1 else each[0] for each in numbers))

    def pin_mv(self, battery_mv):
        return battery_mv * self.bottom_kohm / (self.top_kohm + self.bottom_kohm)


def build_stand_in(folder, facts, sketch=SKETCH / "Robot.ino"):
    def mask(pins):
        return f"UINT64_C({sum(1 << pin for pin in pins)})"

    for header in facts.headers:
        (folder / header).parent.mkdir(exist_ok=True)
        (folder / header).touch()
    values = {
        "ANALOG_NAMES": ",".join(f"{name}={pin}" for name, pin in facts.analog.items()),
        "OUTPUT_PINS": mask(facts.outputs),
        "PULLUP_PINS": mask(facts.outputs),
        "PWM_CAPABLE": mask(facts.pwm),
        "ADC_PINS": mask(facts.analog.values()),
        "ADC_BITS": facts.adc_bits,
        "ADC_MOST_MV": facts.adc_most_mv or round(facts.volts * 1000),
        "IS_UART": int(facts.is_uart),
        "TELLS_ROOM": int(facts.tells_room),
        "BEGIN_US": facts.begin_us,
    }
    macros = [f"-D{macro}" for macro in (*facts.macros.split(), *(f"{name}={value}" for name, value in values.items()))]
    includes = [f"-I{place}" for place in (CORE, folder, SKETCH, LIBRARY / "src")]
    sources = ["-xc++", sketch, CORE / "core.cpp", "-xc", *LIBRARY.glob("src/*.c")]
    need_tool("g++")
    command = ["gcc", "-Wall", "-Werror", "-shared", "-fPIC", *macros, *includes, *sources, "-o", folder / "board.so"]
    subprocess.run([*command, "-lm"], check=True, stderr=subprocess.PIPE, text=True)
    return folder / "board.so"


class _State(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_uint64) for name in ("now_us", "restarted_at_us", "grounded", "misused")),
        *((name, ctypes.c_uint32) for name in ("battery_pin", "pin_mv", "hung", "host_reads")),
        *((name, ctypes.c_uint32) for name in ("sent_count", "waiting_count")),
        ("levels", ctypes.c_uint8 * 64),
        *((name, ctypes.c_uint8 * 65_536) for name in ("sent", "waiting")),
    )


class StandIn:
    """Is stepped like an `Emulator`, with times counted from the end of `setup`. A `library` can be started once."""

    def __init__(self, library, wiring, battery_mv=12_000):
        self._core, self.wiring, self._cable = ctypes.CDLL(str(library)), wiring, MemoryPort()
        self.port, self.state = self._cable.port, _State.in_dll(self._core, "state")
        self.state.battery_pin, self.state.pin_mv = wiring.battery, round(wiring.pin_mv(battery_mv))
        self.state.host_reads = True
        self._core.start()
        self._started_us = self.state.now_us
        self.kicker_edges = []

    @property
    def duties(self):
        levels, pairs = self.state.levels, zip(self.wiring.pwm, self.wiring.direction, strict=True)
        return [levels[pwm] * (1 if levels[direction] else -1) for pwm, direction in pairs]

    @property
    def moving(self):
        return any(self.state.levels[pin] for pin in (*self.wiring.pwm, self.wiring.dribbler))

    @property
    def kicking(self):
        return bool(self.state.levels[self.wiring.kicker])

    def ground(self, *pins):
        self.state.grounded = sum(1 << pin for pin in pins)

    def step(self, now):
        state, data = self.state, self._cable.read()
        state.waiting[state.waiting_count : state.waiting_count + len(data)] = data
        state.waiting_count += len(data)
        while self._core.run(ctypes.c_uint64(self._started_us + round(now * 1e6))):
            if self.kicking != len(self.kicker_edges) % 2:
                self.kicker_edges.append(state.now_us / 1e6)
        self._cable.write(bytes(state.sent[: state.sent_count]))
        state.sent_count = 0
