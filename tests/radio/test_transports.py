"""Real sockets on the loopback address, and real pseudo-terminals. The radios' time is simulated."""

import socket
import threading
import time
from contextlib import ExitStack, closing

import pytest

from firmware_protocol.virtual_port import VirtualPort
from onboard.radio import check, udp
from onboard.radio.check import check_radio
from onboard.radio.key import load_key
from onboard.radio.link import open_radio
from onboard.radio.message import BLUE, Message
from onboard.radio.settings import RadioSettings
from onboard.support.errors import InputError
from onboard.support.settings import convert
from tests.radio.air import KEY, TICK

HERE = "127.0.0.1"


class Bench:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.now, self.radios, self.cables = folder, stack, 0.0, {}, []
        (folder / "team.key").write_text(KEY.hex() + "\n")

    def own(self, thing):
        return self.stack.enter_context(closing(thing))

    def open(self, number, **settings):
        self.radios[number] = self.own(open_radio(RadioSettings(**settings), self.folder))
        return self.radios[number]

    def socket(self):
        opened = self.own(socket.socket(type=socket.SOCK_DGRAM))
        opened.bind((HERE, 0))
        return opened

    def udp_settings(self):
        with self.socket() as first, self.socket() as second:
            ports = port_of(first), port_of(second)
        return [{"udp": HERE, "udp_port": ports[n], "mate_udp_port": ports[1 - n]} for n in range(2)]

    def serial_settings(self):
        self.cables = [self.own(VirtualPort()) for _ in range(2)]
        return [{"serial": str(cable.path)} for cable in self.cables]

    def tick(self):
        self.now += TICK
        for cable, other in zip(self.cables, reversed(self.cables), strict=True):
            other.write(cable.read())
        for number, radio in self.radios.items():
            radio.send(Message(number, BLUE, located=True, x=number + 0.5), self.now)
        return [message and message.x for message in (radio.poll(self.now) for radio in self.radios.values())]

    def until(self, wanted):
        deadline = time.monotonic() + 30
        while not wanted(self.tick()):
            assert time.monotonic() < deadline
            time.sleep(0.002)

    def until_linked(self):
        self.until(lambda heard: heard == [1.5, 0.5])


def port_of(opened):
    return opened.getsockname()[1]


@pytest.fixture
def bench(tmp_path):
    with ExitStack() as stack:
        yield Bench(tmp_path, stack)


@pytest.mark.parametrize("kind", [Bench.udp_settings, Bench.serial_settings])
def test_two_robots_talk_and_either_may_restart(bench, kind):
    settings = kind(bench)
    for number in range(2):
        bench.open(number, **settings[number])
    bench.until_linked()
    for number in range(2):
        bench.radios[number].close()
        bench.until(lambda heard: heard == [None, None])
        bench.open(number, **settings[number])
        bench.until_linked()


def test_a_serial_radio_may_be_missing_at_the_start_and_be_unplugged_later(bench):
    settings = bench.serial_settings()
    bench.cables[0].unplug()
    radio, _ = (bench.open(number, **settings[number]) for number in range(2))
    for _ in range(2):
        bench.until(lambda heard: heard == [None, None])
        assert "Plug the radio in" in radio.problem.remedy
        bench.cables[0].plug()
        bench.until_linked()
        assert radio.problem is None
        bench.cables[0].unplug()


def test_a_serial_radio_that_takes_no_bytes_blocks_nothing(bench):
    settings = bench.serial_settings()
    radio, _ = (bench.open(number, **settings[number]) for number in range(2))
    for _ in range(1600):  # More than the system buffers
        bench.now += 0.1
        radio.send(Message(0, BLUE), bench.now)
    bench.until_linked()


def test_a_busy_udp_port_is_named_and_opened_once_it_is_free(bench):
    squatter, mate = bench.socket(), bench.socket()
    radio = bench.open(0, udp=HERE, udp_port=port_of(squatter), mate_udp_port=port_of(mate))
    bench.until(lambda heard: "cannot be opened" in radio.problem.cause)
    squatter.close()
    bench.until(lambda heard: radio.problem is None)


def test_a_flood_from_another_sender_never_reaches_the_radio(bench):
    settings = bench.udp_settings()
    radio, _ = (bench.open(number, **settings[number]) for number in range(2))
    bench.until_linked()
    rival, before = bench.socket(), radio.counts.accepted
    for _ in range(20):
        for _ in range(500):
            rival.sendto(b"noise", (HERE, settings[0]["udp_port"]))
        assert bench.tick() == [1.5, 0.5]
    assert radio.counts.accepted > before
    assert radio.counts.bytes == 48 * (radio.counts.accepted + radio.counts.old)


@pytest.mark.parametrize("size", [0, 1, 1400])
def test_a_flood_from_the_teammates_address_is_read_a_little_at_a_time(bench, size):
    mate, port = bench.socket(), bench.udp_settings()[0]["udp_port"]
    radio = bench.open(0, udp=HERE, udp_port=port, mate_udp_port=port_of(mate))
    bench.until(lambda heard: radio.problem is None)
    for _ in range(300):
        mate.sendto(b"x" * size, (HERE, port))
    assert bench.tick() == [None]
    assert radio.counts.bytes <= 40 * min(size, 50)


def test_a_slow_name_lookup_holds_up_neither_ticks_nor_closing(bench, monkeypatch):
    answered = threading.Event()

    class Slow(socket.socket):
        def connect(self, address):
            if address[0] == "mate":
                answered.wait(60)
            super().connect((HERE, address[1]))

    settings = bench.udp_settings()
    monkeypatch.setattr(udp.socket, "socket", Slow)
    bench.open(0, **settings[0] | {"udp": "mate"}).close()
    radio = bench.open(0, **settings[0] | {"udp": "mate"})
    bench.open(1, **settings[1])
    assert [bench.tick() for _ in range(30)] == [[None, None]] * 30
    assert "mate cannot be found" in radio.problem.cause
    answered.set()
    bench.until_linked()


def test_the_doctor_names_a_missing_key_or_port(bench, monkeypatch):
    monkeypatch.setattr(check, "_WAIT_SECONDS", 0.05)
    assert check_radio(None, bench.folder, 0, "blue").result == "skip"
    missing = RadioSettings(serial=str(bench.folder / "radio"))
    assert check_radio(missing, bench.folder, 0, "blue")[:2] == (
        "fail",
        f"{missing.serial}: there is no such serial port",
    )
    assert "openssl rand" in check_radio(missing, bench.folder / "elsewhere", 0, None).remedy


@pytest.mark.parametrize("text", [KEY.hex(), KEY.hex().upper() + "\r\n", "\ufeff " + KEY.hex(" ", 4) + "\n\n"])
def test_a_key_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "team.key").write_text(text, "utf-8")
    assert load_key(tmp_path / "team.key") == KEY


@pytest.mark.parametrize("text", ["", "c0ffee", "c0ffee" * 6 + "0", "c0ffee is the password of our team"])
def test_a_bad_key_is_refused_without_being_shown(tmp_path, text):
    (tmp_path / "team.key").write_text(text)
    with pytest.raises(InputError, match="not a radio key") as caught:
        load_key(tmp_path / "team.key")
    assert "c0ffee" not in str(caught.value)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({}, "either"),
        ({"udp": "a", "serial": "b"}, "either"),
        ({"udp": "robot2.local:4000"}, "no port number"),
        ({"udp": ""}, "must be like"),
        ({"udp": "a..b"}, "must be like"),
        ({"udp": "a", "key": KEY.hex()}, "key_file"),
        ({"udp": "a", "key_file": KEY.hex()}, "not the key itself"),
    ],
)
def test_bad_settings_are_named_and_a_key_has_no_place_in_them(table, words):
    with pytest.raises(InputError, match=words) as caught:
        convert(table, RadioSettings, "robot.toml")
    assert KEY.hex() not in str(caught.value)
