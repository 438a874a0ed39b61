import os
import threading
from contextlib import closing

import pytest

from firmware_protocol.messages import STOP, Button
from onboard.match.controls.ends import Ends, open_ends
from onboard.match.controls.ends_note import EndsNote
from onboard.match.controls.referees import Call, open_referee
from tests.match.rig import Rig, wait_until


def started(folder, runtime=None):
    return closing(Ends("yellow", EndsNote(folder / "note", runtime)))


def test_ends_change_at_half_time_but_not_in_play():
    with Rig(open_referee("button")) as rig:
        rig.run(5)
        first_half = rig.press(Button.PLAY)[-1]
        assert rig.press(Button.SWITCH_GOAL)[-1].situation.attack == "yellow"
        rig.press(Button.PLAY)
        rig.press(Button.SWITCH_GOAL)
        second_half = rig.press(Button.PLAY)[-1]
        assert second_half.situation.attack == "blue"
        assert second_half.decision.state != first_half.decision.state


@pytest.mark.parametrize(("presses", "attack"), [(1, "blue"), (2, "yellow")])
def test_after_a_restart_with_changed_ends_the_robot_stands_until_it_is_told(presses, attack, tmp_path, pins):
    with started(tmp_path, tmp_path / "absent") as ends, Rig(ends=ends) as rig:
        rig.run(5)
        assert rig.press(Button.SWITCH_GOAL)[-1].situation[:2] == (None, "blue")
    with started(tmp_path) as ends, closing(open_referee("pin:17")) as referee, Rig(referee, ends=ends) as rig:
        pins.pin(17).drive_high()
        assert rig.run(90)[-1].situation.stop == "end_unknown"
        for _ in range(presses):
            rig.press(Button.SWITCH_GOAL)
        rig.run(30)
        assert set(rig.emulator.commands) == {STOP}
        assert rig.run(30)[-1].situation[:2] == (None, attack)
        assert rig.press(Button.SWITCH_GOAL)[-1].situation.attack == attack
    with started(tmp_path) as ends:
        assert ends.known == (attack == "yellow")


def test_only_a_crash_under_the_service_carries_changed_ends_over(tmp_path):
    (runtime := tmp_path / "runtime").mkdir()
    with started(tmp_path, runtime) as crashed, Rig(ends=crashed) as rig:
        rig.run(5)
        rig.press(Button.SWITCH_GOAL)
        wait_until((tmp_path / "note").exists)
        with started(tmp_path, runtime) as ends:
            assert (ends.known, ends.attack) == (True, "blue")
        with started(tmp_path, runtime) as ends:
            assert not ends.known


def test_a_stuck_card_does_not_hold_up_a_change_of_ends(tmp_path, monkeypatch):
    card = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda file: card.wait(30))
    with started(tmp_path) as ends, Rig(ends=ends) as rig:
        rig.run(5)
        assert rig.press(Button.SWITCH_GOAL)[-1].situation.attack == "blue"
        assert not (tmp_path / "note").exists()
        card.set()
    assert (tmp_path / "note").exists()


def test_a_switch_chooses_the_end(pins):
    with closing(open_ends("pin:27", "blue")) as ends:
        pins.pin(27).drive_high()
        assert ends.poll(None, Call.STOP, 0.0) == "yellow"
        pins.pin(27).drive_low()
        assert ends.poll(None, Call.PLAY, 0.0) == "yellow"
        assert ends.poll(None, Call.STOP, 0.0) == "blue"
