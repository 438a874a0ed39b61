"""USB ports that change their names, played by pseudo-terminals under a made-up list of devices."""

import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest
import serial
from serial.tools import list_ports

from firmware_protocol import discovery
from firmware_protocol.emulator import Emulator
from firmware_protocol.framing import frame
from firmware_protocol.link import SerialLink
from firmware_protocol.messages import Status
from firmware_protocol.port import Port
from firmware_protocol.trouble import Trouble
from firmware_protocol.virtual_port import VirtualPort
from onboard.match.controls.referees import Call, open_referee
from onboard.match.launch.boards import await_board, open_board
from onboard.radio.settings import RadioSettings
from onboard.support.errors import InputError
from tests.firmware.rig import Rig
from tests.match.rig import wait_until

TEENSY, CH340, ESP32 = (0x16C0, 0x0483), (0x1A86, 0x7523), (0x303A, 0x1001)


class Usb:
    def __init__(self, folder, stack):
        self._folder, self.stack, self.plugged, self.opened = folder, stack, {}, []

    def plug(self, name, device, model, serial_number=None, socket="1-1"):
        path = self._folder / name
        path.symlink_to(device.port)
        details = {"serial_number": serial_number, "location": socket}
        self.plugged[name] = SimpleNamespace(device=str(path), vid=model[0], pid=model[1], **details)
        return str(path)

    def unplug(self, name, device):
        """Its cable is then ready for the next `plug`."""
        Path(self.plugged.pop(name).device).unlink()
        device.plug()

    def board(self):
        return self.stack.enter_context(Emulator())

    def stranger(self):
        return self.stack.enter_context(closing(VirtualPort()))


@pytest.fixture
def usb(tmp_path, monkeypatch):
    real_open = serial.Serial.open

    def counted_open(port):
        usb.opened.append(Path(port.port).name)
        real_open(port)

    with ExitStack() as stack:
        usb = Usb(tmp_path, stack)
        monkeypatch.setattr(list_ports, "comports", lambda: list(usb.plugged.values()))
        monkeypatch.setattr(serial.Serial, "open", counted_open)
        monkeypatch.setattr(discovery, "BOOT_TIME", 1.0)
        yield usb


def test_auto_finds_the_board_and_never_opens_the_referees_module(usb):
    board, module = usb.board().start(), usb.stranger()
    usb.plug("ttyACM0", module, ESP32, "module")
    usb.plug("ttyACM1", board, TEENSY, "123", "1-2")
    with open_board(" Auto", 115_200) as link:
        assert await_board(link, "auto") == board.status
    assert usb.opened == ["ttyACM1"], "opening an Uno a second time would restart it again"


def test_an_esp32_board_is_told_from_a_module_that_the_profile_names(usb):
    board, module = usb.board().start(), usb.stranger()
    usb.plug("ttyACM0", module, ESP32, "module")
    usb.plug("ttyACM1", board, ESP32, "board", "1-2")
    with open_board("auto", 115_200, referee=f"serial:{module.port}") as link:
        assert await_board(link, "auto") == board.status
    assert usb.opened == ["ttyACM1"]


def test_a_radio_that_uses_our_frames_is_not_the_board_and_is_sent_nothing(usb):
    board, radio, done = usb.board().start(), usb.stranger(), threading.Event()
    usb.plug("ttyUSB0", radio, CH340)
    usb.plug("ttyUSB1", board, CH340, socket="1-2")

    def chatter():
        while not done.wait(0.01):
            radio.write(frame(b"\x01\x09 the ball is here") + frame(b"another version"))

    threading.Thread(target=chatter, daemon=True).start()
    try:
        with open_board("auto", 115_200) as link:
            assert await_board(link, "auto") == board.status
            with closing(Port(radio.port)) as free_again:
                assert free_again.trouble is None
    finally:
        done.set()
    assert radio.read() == b""


def test_the_profiles_radio_is_not_opened_or_mistaken_for_a_busy_board(usb):
    radio = RadioSettings(serial=usb.plug("ttyUSB0", usb.stranger(), CH340))
    with closing(Port(radio.serial)), open_board("auto", 115_200, radio=radio) as link:
        assert link.poll(0) is Trouble.NOT_FOUND
    assert usb.opened == ["ttyUSB0"]


def test_auto_never_gives_the_boards_port_to_the_referee_or_the_radio(usb):
    usb.plug("ttyACM0", usb.board().start(), TEENSY)
    for name in "auto", "serial:Auto":
        with pytest.raises(InputError, match="only the motor board"):
            open_referee(name)
    with pytest.raises(ValueError, match="only the motor board"):
        RadioSettings(serial="auto")
    assert usb.opened == []


def test_with_two_boards_neither_is_driven(usb):
    for number in "01":
        usb.plug(f"ttyACM{number}", usb.board().start(), TEENSY, number, number)
    with open_board("auto", 115_200) as link, pytest.raises(InputError, match="more than one board"):
        await_board(link, "auto")


def test_no_board_and_a_busy_board_are_told_apart(usb):
    with open_board("auto", 115_200) as link, pytest.raises(InputError, match="no board answers"):
        await_board(link, "auto")
    with SerialLink(usb.plug("ttyACM0", usb.board(), TEENSY)), SerialLink("auto") as second:
        assert second.poll(0) is Trouble.BUSY


def test_a_late_board_is_found_and_the_module_is_listened_to_only_once(usb):
    module = usb.stranger()
    usb.plug("ttyACM0", module, ESP32, "module")
    with SerialLink("auto") as link:
        for tick in range(20):
            assert link.poll(tick) is Trouble.NOT_FOUND
            time.sleep(0.005)
        usb.plug("ttyACM1", usb.board().start(), TEENSY, "123", "1-2")
        wait_until(lambda: isinstance(link.poll(time.monotonic()), Status))
    assert usb.opened == ["ttyACM0", "ttyACM1"] and module.read() == b""


@pytest.mark.parametrize(
    ("ours", "other"),
    [((TEENSY, "123"), (ESP32, "module")), ((ESP32, "board"), (ESP32, "module")), ((CH340, None), (CH340, None))],
)
def test_a_board_that_comes_back_under_another_name_plays_on(usb, ours, other):
    board, stranger = usb.board(), usb.stranger()
    usb.plug("tty1", stranger, *other, socket="1-2")
    with closing(Rig(board, port=usb.plug("tty0", board, *ours))) as rig:
        assert rig.connect().moving
        usb.unplug("tty0", board)
        usb.unplug("tty1", stranger)
        usb.plug("tty0", stranger, *other, socket="1-2")
        for _ in range(30):
            assert rig.tick() is Trouble.UNPLUGGED
            time.sleep(0.002)
        usb.plug("tty1", board, *ours, socket="1-3")
        assert rig.connect().moving
    assert usb.opened == ["tty0", "tty1"] and stranger.read() == b""


def test_the_referees_module_is_found_by_its_kind_and_again_under_another_name(usb):
    with pytest.raises(InputError, match="no referee module"):
        open_referee("usb")
    module = usb.stranger()
    usb.plug("ttyACM0", usb.board(), TEENSY, "123")
    usb.plug("ttyACM1", module, ESP32, "module", "1-2")
    with closing(open_referee("USB")) as referee:
        usb.unplug("ttyACM1", module)
        assert referee.poll(None, 0) is Call.LOST
        usb.plug("ttyACM2", module, ESP32, "module", "1-2")
        wait_until(lambda: referee.poll(None, time.monotonic()) is Call.STOP)
        module.write(b"PLAY\n")
        wait_until(lambda: referee.poll(None, time.monotonic()) is Call.PLAY)
    usb.plug("ttyACM3", usb.board(), ESP32, "board", "1-3")
    with pytest.raises(InputError, match="by-id"):
        open_referee("usb")


@pytest.mark.parametrize(
    ("error", "trouble"),
    [
        ("PermissionError(13, 'Zugriff verweigert', None, 5)", Trouble.BUSY),
        ("FileNotFoundError(2, 'The system cannot find the file specified.', None, 2)", Trouble.UNPLUGGED),
    ],
)
def test_a_busy_port_on_windows_is_not_called_missing(monkeypatch, error, trouble):
    def refuse(port):
        raise serial.SerialException(f"could not open port 'COM3': {error}")

    monkeypatch.setattr(serial.Serial, "open", refuse)
    with SerialLink("COM3") as link:
        assert link.poll(0) is trouble
