"""The whole tick of a playing robot while its radio is cut, flooded, replayed or sent garbage."""

import random
import socket
import statistics
import time
from collections.abc import Callable
from contextlib import closing, suppress

from firmware_protocol.virtual_port import VirtualPort
from onboard.players.teams import open_team
from onboard.radio.link import Radio
from onboard.radio.message import YELLOW, Message
from onboard.radio.serial_port import SerialTransport
from onboard.radio.transport import Transport
from onboard.radio.udp import UdpTransport
from tests.match.rig import Rig

_KEY = bytes(16)
_TICKS, _FRAMES_A_TICK = 300, 80


class _FarEnd:
    """The teammate's transport, which also records what it sends."""

    problem = None

    def __init__(self, receive: Callable[[], bytes], deliver: Callable[[bytes], object]) -> None:
        self._receive, self.deliver, self.cut = receive, deliver, False
        self.recorded: list[bytes] = []

    def read(self, now: float) -> bytes:
        with suppress(OSError):
            return self._receive()
        return b""

    def write(self, data: bytes, now: float) -> None:
        self.recorded.append(data)
        if not self.cut:
            self.deliver(data)

    def close(self) -> None:
        pass


def _measure(name: str, transport: Transport, far: _FarEnd) -> None:
    mate, rng = Radio(far, _KEY), random.Random(0)
    troubles: dict[str, Callable[[], list[bytes]]] = {
        "sound": list,
        "cut": list,
        "flooded": lambda: [b"\0\7" * 24] * _FRAMES_A_TICK,
        "replayed": lambda: rng.choices(far.recorded[:100], k=_FRAMES_A_TICK),
        "garbage": lambda: [rng.randbytes(48) for _ in range(_FRAMES_A_TICK)],
        "sound again": list,
    }
    with closing(Radio(transport, _KEY)) as radio, Rig(policy=open_team("striker-keeper"), radio=radio) as rig:
        rig.run_until_moving()
        while radio.problem:
            rig.run(1)
        for trouble, frames in troubles.items():
            far.cut, costs, stops, heard = trouble == "cut", [], 0, 0
            for _ in range(_TICKS):
                mate.poll(rig.now)
                mate.send(Message(1, YELLOW, playing=True), rig.now)
                for frame in frames():
                    far.deliver(frame)
                start = time.thread_time()
                situation = rig.match.tick().situation
                costs.append(1000 * (time.thread_time() - start))
                stops, heard = stops + bool(situation.stop), heard + situation.radio.heard
            times = f"median {statistics.median(costs):.1f} ms, worst {max(costs):.1f} ms"
            print(f"{name}, {trouble}: {times}, {stops} stops and {heard} messages in {_TICKS} ticks")


def main() -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as mate:
        mate.bind(("127.0.0.1", 0))
        mate.setblocking(False)
        with socket.socket(type=socket.SOCK_DGRAM) as free:
            free.bind(("127.0.0.1", 0))
            address = free.getsockname()
        far = _FarEnd(lambda: mate.recv(100), lambda data: mate.sendto(data, address))
        _measure("UDP", UdpTransport("127.0.0.1", address[1], mate.getsockname()[1]), far)
    with closing(VirtualPort()) as cable:
        _measure("serial", SerialTransport(str(cable.path), 115_200), _FarEnd(cable.read, cable.write))


if __name__ == "__main__":
    main()
