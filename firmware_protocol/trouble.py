"""The named reasons why a board cannot be used."""

from enum import StrEnum


class Trouble(StrEnum):
    CONNECTING = "board_connecting"
    UNPLUGGED = "board_unplugged"
    NOT_FOUND = "board_not_found"
    SEVERAL = "board_several"
    BUSY = "board_busy"
    FORBIDDEN = "board_forbidden"
    SILENT = "board_silent"
    GARBLED = "board_garbled"
    DEAF = "board_deaf"
    RESET = "board_reset"
    WRONG_VERSION = "board_wrong_version"

    @property
    def cause(self) -> str:
        return _EXPLANATIONS[self][0]

    @property
    def remedy(self) -> str:
        return _EXPLANATIONS[self][1]


_EXPLANATIONS = {
    Trouble.CONNECTING: ("the board has not answered yet", "Wait. An Arduino takes two seconds to start."),
    Trouble.UNPLUGGED: ("there is no such serial port", "Plug the board in. On USB, `--port auto` finds its name."),
    Trouble.NOT_FOUND: (
        "no board answers on any USB port",
        "Check its cable and its power. It must run the omnipass firmware, and `referee` must not name its port.",
    ),
    Trouble.SEVERAL: ("more than one board answers", "Unplug the others, or give the name of this board's port."),
    Trouble.BUSY: (
        "another program has the port open",
        "Close that program, such as the Arduino IDE's serial monitor, or stop the omnipass service.",
    ),
    Trouble.FORBIDDEN: (
        "this user may not open the port",
        "Run `sudo usermod -aG dialout $USER`, then log in again.",
    ),
    Trouble.SILENT: (
        "the board sends nothing",
        "Check its power, its firmware and its TX wire. On a Pi 5 the GPIO port is /dev/ttyAMA0, not /dev/serial0.",
    ),
    Trouble.GARBLED: (
        "the board sends only garbage (bytes that make no sense)",
        "Check that it runs the omnipass firmware at 115200 baud, and prints nothing else. "
        "Its ground must be connected to the Pi's ground.",
    ),
    Trouble.DEAF: ("the board sends its status, but does not receive commands", "Check the wire to its RX pin."),
    Trouble.RESET: (
        "the board restarted",
        "If it happens again, check whether its voltage drops when the robot kicks.",
    ),
    Trouble.WRONG_VERSION: (
        "the board uses another version of the protocol",
        "Upload its firmware again, with the library from this release.",
    ),
}
