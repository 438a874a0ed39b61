"""The Python and C codecs against the documented vectors, against damage, and against each other."""

import ctypes
import itertools
import random
import re
from pathlib import Path

import pytest

from firmware_protocol.framing import Deframer, frame
from firmware_protocol.messages import STOP, Command, Status
from firmware_protocol.packets import CLOCK_MASK, CommandPacket, Hello, StatusPacket, decode, encode
from firmware_protocol.rules import BoardRules
from tests.firmware.c_library import CBoard
from tests.firmware.damage import DAMAGES, damaged, every_small_flip, random_command, stress

PACKETS = {
    "hello": Hello(0x1234),
    "drive": CommandPacket(0x1234, 1, 1_000_000, Command(500, -250, 1571, True, 60, 100)),
    "status": StatusPacket(0x1234, 1, 1_010_000, 1, Status(True, -1571, 2, 11_100, 1)),
    "stop": CommandPacket(0x1234, 2, 1_010_000, STOP),
    "idle": StatusPacket(0x1234, 2, 1_020_000, 2, Status()),
    "senses": StatusPacket(0x1234, 3, 1_030_000, 2, Status(turn_rate=-900, ir_bearing=785, ir_strength=400)),
}


@pytest.fixture(scope="module")
def vectors():
    page = (Path(__file__).parents[2] / "docs/reference/protocol.md").read_text()
    return {name: bytes.fromhex(text) for name, text in re.findall(r"^(\w+) +(00 [0-9a-f ]+)$", page, re.MULTILINE)}


def test_python_writes_and_reads_the_documented_vectors(vectors):
    assert {name: encode(packet) for name, packet in PACKETS.items()} == vectors
    deframer = Deframer()
    payloads = [payload for byte in b"".join(vectors.values()) for payload in deframer.feed(bytes([byte]))]
    assert [decode(payload) for payload in payloads] == list(PACKETS.values())


def test_c_reads_and_writes_the_documented_vectors(c_library, vectors):
    board = CBoard(c_library, 0)
    assert board.receive(vectors["hello"] + vectors["drive"], 1_005_000) == 1
    assert board.update(1_005_000, False) == 100
    assert board.command == Command(500, -250, 1571, True, 60)
    assert board.report(PACKETS["status"].status, 1_010_000) == vectors["status"]
    assert board.receive(vectors["stop"], 1_015_000) == 1
    assert (board.update(1_015_000, True), board.command) == (0, STOP)
    assert board.report(Status(), 1_020_000) == vectors["idle"]
    assert board.report(PACKETS["senses"].status, 1_030_000) == vectors["senses"]


def test_any_mix_of_senses_arrives_as_it_was_measured(c_library):
    rng, python, c = random.Random(4), BoardRules(0), CBoard(c_library, 0)

    def reading():
        return rng.choice((0, -32_767, 32_767, rng.randint(-5000, 5000)))

    for turning, moving, seeing in list(itertools.product((True, False), repeat=3)) * 50:
        senses = reading() if turning else None, (reading(), reading()) if moving else None
        ball = (reading(), rng.randrange(65_536)) if seeing else ()
        status = Status(True, reading(), 1, 11_000, 2, *senses, *ball)
        sent = c.report(status, 0)
        assert sent == python.report(status, 0)
        assert [decode(payload).status for payload in Deframer().feed(sent)] == [status]


def test_a_gyro_at_the_end_of_its_range_is_still_a_gyro(c_library):
    for board in BoardRules(0), CBoard(c_library, 0):
        [payload] = Deframer().feed(board.report(Status(turn_rate=-32_768), 0))
        assert decode(payload).status.turn_rate == -32_767


@pytest.mark.parametrize(
    "command", [Command(forward=40_000), Command(turn=0.5), Command(kick=101), Command(auto_kick=-1)], ids=str
)
def test_a_command_that_does_not_fit_is_refused(command):
    with pytest.raises(ValueError, match="Command"):
        encode(CommandPacket(1, 1, 0, command))


def test_both_framers_agree_on_payloads_of_every_length(c_library):
    rng, deframer = random.Random(3), ctypes.create_string_buffer(49)
    for length in list(range(1, 50)) * 10:
        payload = bytes(rng.choice((0, rng.randrange(256))) for _ in range(length))
        expected = [payload] if length <= 43 else []
        assert Deframer().feed(frame(payload)) == expected
        found = [deframer.raw[:n] for byte in frame(payload) if (n := c_library.omnipass_deframe(deframer, byte))]
        assert found == expected
        if expected:
            written = ctypes.create_string_buffer(length + 7)
            assert c_library.omnipass_frame(payload, length, written) == length + 7
            assert written.raw == frame(payload)


def test_damage_is_dropped_and_costs_no_other_frame_or_kick(c_library):
    counts = stress(c_library, 40_000, seed=1)
    assert counts["kicks fired"] == counts["kicks due"] > 1000
    assert set(+counts) == {*DAMAGES, "repeated", "whole", "kicks due", "kicks fired"}


def test_no_frame_with_one_or_two_flipped_bits_is_accepted(c_library):
    assert every_small_flip(c_library, 3, seed=1) == (3 * 208 * 209 // 2, 0)


def odd_traffic(rng, now, sequence):
    """A frame, mostly a good command, but with every field sometimes wrong under a good CRC."""
    session = rng.choice((1,) * 20 + (0, 2))
    clock = (now - rng.choice((0, 5000, 39_999, 60_000, 139_999, 140_000, -1))) & CLOCK_MASK
    number = (sequence + rng.choice((0,) * 20 + (-1, -5, 32_767, 32_768))) & 0xFFFF
    good = encode(CommandPacket(session, number, clock, random_command(rng)))
    [payload] = Deframer().feed(good)
    at = rng.randrange(len(payload))
    choices = {
        good: 20,
        encode(Hello(session)): 2,
        frame(payload[:at] + rng.randbytes(1) + payload[at + 1 :]): 3,
        frame(payload[:at]): 1,
        damaged(good, rng.choice(DAMAGES), rng): 3,
    }
    return rng.choices(list(choices), list(choices.values()))[0]


@pytest.mark.parametrize("seed", range(3))
def test_the_emulator_keeps_the_same_rules_as_c_across_the_clocks_wrap(c_library, seed):
    rng, now, accepted, kicks = random.Random(seed), CLOCK_MASK - 20_000_000, 0, 0
    python, c = BoardRules(now), CBoard(c_library, now)
    for sequence in range(5000):
        now += rng.choice((0, 1, 10_000, 10_000, 33_333, 50_000, 99_999))
        data, held = odd_traffic(rng, now, sequence), rng.random() < 0.2
        status = Status(held, rng.choice((None, rng.randint(-3142, 3142))), *rng.randbytes(3))
        mine, theirs = (
            (b.receive(data, now), b.update(now, held), b.command, b.report(status, now)) for b in (python, c)
        )
        assert (len(mine[0]), *mine[1:]) == theirs
        accepted, kicks = accepted + theirs[0], kicks + (theirs[1] > 0)
    assert accepted > 300 and kicks > 20
