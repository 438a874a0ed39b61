from contextlib import closing

import pytest

from firmware_protocol.messages import STOP, Button, Status
from onboard.match.controls.ends import Ends, open_ends
from onboard.match.controls.referees import Call, open_referee
from onboard.vision.sightings import Scene
from tests.match.drawn import draw
from tests.match.rig import Rig

FACING = {
    "yellow": draw(ball=(0, 0.3), yellow=(20, 1.2), blue=(-160, 1.2)),
    "blue": draw(ball=(0, 0.3), yellow=(-160, 1.2), blue=(20, 1.2)),
    "blue, which is hidden": draw(yellow=(170, 1.2)),
    "a side": draw(yellow=(90, 1.2), blue=(-90, 1.2)),
}


def answer(rig, facing):
    rig.image = FACING[facing]
    rig.run(5)
    return rig.press(Button.SWITCH_GOAL)[-1].situation


def test_ends_change_at_half_time_but_not_in_play():
    with Rig(open_referee("button")) as rig:
        rig.run(5)
        rig.press(Button.PLAY)
        assert answer(rig, "blue")[:2] == (None, "yellow")
        rig.press(Button.PLAY)
        answer(rig, "blue")
        assert rig.press(Button.PLAY)[-1].situation[:2] == (None, "blue")


@pytest.mark.parametrize("before", ["yellow", "blue", None])
@pytest.mark.parametrize("facing", ["yellow", "blue", "blue, which is hidden"])
def test_a_press_means_the_faced_goal_whatever_came_before(before, facing):
    with Rig(open_referee("button"), ends=Ends(before)) as rig:
        assert [answer(rig, facing).attack for _ in range(2)] == [facing.split(",")[0]] * 2


def test_a_press_that_faces_no_goal_stops_the_robot_until_the_next():
    with Rig() as rig:
        assert answer(rig, "a side").stop == "end_unknown"
        rig.run(30)
        rig.image = FACING["yellow"]  # Turning it later is no answer.
        assert rig.run(40)[-1].situation.stop == "end_unknown"
        answer(rig, "blue")
        assert rig.run(30)[-1].situation[:2] == (None, "blue")


def test_a_robot_that_starts_during_play_stands_until_it_is_told_and_the_hand_is_clear(pins):
    with closing(open_referee("pin:17")) as referee, Rig(referee, ends=Ends(None)) as rig:
        pins.pin(17).drive_high()
        assert rig.run(30)[-1].situation.stop == "end_unknown"
        answer(rig, "blue")
        rig.run(15)
        assert set(rig.emulator.commands) == {STOP}
        assert rig.run(15)[-1].situation[:2] == (None, "blue")


def test_after_a_crash_the_end_is_kept_and_one_more_press_does_not_turn_the_robot_round(tmp_path):
    with Rig(ends=Ends(None, tmp_path / "attack")) as rig:
        answer(rig, "blue")
    with Rig(ends=(ends := Ends(None, tmp_path / "attack"))) as rig:
        assert (ends.known, ends.attack) == (True, "blue")
        assert answer(rig, "blue")[:2] == (None, "blue")
    ends.forget()
    assert not Ends(None, tmp_path / "attack").known


def test_a_robot_that_could_not_keep_its_end_asks_again(tmp_path):
    memory = tmp_path / "absent" / "attack"
    with Rig(ends=Ends(None, memory)) as rig:
        assert answer(rig, "blue").attack == "blue"
    assert not Ends(None, memory).known


def test_without_a_button_the_end_never_changes():
    with Rig(ends=open_ends("None", "yellow")) as rig:
        assert answer(rig, "blue")[:2] == (None, "yellow")


def test_a_switch_chooses_the_end(pins):
    with closing(open_ends("pin:27", "blue")) as ends:
        pins.pin(27).drive_high()
        assert ends.poll(Status(), Call.STOP, Scene(), 0.0) == "yellow"
        pins.pin(27).drive_low()
        assert ends.poll(Status(), Call.PLAY, Scene(), 0.0) == "yellow"
        assert ends.poll(Status(), Call.STOP, Scene(), 0.0) == "blue"
