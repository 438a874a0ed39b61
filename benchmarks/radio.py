"""Processor time of one tick's `poll` and `send`, on the loopback address and on a pseudo-terminal."""

import socket
import statistics
import time
from collections.abc import Callable
from contextlib import closing

from firmware_protocol.framing import frame
from firmware_protocol.virtual_port import VirtualPort
from onboard.radio.link import Radio
from onboard.radio.message import YELLOW, Message
from onboard.radio.packets import Packet, Stamp, encode
from onboard.radio.serial_port import SerialTransport
from onboard.radio.udp import UdpTransport

_KEY = bytes(16)
_TICKS = 1000
_MESSAGE = Message(0, YELLOW, playing=True, located=True, ball_seen=True)
_RECORDED = frame(encode(Packet(Stamp(1, 1), Stamp(2, 2), _MESSAGE), _KEY))
_TRAFFIC = {
    "silence": [],
    "one message": [_RECORDED],
    "80 recordings": [_RECORDED] * 80,
    "1,920 broken frames": [b"\0\7" * 24] * 80,
}


def _measure(name: str, radio: Radio, deliver: Callable[[bytes], object]) -> None:
    while radio.problem:
        radio.poll(0)
    now = 0.0
    for traffic, pieces in _TRAFFIC.items():
        costs = []
        for _ in range(_TICKS):
            now += 1 / 30
            for piece in pieces:
                deliver(piece)
            start = time.thread_time()
            radio.poll(now)
            radio.send(_MESSAGE, now)
            costs.append(1000 * (time.thread_time() - start))
        print(f"{name}, {traffic} a tick: mean {statistics.mean(costs):.2f} ms, worst {max(costs):.2f} ms")


def main() -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as mate:
        mate.bind(("127.0.0.1", 0))
        with socket.socket(type=socket.SOCK_DGRAM) as free:
            free.bind(("127.0.0.1", 0))
            address = free.getsockname()
        with closing(Radio(UdpTransport("127.0.0.1", address[1], mate.getsockname()[1]), _KEY)) as radio:
            _measure("UDP", radio, lambda data: mate.sendto(data, address))
    with closing(VirtualPort()) as cable, closing(Radio(SerialTransport(str(cable.path), 115_200), _KEY)) as radio:

        def deliver(data: bytes) -> None:
            cable.read()
            cable.write(data)

        _measure("serial", radio, deliver)


if __name__ == "__main__":
    main()
