"""Opening and closing a serial device, with each system's errors turned into a `Trouble`."""

import errno
import sys
from contextlib import suppress

import serial

from firmware_protocol.memory_port import PLUGGED, HostEnd
from firmware_protocol.trouble import Trouble

Device = serial.Serial | HostEnd

# A write timeout of None would block on a full buffer, and zero would spin on it.
if sys.platform == "win32":
    DEVICE_ERRORS = (OSError,)
    _WRITE_TIMEOUT = 0.02  # Windows waits until the bytes have left, and cuts the frame off at the timeout.
else:
    import termios

    # pyserial lets termios.error through, and that is not an OSError.
    DEVICE_ERRORS = (OSError, termios.error)
    _WRITE_TIMEOUT = 0.001

_OPEN_TROUBLES: dict[int | None, Trouble] = {
    errno.EACCES: Trouble.FORBIDDEN,
    errno.EPERM: Trouble.FORBIDDEN,
    errno.EAGAIN: Trouble.BUSY,
    errno.EBUSY: Trouble.BUSY,
}


def open_device(name: str, baud: int) -> Device | Trouble:
    if cable := PLUGGED.get(name):
        return cable.open()
    try:
        return serial.Serial(name, baud, timeout=0, write_timeout=_WRITE_TIMEOUT, exclusive=True)
    except (*DEVICE_ERRORS, ValueError) as error:  # ValueError: a name or a baud rate that the system refuses.
        # Windows denies access to a port that is open elsewhere, and pyserial passes that on only as text.
        if "PermissionError(" in str(error):
            return Trouble.BUSY
        return _OPEN_TROUBLES.get(getattr(error, "errno", None), Trouble.UNPLUGGED)


def close_device(device: Device) -> None:
    with suppress(*DEVICE_ERRORS):
        device.close()
