"""The `[radio]` table of a profile."""

from typing import Annotated

from msgspec import Meta

from firmware_protocol.discovery import is_auto
from onboard.support.settings import Settings

_UdpPort = Annotated[int, Meta(ge=1024, le=65535)]
_Path = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]+\Z", max_length=1000)]


class RadioSettings(Settings, frozen=True):
    udp: Annotated[str, Meta(max_length=253)] | None = None
    """The teammate's host name or IPv4 address."""
    udp_port: _UdpPort = 27470
    mate_udp_port: _UdpPort | None = None
    """The teammate's `udp_port`, if it is not the same."""
    serial: _Path | None = None
    baud: Annotated[int, Meta(ge=9600, le=12_000_000)] = 115_200
    key_file: _Path = "team.key"
    """The key has a file of its own because a profile is copied into every log."""

    def __post_init__(self) -> None:
        if (self.udp is None) == (self.serial is None):
            raise ValueError("give either `udp` (the teammate's name or address) or `serial` (the radio's port)")
        if self.udp is not None and not all(map(_is_host_label, self.udp.split("."))):
            raise ValueError('`udp` must be like "robot2.local" or "192.168.4.2", with no port number')
        if self.serial and is_auto(self.serial):
            raise ValueError("`auto` finds only the motor board, so give `serial` a name from /dev/serial/by-id/")
        if not self.key_file.lower().endswith(".key"):
            raise ValueError("`key_file` must be the name of a file that ends in .key, and not the key itself")


def _is_host_label(label: str) -> bool:
    return len(label) < 64 and label.isascii() and label.replace("-", "").replace("_", "").isalnum()
