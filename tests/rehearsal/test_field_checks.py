"""The real loop on pictures of a robot that is picked up, knocked, or hemmed in."""

from dataclasses import replace as changed

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from firmware_protocol.messages import STOP, Button
from onboard.brain.policy import save_policy
from onboard.brain.settings import Action
from onboard.commands import main
from onboard.field import FIELDS
from onboard.images import write_image
from onboard.match.controls.referees import open_referee
from onboard.match.field_checks.view import FieldView
from onboard.match.launch.narrator import describe
from onboard.profile import save_profile
from onboard.vision.eye import Eye
from tests.match.drawn import ACTIONS, make_policy
from tests.match.rig import Rig, flags
from tests.match.test_blur import defocused
from tests.rehearsal.mishaps import anywhere, camera_of
from trainer.rehearsal.optics import Shot

CENTRE = Shot((0, 0), 0.3, (0.3, 0.3))
SECOND = 30


def photo(plan, shot=CENTRE, **mishap):
    return camera_of(plan.scenario, **mishap).photograph(shot, np.random.default_rng(0))


def robot(plan, referee=None):
    """It drives and kicks on every frame, and a finger blocks its ball sensor."""
    policy = make_policy()
    shoot = Action("shoot", forward=0.3, kick=3.0, auto_kick=3.0, dribble=True)
    policy = changed(policy, brain=replace(policy.brain, actions=(shoot,) * len(ACTIONS)))
    rig = Rig(referee, profile=plan.profiles[0], policy=policy)
    rig.emulator.status = rig.emulator.status._replace(ball_held=True)
    rig.image = photo(plan)
    return rig


def stops(ticks):
    return {tick.situation.stop for tick in ticks}


@pytest.mark.parametrize(
    ("name", "mishap"),
    [
        ("junior", {"lift": 0.4}),
        ("junior", {"lift": 0.1}),
        ("junior", {"lift": 0.3, "tip_deg": 20}),
        ("junior", {"lift": 0.3, "tip_deg": 20, "toward_deg": 90}),
        ("junior", "one goal hidden"),
        ("junior", "carried away"),
        ("midsize", {"lift": 0.6}),
    ],
    ids=str,
)
def test_a_robot_that_is_picked_up_stops_without_a_kick_and_plays_on_once_put_down(plan_of, name, mishap):
    plan = plan_of(name)
    with robot(plan) as rig:
        rig.run_until_moving()
        assert stops(rig.run(10)) == {None}
        on_the_floor, lifted_at = rig.image, rig.now
        if mishap == "carried away":
            rig.image = np.full_like(rig.image, 120)
        elif mishap == "one goal hidden":
            rig.image = photo(plan, CENTRE._replace(opponents=[(0.25, 0)]), lift=0.4)
        else:
            rig.image = photo(plan, **mishap)
        ticks = rig.run(2 * SECOND)
        assert rig.moved_at - lifted_at < 0.2
        assert stops(ticks[5:]) == {"off_field"}
        assert not any(tick.command.kick or tick.command.auto_kick for tick in ticks)
        rig.image = on_the_floor
        assert rig.run(SECOND // 2)[-1].command.kick


def test_a_robot_in_the_air_stays_still_when_a_hand_hides_the_goals(plan_of):
    plan = plan_of("junior")
    with robot(plan) as rig:
        rig.image = photo(plan, lift=0.4)
        rig.run(5)
        rig.image = photo(plan, CENTRE._replace(opponents=[(0.15, 0), (-0.15, 0)]), lift=0.4)
        rig.run(2 * SECOND)
        assert set(rig.emulator.commands) == {STOP}


@pytest.mark.parametrize(("mishap", "frames"), [({"lift": 0.4}, 1), ({"tip_deg": 5}, 20)], ids=["glitch", "push"])
def test_a_moment_of_wrong_pictures_does_not_stop_play(plan_of, mishap, frames):
    plan = plan_of("junior")
    with robot(plan) as rig:
        rig.run_until_moving()
        level, wrong, ticks = rig.image, photo(plan, **mishap), []
        for _ in range(5):
            for rig.image, count in ((wrong, frames), (level, SECOND)):
                ticks += rig.run(count)
        assert stops(ticks) == {None}


@pytest.mark.parametrize("name", ["junior", "midsize"])
@pytest.mark.parametrize("toward_deg", [0, 70, 160, 225])
def test_a_robot_with_a_knocked_mirror_does_not_start(plan_of, name, toward_deg):
    plan = plan_of(name)
    with robot(plan) as rig:
        level, place = rig.image, (0.25 * plan.scenario.field.length, 0.1)
        rig.image = photo(plan, CENTRE._replace(place=place), tip_deg=4, toward_deg=toward_deg)
        last = rig.run(SECOND)[-1]
        assert set(rig.emulator.commands) == {STOP}
        assert "mirror_moved" in describe(last) and "do the range step again" in describe(last)
        rig.image = level
        assert rig.run(4 * SECOND)[-1].situation.stop is None


def test_a_knock_is_named_before_the_kick_off_and_stops_a_robot_that_plays(plan_of):
    plan = plan_of("junior")
    with robot(plan, open_referee("button")) as rig:
        level, knocked = rig.image, photo(plan, tip_deg=4, toward_deg=70)
        rig.image = knocked
        assert rig.run(2 * SECOND)[-1].situation.stop == "mirror_moved"
        rig.image = level
        assert rig.press(Button.PLAY)[-1].situation.stop is None
        rig.image = knocked
        assert rig.run(6 * SECOND)[-1].situation.stop == "mirror_moved"


@pytest.mark.parametrize("name", ["junior", "midsize"])
def test_no_place_on_the_field_and_no_crowd_looks_like_a_fault(plan_of, name):
    plan, rng = plan_of(name), np.random.default_rng(7)
    camera, eye, view = camera_of(plan.scenario), Eye(plan.profiles[0]), FieldView(plan.profiles[0], FIELDS[name])
    hidden = 0
    for number in range(300):
        picture = camera.photograph(shot := anywhere(plan.scenario, rng, crowded=number % 3 > 0), rng)
        scene = eye.see(picture)
        hidden += not (scene.yellow or scene.blue)
        assert not view.judge(picture, scene).found, shot
    assert hidden, "the crowd never hid both goals"


def test_a_row_of_robots_does_not_make_the_field_look_small(plan_of):
    plan = plan_of("junior")
    eye, view = Eye(plan.profiles[0]), FieldView(plan.profiles[0], FIELDS["junior"])
    for shot in (
        Shot(
            (-0.402, -0.76),
            1.208,
            (-0.438, -0.646),
            [(-0.536, -0.589)],
            [(-0.229, -0.641), (-0.594, -0.759)],
            1.04,
            1.04,
            108,
        ),
        Shot(
            (0.017, -0.661),
            5.859,
            (0.137, -0.588),
            [(-0.184, -0.674)],
            [(0.152, -0.429), (0.184, -0.739)],
            0.946,
            1.11,
            146,
        ),
        Shot(
            (-0.989, 0.673),
            2.457,
            (-0.959, 0.8),
            [(-0.861, 0.524)],
            [(-1.093, 0.512), (-0.826, 0.805)],
            1.048,
            1.13,
            211,
        ),
    ):
        picture = photo(plan, shot._replace(band=False))
        assert not view.judge(picture, eye.see(picture)).found


@pytest.mark.parametrize(
    ("fault", "words"),
    [(None, "fits the field"), ("knock", "do the range step again"), ("blur", "blurred"), ("lift", "Put the robot on")],
)
def test_doctor_checks_the_picture_against_the_field(plan_of, fault, words, tmp_path):
    plan = plan_of("junior")
    picture = photo(plan, tip_deg=4 * (fault == "knock"), toward_deg=70, lift=0.4 * (fault == "lift"))
    (tmp_path / "photos").mkdir()
    write_image(tmp_path / "photos" / "now.png", defocused(picture, 15) if fault == "blur" else picture)
    save_profile(tmp_path / "robot.toml", plan.profiles[0])
    save_policy(tmp_path / "team.msgpack", plan.team.policy)
    options = {"profile": tmp_path / "robot.toml", "policy": tmp_path / "team.msgpack", "camera": tmp_path / "photos"}
    result = CliRunner().invoke(main, ["doctor", *flags(options)])
    assert (result.exit_code, words in result.output) == (int(bool(fault)), True), result.output
