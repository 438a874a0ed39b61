"""UDP to one teammate, on a network that may come and go."""

import socket
import threading
from contextlib import suppress
from typing import NamedTuple

from firmware_protocol.framing import MAX_ENCODED
from onboard.radio.transport import Problem

LOOKUP_PERIOD = 1.0
_REOPEN_PERIOD = 0.2
_MAX_DATAGRAMS = 40
_MAX_FRAME_BYTES = MAX_ENCODED + 2


class _Route(NamedTuple):
    own: str
    mate: str


class UdpTransport:
    """The socket is connected, so the system drops a flood from any other address before it can fill our queue."""

    def __init__(self, mate: str, port: int, mate_port: int) -> None:
        self._mate, self._port, self._mate_port = mate, port, mate_port
        remedy = "Switch the teammate on, join both robots to one network, and check `udp` in the profile."
        self.problem: Problem | None = Problem(f"{mate} cannot be found on the network", remedy)
        self._socket: socket.socket | None = None
        self._route: _Route | None = None
        self._opened_route: _Route | None = None
        self._reopen_at = float("-inf")
        self._closed = threading.Event()
        threading.Thread(target=self._follow_addresses, name="radio-lookup", daemon=True).start()

    def read(self, now: float) -> bytes:
        route = self._route
        if route and route != self._opened_route and now >= self._reopen_at and not self._closed.is_set():
            self._reopen_at = now + _REOPEN_PERIOD
            self._open(route)
        datagrams: list[bytes] = []
        # An error means that the queue is empty, or that an earlier datagram found nobody.
        with suppress(OSError):
            while self._socket and len(datagrams) < _MAX_DATAGRAMS:
                datagrams.append(self._socket.recv(_MAX_FRAME_BYTES))
        return b"".join(datagrams)

    def write(self, data: bytes, now: float) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.send(data)

    def close(self) -> None:
        self._closed.set()
        self._drop()

    def _follow_addresses(self) -> None:
        """Looking up a name can take seconds, and either robot may get a new address when it joins the network."""
        while not self._closed.is_set():
            with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
                probe.connect((self._mate, self._mate_port))  # This sends nothing to the teammate.
                self._route = _Route(probe.getsockname()[0], probe.getpeername()[0])
            self._closed.wait(LOOKUP_PERIOD)

    def _open(self, route: _Route) -> None:
        self._drop()
        try:
            self._socket = socket.socket(type=socket.SOCK_DGRAM)
            self._socket.setblocking(False)
            self._socket.bind((route.own, self._port))
            self._socket.connect((route.mate, self._mate_port))
        except OSError as error:
            self._drop()
            remedy = "Stop the omnipass service or any other program that uses it, or choose another `udp_port`."
            self.problem = Problem(f"UDP port {self._port} cannot be opened ({error.strerror})", remedy)
        else:
            self._opened_route, self.problem = route, None

    def _drop(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = self._opened_route = None
