"""Which board a `--port` stands for."""

import importlib
import re
import runpy
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from firmware_protocol.discovery import BOOT_TIME
from firmware_protocol.emulator import Emulator
from firmware_protocol.link import Board, SerialLink
from firmware_protocol.messages import Status
from firmware_protocol.trouble import Trouble
from onboard.match.controls.referees import module_ports
from onboard.radio.settings import RadioSettings
from onboard.support.errors import InputError

_POLL_SECONDS = 0.005
_NO_USE_WAITING = (
    Trouble.UNPLUGGED,
    Trouble.NOT_FOUND,
    Trouble.SEVERAL,
    Trouble.BUSY,
    Trouble.FORBIDDEN,
    Trouble.WRONG_VERSION,
)


def is_emulator(port: str) -> bool:
    return port.strip().lower() == "emulator"


def driver_name(port: str) -> tuple[str, str] | None:
    """Read `FILE.py:CLASS` or `MODULE:CLASS`. A name in /dev/serial/by-path has colons too, and is neither."""
    named = re.fullmatch(r"(.+\.py|[A-Za-z_][\w.]*):([A-Za-z_]\w*)", port)
    return (named[1], named[2]) if named else None


@contextmanager
def open_board(port: str, baud: int, referee: str | None = None, radio: RadioSettings | None = None) -> Iterator[Board]:
    """Open a serial port, the emulator or a team's own driver. Leaving the block stops the motors.

    The port `auto` finds the board among the USB ports, and leaves those of `referee` and `radio` alone.
    """
    avoid = module_ports(referee) if referee else []
    avoid += [radio.serial] if radio and radio.serial else []
    with ExitStack() as stack:
        if is_emulator(port):
            port = stack.enter_context(Emulator(in_memory=True)).start().port
        driver = driver_name(port)
        yield stack.enter_context(closing(_start_driver(*driver) if driver else SerialLink(port, baud, avoid)))


def await_board(board: Board, port: str) -> Status:
    """Wait for the handshake, or say why there is none."""
    deadline = time.monotonic() + BOOT_TIME + 0.5
    while isinstance(report := board.poll(time.monotonic()), Trouble):
        if report in _NO_USE_WAITING or time.monotonic() > deadline:
            raise board_error(port, report)
        time.sleep(_POLL_SECONDS)
    return report


def board_error(port: str, trouble: Trouble) -> InputError:
    return InputError(port, f"{trouble.cause} ({trouble})", trouble.remedy)


def _start_driver(place: str, name: str) -> Board:
    source, remedy = f"{place}:{name}", "Give FILE.py:CLASS, for a class with poll, send and close."
    try:
        names = runpy.run_path(str(Path(place))) if place.endswith(".py") else vars(importlib.import_module(place))
        driver = names[name]() if name in names else None
    except Exception as error:  # The team's code may raise anything.
        raise InputError(source, f"did not start ({type(error).__name__}: {error})", remedy) from None
    if not isinstance(driver, Board):
        raise InputError(source, "is not a driver", remedy)
    return driver
