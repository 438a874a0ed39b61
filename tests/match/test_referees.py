import random
import time
from contextlib import closing

import pytest

from firmware_protocol.messages import STOP, Button
from onboard.match.controls.referees import Call, open_referee
from onboard.support.errors import InputError
from tests.match.rig import Rig, wait_until


def hear(module, referee, *pieces):
    for piece in pieces:
        module.say(piece)
        time.sleep(0.02)
        call = referee.poll(None, 0.0)
    return call


def test_a_play_from_before_the_start_does_not_count(module):
    module.say(b"PLAY\r\n")
    time.sleep(0.02)
    with closing(open_referee(str(module.path))) as referee, Rig(referee) as rig:
        assert rig.run(10)[-1].situation.stop == "referee_stop"
        assert set(rig.emulator.commands) == {STOP}


@pytest.mark.parametrize(
    ("pieces", "call"),
    [
        ([b"PLAY\n"], Call.PLAY),
        ([b"\x00\xffpl", b"ay \r\n"], Call.PLAY),
        ([b"STOP\r\nPLAY\r\n"], Call.PLAY),
        ([b"PLAY\n", b"battery 3.7 V\n"], Call.PLAY),
        ([b"DISPLAY\n", b"PLAYER 2\n", b"PLAY"], Call.STOP),
        ([b"PLAY\r\nSTOP\r\n"], Call.STOP),
        ([b"PLAY\n", b"x" * 1000 + b"ST", b"OP"], Call.STOP),
        ([b"PLAY\n", b"STOP\n" + b"noise\n" * 300], Call.STOP),
        ([b"PLAY\n", b"STQP\n"], Call.STOP),
        ([b"PLAY\n", b"S\xd4OP\n"], Call.STOP),
    ],
)
def test_only_a_whole_line_plays_and_even_a_damaged_one_stops(module, pieces, call):
    with closing(open_referee(str(module.path))) as referee:
        assert hear(module, referee, *pieces) is call


class Trickle:
    """A serial port that gives one piece at each read."""

    trouble = None

    def __init__(self, pieces):
        self.read = iter(pieces).__next__


def test_no_noise_starts_play_or_hides_a_stop_however_the_bytes_are_split(monkeypatch):
    chance = random.Random(0)

    def calls(data):
        cuts = sorted(chance.choices(range(len(data) + 1), k=5))
        pieces = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        monkeypatch.setattr("onboard.match.controls.referees.Port", lambda path, baud: Trickle(pieces))
        referee = open_referee("module")
        return [referee.poll(None, 0.0) for _ in pieces]

    for _ in range(500):
        scraps = [b"PLA", b"DISPLAY", b"PLAYS", b"\n", b"\r", b"\0", b"x" * 300, chance.randbytes(40)]
        noise = b"".join(chance.choices(scraps, k=8))
        assert set(calls(noise)) == {Call.STOP}
        assert calls(noise + b"\nPLAY\n")[-1] is Call.PLAY
        assert calls(b"PLAY\n" + noise + b"STOP" + noise)[-1] is Call.STOP


def test_a_module_that_was_away_may_have_said_stop(module):
    with closing(open_referee(str(module.path))) as referee, Rig(referee) as rig:
        module.say(b"PLAY\n")
        rig.run_until_moving()
        module.unplug()
        assert rig.run(1)[0].situation.stop == "referee_lost"
        module.plug()
        wait_until(lambda: rig.match.tick().situation.stop == "referee_stop")
        module.say(b"PLAY\n")
        rig.run_until_moving()


def test_the_pin_plays_while_high(pins):
    with closing(open_referee("GPIO17")) as referee, Rig(referee) as rig:
        assert pins.pin(17).pull == "down"
        assert rig.run(5)[-1].situation.stop == "referee_stop"
        pins.pin(17).drive_high()
        rig.run_until_moving()
        pins.pin(17).drive_low()
        assert rig.run(1)[0].command == STOP


def test_the_button_plays_and_stops_but_not_when_stuck_or_after_the_board_was_away():
    with Rig(open_referee("button")) as rig:
        assert all(tick.command == STOP for tick in rig.press(Button.PLAY))
        assert rig.press(Button.PLAY)[-1].command != STOP
        assert rig.press(Button.PLAY)[-1].command == STOP
        assert rig.press(Button.PLAY)[-1].command != STOP
        rig.emulator.reset()
        assert rig.run(10)[-1].situation.stop == "referee_stop"


def test_a_press_to_stop_during_a_pause_of_the_program_is_not_overruled():
    with Rig(open_referee("button")) as rig:
        rig.run(5)
        assert rig.press(Button.PLAY)[-1].command != STOP
        for buttons in (Button.PLAY, 0):
            rig.emulator.status = rig.emulator.status._replace(buttons=buttons)
            rig.wait(0.15)
        assert {tick.command for tick in rig.run(10)} == {STOP}
        assert rig.press(Button.PLAY)[-1].command != STOP


def test_a_bouncing_button_is_one_press():
    with Rig(open_referee("button")) as rig:
        rig.run(5)
        for buttons in (Button.PLAY, Button.PLAY, Button.PLAY, Button.PLAY, 0, Button.PLAY, 0, 0):
            rig.emulator.status = rig.emulator.status._replace(buttons=buttons)
            assert rig.match.tick().situation.stop is None


@pytest.mark.parametrize("source", ["nobody", "pin:99"])
def test_an_unknown_referee_is_refused(source, pins):
    with pytest.raises(InputError):
        open_referee(source)
