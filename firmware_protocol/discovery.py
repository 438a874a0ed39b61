"""Finding a USB serial device: the board among all ports, and any device again after it was replugged."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import serial

from firmware_protocol.devices import DEVICE_ERRORS, Device, close_device, open_device
from firmware_protocol.framing import Deframer
from firmware_protocol.packets import StatusPacket, decode
from firmware_protocol.trouble import Trouble

AUTO = "auto"
BOOT_TIME = 3.0
"""Opening its port resets an Arduino, whose bootloader then runs for up to two seconds."""
REFEREE_MODEL = 0x303A, 0x1001
"""The USB vendor and product of the referee module, and of every other ESP32 with USB built in."""
_LISTEN_PERIOD = 0.01


class UsbPort(NamedTuple):
    name: str
    model: tuple[int, int | None]
    serial_number: str | None
    socket: str | None


def usb_ports() -> list[UsbPort]:
    from serial.tools import list_ports  # It loads the system's device libraries, which the emulator can do without.

    # Listing fails if a device goes away meanwhile, and the next try will then succeed.
    with suppress(OSError, TypeError, ValueError):
        found = [port for port in list_ports.comports() if port.vid is not None]
        return [UsbPort(port.device, (port.vid or 0, port.pid), port.serial_number, port.location) for port in found]
    return []


def is_auto(name: str) -> bool:
    return name.strip().lower() == AUTO


class PortFinder:
    """Opens one device, again and again. Once it knows a USB device, it follows that device and not its name."""

    def __init__(self, name: str, baud: int, avoid: Iterable[str] = ()) -> None:
        self._name, self._baud, self._avoid = name, baud, list(avoid)
        self._ours: UsbPort | None = None
        self._others: list[UsbPort] = []
        self._already_tried: list[UsbPort] = []

    def open(self) -> Device | Trouble:
        if self._ours:
            return self._open_again(self._ours, usb_ports())
        if is_auto(self._name):
            return self._search(usb_ports())
        device = open_device(self._name, self._baud)
        if isinstance(device, serial.Serial):
            ports = usb_ports()
            self._remember(next((port for port in ports if _same_name(port.name, self._name)), None), ports)
        return device

    def _remember(self, ours: UsbPort | None, ports: list[UsbPort]) -> None:
        self._ours, self._others = ours, [port for port in ports if port != ours]

    def _open_again(self, ours: UsbPort, ports: list[UsbPort]) -> Device | Trouble:
        # Cheap adapters have no serial number, or all have the same. Only their socket tells them apart.
        taken = {port.socket for port in self._others if _alike(port, ours)} - {ours.socket}
        alike = [port for port in ports if _alike(port, ours) and port.socket not in taken]
        if len(alike) > 1:
            alike = [port for port in alike if port.socket == ours.socket]
        if len(alike) > 1:  # One device with several ports, on a system that gives them all one socket.
            alike = [port for port in alike if port.name == ours.name]
        return open_device(alike[0].name, self._baud) if alike else Trouble.UNPLUGGED

    def _search(self, ports: list[UsbPort]) -> Device | Trouble:
        """Opening a port can restart what is behind it, so try a possible referee module last, and only once."""
        self._already_tried = [port for port in self._already_tried if port in ports]
        free = [port for port in ports if not any(_same_name(port.name, name) for name in self._avoid)]
        usual = [port for port in free if port.model != REFEREE_MODEL]
        maybe_referee = [port for port in free if port.model == REFEREE_MODEL and port not in self._already_tried]
        troubles: set[Trouble] = set()
        for group in usual, maybe_referee:
            results = {port: open_device(port.name, self._baud) for port in group}
            troubles |= {result for result in results.values() if isinstance(result, Trouble)}
            opened = {port: result for port, result in results.items() if not isinstance(result, Trouble)}
            boards = _boards_among(opened)
            for port, device in opened.items():
                if [port] != boards:
                    close_device(device)
            if len(boards) == 1:
                self._remember(boards[0], ports)
                return opened[boards[0]]
            if boards:
                return Trouble.SEVERAL
            self._already_tried += [port for port in opened if port in maybe_referee]
        return next((each for each in (Trouble.FORBIDDEN, Trouble.BUSY) if each in troubles), Trouble.NOT_FOUND)


def _boards_among(opened: dict[UsbPort, Device]) -> list[UsbPort]:
    """Only listen: a board reports without being asked, and any other device must not get a byte from us."""
    unknown, boards = {port: Deframer() for port in opened}, []
    deadline = time.monotonic() + BOOT_TIME
    while unknown and time.monotonic() < deadline:
        time.sleep(_LISTEN_PERIOD)
        for port, deframer in list(unknown.items()):
            try:
                payloads = deframer.feed(opened[port].read(4096))
            except DEVICE_ERRORS:
                del unknown[port]
                continue
            if any(isinstance(decode(payload), StatusPacket) for payload in payloads):
                boards.append(port)
                del unknown[port]
    return boards


def _alike(port: UsbPort, other: UsbPort) -> bool:
    return (port.model, port.serial_number) == (other.model, other.serial_number)


def _same_name(name: str, other: str) -> bool:
    """True also for a link in /dev/serial/by-id, and for `com3` and `COM3`."""
    return "\0" not in other and os.path.realpath(name).lower() == os.path.realpath(other).lower()
