"""Seeded streams of damaged commands, and a judge of what the Python and C boards make of them."""

import itertools
import random
from collections import Counter

from firmware_protocol.messages import Command
from firmware_protocol.packets import CLOCK_MASK, COUNTER_MASK, CommandPacket, Hello, encode
from firmware_protocol.rules import BoardRules
from tests.firmware.c_library import CBoard

SESSION = 7
FRAME_US = 20_000
DAMAGES = ("one bit", "two bits", "many bits", "dropped", "inserted", "mixed", "cut short")


def random_command(rng):
    # Zeros are common in real commands, and are where COBS does its work.
    velocity = (rng.choice((0, rng.randint(-255, 255), rng.randint(-32768, 32767))) for _ in range(3))
    return Command(*velocity, rng.random() < 0.5, rng.choice((0, 60)), rng.randint(1, 100) * (rng.random() < 0.1))


def flipped(frame, bits):
    return (int.from_bytes(frame) ^ sum(1 << bit for bit in bits)).to_bytes(len(frame))


def damaged(frame, damage, rng):
    at = rng.randrange(len(frame))
    match damage:
        case "one bit" | "two bits" | "many bits":
            count = {"one bit": 1, "two bits": 2}.get(damage) or rng.randint(3, 20)
            return flipped(frame, rng.sample(range(8 * len(frame)), count))
        case "dropped":
            return frame[:at] + frame[at + rng.randint(1, 3) :]
        case "inserted":
            return frame[:at] + rng.randbytes(rng.choice((1, 1, 2, 80))) + frame[at:]
        case "cut short":
            return frame[:at]
    for part in rng.sample(("one bit", "dropped", "inserted"), 3):
        frame = damaged(frame, part, rng)
    return frame


def open_boards(library, now):
    boards = BoardRules(now - 300_000), CBoard(library, now - 300_000)
    for board in boards:
        board.receive(encode(Hello(SESSION)), now)
    return boards


def stress(library, frames, seed):
    """Damage half of `frames` commands and repeat a tenth. The judge knows only which bytes were sent."""
    rng, counts = random.Random(seed), Counter()
    python, c = open_boards(library, 0)
    unseen, tail, charged_at = {}, b"", 0
    for index in range(1, frames + 1):
        now, command = index * FRAME_US, random_command(rng)
        frame = encode(CommandPacket(SESSION, index & COUNTER_MASK, now & CLOCK_MASK, command))
        fate = rng.choices((rng.choice(DAMAGES), "repeated", "whole"), (5, 1, 4))[0]
        data = damaged(frame, fate, rng) if fate in DAMAGES else frame * (3 if fate == "repeated" else 1)

        # Damage to a delimiter alone can leave the command itself intact, or hold it up until the next zero.
        unseen = {**dict(list(unseen.items())[-3:]), frame.strip(b"\0"): command}
        *pieces, tail = (tail + data).split(b"\0")
        intact = [unseen.pop(piece) for piece in pieces if piece in unseen]
        asked = next((each.kick for each in reversed(intact) if each.kick), 0)
        due = asked if now >= charged_at else 0
        charged_at = now + 300_000 if due else charged_at

        accepted, fired = python.receive(data, now), python.update(now, False)
        in_c = c.receive(data, now), c.update(now, False), c.command
        counts[fate] += 1
        counts[f"accepted with {fate}"] += sum(each not in intact for each in accepted)
        counts["accepted twice"] += len(accepted) > len(intact)
        counts["whole frames lost"] += fate not in DAMAGES and command not in accepted
        counts["kicks due"] += due > 0
        counts["kicks fired"] += fired > 0
        counts["kicks wrong"] += fired != due
        counts["C differs"] += in_c != (len(accepted), fired, python.command)
    return counts


def every_small_flip(library, frames, seed):
    """Flip each bit, and each pair of bits, of each frame. Return how many were tried, and how many accepted."""
    rng, tried, accepted = random.Random(seed), 0, 0
    for _ in range(frames):
        now = rng.randint(0, CLOCK_MASK)
        frame = encode(CommandPacket(SESSION, rng.randint(1, 30_000), now, random_command(rng)))
        bits = range(8 * len(frame))
        flips = [*itertools.combinations(bits, 1), *itertools.combinations(bits, 2)]
        stream = b"\0".join(flipped(frame, flip) for flip in flips) + b"\0"
        python, c = open_boards(library, now)
        tried += len(flips)
        accepted += len(python.receive(stream, now)) + c.receive(stream, now)
        assert python.receive(frame, now) and c.receive(frame, now), "the undamaged frame must count"
    return tried, accepted
