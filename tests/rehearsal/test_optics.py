"""The rendered pictures, read by the real eye through a profile from the real calibration."""

import math

import numpy as np
import pytest

from onboard.vision.eye import Eye
from trainer.rehearsal.builds import builds_of
from trainer.rehearsal.optics import MOUNTS, NOISE_LEVELS, MirrorCamera, Shot

BOTH = pytest.mark.parametrize("name", ["junior", "midsize"])


def looker(plan, number=0):
    camera, eye, chance = (
        MirrorCamera(plan.scenario, MOUNTS[number]),
        Eye(plan.profiles[number]),
        np.random.default_rng(1),
    )
    return lambda *where, **more: eye.see(camera.photograph(Shot(*where, **more), chance))


@BOTH
def test_calibration_finds_each_mount(plan_of, name):
    for profile, mount in zip(plan_of(name).profiles, MOUNTS, strict=True):
        assert profile.missing_steps() == []
        assert math.dist(profile.mirror.centre, mount.centre) < 1
        assert profile.forward.angle_deg == pytest.approx(mount.ahead_deg, abs=0.5)
        assert not profile.forward.flipped
        assert len(profile.mirror.struts) == 3


@BOTH
@pytest.mark.parametrize("number", [0, 1])
def test_things_are_seen_where_they_stand(plan_of, name, number):
    plan = plan_of(name)
    field, unit = plan.scenario.field, plan.scenario.field.width / 4
    scene = looker(plan, number)((0, 0), 0.3, (unit, unit), [(0, -1.5 * unit)])
    back = field.length / 2 + field.goal_depth
    truth = (math.pi / 4, math.sqrt(2) * unit), (0, back), (math.pi, back), (-math.pi / 2, 1.5 * unit)
    for seen, (angle, distance) in zip(scene.targets().values(), truth, strict=True):
        assert math.remainder(seen.bearing + 0.3 - angle, math.tau) == pytest.approx(0, abs=0.015)
        assert seen.range == pytest.approx(distance, rel=0.07)
    assert scene.yellow.width == pytest.approx(2 * math.atan(field.goal_width / field.length), abs=0.03)


def test_a_range_bias_reaches_the_loop_through_the_pixels(plan_of):
    look = looker(plan_of("junior"))
    for scale in (0.94, 1.06):
        assert look((0, 0), 0, (0.4, 0), range_scale=scale).ball.range == pytest.approx(0.4 * scale, rel=0.02)


def test_robots_hide_ball_teammate_and_goal(plan_of):
    look = looker(plan_of("junior"))
    assert look((0, 0), 0, (0, 0.7), [(0, 0.4)]).ball is None
    assert look((0, 0), 0, (0, 0.25), [(0, 0.4)]).ball
    assert look((0, 0), 0, (0.3, 0), [(0, 0.7)], [(0, 0.3)]).marker is None
    goal = look((0, 0), 0, (0, 0.3), opponents=[(0.85, 0.1)]).yellow
    right_post, keepers_edge = -math.atan2(0.3, 1.095), math.atan2(0.1, 0.85) - math.asin(0.09 / math.hypot(0.85, 0.1))
    assert goal.open_bearing == pytest.approx((right_post + keepers_edge) / 2, abs=0.015)
    assert goal.open_width == pytest.approx(keepers_edge - right_post, abs=0.03)


def test_robots_of_every_build_are_found_with_or_without_a_band(plan_of):
    look, truth = looker(plan_of("junior")), [(0, -0.35), (0.45, 0.2), (-0.55, 0.3)]
    gaps = []
    for looks in range(20):
        scene = look((0, 0), 0, (0.2, -0.2), truth[:1], truth[1:], looks=looks, band=looks % 2 == 0)
        assert (scene.marker is not None) == (looks % 2 == 0)
        assert scene.ball.bearing == pytest.approx(-math.pi / 4, abs=0.02)
        places = [(seen.range * math.cos(seen.bearing), seen.range * math.sin(seen.bearing)) for seen in scene.robots]
        assert all(min(math.dist(place, real) for real in truth) < 0.15 for place in places)
        gaps += [min((math.dist(place, real) for place in places), default=1) for real in truth]
    assert np.mean(np.less(gaps, 0.1)) >= 0.9


def test_robots_differ_and_the_floor_shows_through_some(plan_of):
    camera, chance = MirrorCamera(plan_of("junior").scenario, MOUNTS[0]), np.random.default_rng(0)
    (x, near), far = map(round, camera.pixel(0, 0.22, 0)), round(camera.pixel(0, 0.22, 0.1)[1])
    shots = [Shot((0, 0), 0, (-0.5, 0), opponents=[(0.3, 0)], looks=looks) for looks in range(12)]
    faces = np.array([camera.photograph(shot, chance)[far:near, x - 22 : x + 22] for shot in shots], float)
    carpet = (faces[..., 1] > 1.5 * faces[..., 2]).mean(axis=(1, 2))
    assert np.ptp(faces.mean(axis=(1, 2, 3))) > 80
    assert carpet.min() < 0.05 and np.sort(carpet)[-4] > 0.12


def test_pictures_have_noise_and_blur(plan_of):
    camera, chance = MirrorCamera(plan_of("junior").scenario, MOUNTS[0]), np.random.default_rng(0)
    photos = np.array([camera.photograph(Shot((0, 0), 0, (0.2, 0)), chance) for _ in range(20)], float)
    assert (photos[0] - photos[1]).std() == pytest.approx(math.sqrt(2) * NOISE_LEVELS, rel=0.1)
    x, y = map(round, camera.pixel(0, 0.2, 0.021))
    red = photos.mean(axis=0)[y, x : x + 20, 2]
    assert np.count_nonzero((red > red[-1] + 15) & (red < red[0] - 30)) >= 2


@pytest.mark.parametrize("paint", [0x9C1428, 0xC81E1E, 0xDC46B4], ids=["dark red", "red", "pink"])
def test_the_blurred_edge_of_a_red_keeper_is_no_ball_and_hides_none(plan_of, paint, monkeypatch):
    def painted(*arguments):
        builds = builds_of(*arguments).copy()
        builds["paint"] = paint
        return builds

    monkeypatch.setattr("trainer.rehearsal.optics.builds_of", painted)
    look, rng, false, found = looker(plan_of("junior")), np.random.default_rng(0), 0, 0
    for looks in range(100):
        place, keeper, ball = (rng.uniform(-0.6, 0.5), rng.uniform(-0.5, 0.5)), (0.92, 0.1), (0.81, 0.08)
        false += bool(look(place, looks, (50, 50), [], [keeper], looks=looks).ball)
        seen = look(place, looks, ball, [], [keeper], looks=looks).ball
        bearing = math.atan2(ball[1] - place[1], ball[0] - place[0]) - looks
        found += bool(seen) and abs(math.remainder(seen.bearing - bearing, math.tau)) < 0.025
    assert false <= 3
    assert found >= 98
