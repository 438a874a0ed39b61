"""The range of a USB camera's control, which Video4Linux knows and OpenCV does not pass on."""

import struct
import sys
from pathlib import Path

from onboard.cameras.settings import Span

GAIN, EXPOSURE, FOCUS = 0x00980913, 0x009A0902, 0x009A090A
_QUERY_CONTROL = 0xC0445624
_QUERY = struct.Struct("I36xii20x")
"""The `id`, `minimum` and `maximum` of `struct v4l2_queryctrl`."""


def control_span(index: int, control: int) -> Span | None:
    """None if the camera lacks the control, and on any system but Linux."""
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        with Path(f"/dev/video{index}").open("rb", buffering=0) as device:
            _, least, most = _QUERY.unpack(fcntl.ioctl(device, _QUERY_CONTROL, _QUERY.pack(control, 0, 0)))
    except OSError:
        return None
    return least, most
