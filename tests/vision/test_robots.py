import math

import cv2
import numpy as np
import pytest

from onboard.images import read_image
from onboard.vision.eye import Eye
from tests.needs import need_real_data, need_tool
from tests.vision.opponents import RIGS, calibrated_eye, judge, played
from tests.vision.real import frame_sets, lab_profile, roughly_ranged, taught_profile
from tests.vision.world import BLACK, JUNIOR, MIDSIZE, scatter

WHITE, RED = (235, 235, 235), (40, 30, 200)


def drum(x, y, colour=BLACK, radius=0.09):
    return x, y, radius, 0.005, 0.14, colour


def places(scene):
    return [(robot.range * math.cos(robot.bearing), robot.range * math.sin(robot.bearing)) for robot in scene.robots]


def assert_found(scene, truth, metres=0.07):
    assert len(scene.robots) == len(truth), places(scene)
    assert max(map(math.dist, places(scene), truth)) < metres


@pytest.mark.parametrize("colour", [BLACK, WHITE, RED], ids=["black", "white", "red"])
@pytest.mark.parametrize(
    "place",
    [(0.185, 0), (-0.5, 0), (0.32, 0.38), (0.1, -0.61), (0.9, 0.05)],
    ids=["touching us", "straight behind", "behind a strut", "against the wall", "before a goal"],
)
def test_a_robot_of_any_colour_is_placed(eye, place, colour):
    assert_found(eye.see(JUNIOR.photo(posts=[drum(*place, colour)], field=(0, 0.2))), [place])


def test_robots_come_nearest_first_with_the_teammate_among_them(eye):
    scene = eye.see(JUNIOR.photo(mate=(0, -0.45), posts=[drum(-0.6, 0.2), drum(0.3, 0)], ball=(0.19, 0)))
    assert_found(scene, [(0.3, 0), (0, -0.45), (-0.6, 0.2)])
    assert math.dist(scene.robots[1].pixel, JUNIOR.pixel(0, -0.36, 0)) < 5


def test_a_green_robot_shows_by_its_shade_and_wheels_but_a_shadow_does_not(eye):
    wheels = [(0.34, y, 0.02, 0, 0.05, BLACK) for y in (-0.06, 0.06)]
    assert_found(eye.see(JUNIOR.photo(posts=[drum(0.4, 0, (45, 80, 15)), *wheels])), [(0.4, 0)])
    shaded = JUNIOR.photo()
    shaded[90:160, 290:360] //= 2
    assert eye.see(shaded).robots == ()


def test_a_middle_size_robot_is_placed_and_its_ball_is_not_one():
    scene = Eye(MIDSIZE.profile()).see(MIDSIZE.photo(mate=(1.5, -1), ball=(-0.5, 0.3)))
    assert_found(scene, [(1.5, -1)], 0.2)


def test_walls_lines_goals_and_the_ball_are_not_robots(eye):
    rng = np.random.default_rng(0)
    for _ in range(25):
        assert eye.see(JUNIOR.photo(**scatter(JUNIOR, rng) | {"mate": None}, light=rng.uniform(0.7, 1.3))).robots == ()


def test_our_own_plug_a_cable_and_a_stain_are_not_robots(eye):
    photo = JUNIOR.photo()
    cv2.circle(photo, (326, 236 + 55), 18, BLACK, cv2.FILLED)
    cv2.line(photo, (290, 200), (200, 150), BLACK, 4)
    cv2.ellipse(photo, (326, 125), (28, 6), 0, 0, 360, BLACK, cv2.FILLED)
    assert eye.see(photo).robots == ()


def test_without_a_range_curve_no_robot_is_guessed():
    assert Eye(JUNIOR.profile(ranged=False)).see(JUNIOR.photo(mate=(0.4, 0))).robots == ()


def test_robots_of_plates_and_wheels_in_a_tilted_mirror(tmp_path):
    need_tool("povray")
    eye = calibrated_eye(tmp_path, RIGS[0])
    judged = [judge(robots, eye.see(photo).robots) for photo, _, robots in played(tmp_path, RIGS[0], 0, 8)]
    gaps = [gap for rows, _ in judged for robot, _, gap in rows if robot.distance <= 0.7 and robot.colour != "green"]
    assert len(gaps) >= 6
    assert max(gaps) < 0.1
    assert not any(false for _, false in judged)


def test_real_robots_are_found_and_real_empty_carpet_has_none():
    seen = {}
    for teach, frames in frame_sets(need_real_data()):
        if teach["file"].parent.name in ("omicron", "omicron-openmv", "tku"):
            eye = Eye(roughly_ranged(taught_profile(read_image(teach["file"]), teach["clicks"]), teach))
            seen |= {label["file"].stem: eye.see(read_image(label["file"])).robots for label in [teach, *frames]}
    assert seen["1"] == seen["openmv_frame"] == ()  # The second has glare on its tube.
    own_tail = 412, 501
    assert all(math.dist(robot.pixel, own_tail) > 40 for robot in seen["frame10"])
    for name, middle in {"frame10": (545, 370), "frame11_edgecase": (630, 465), "frame5": (665, 460)}.items():
        assert min(math.dist(robot.pixel, middle) for robot in seen[name]) < 60


def test_on_the_real_lab_field_only_the_person_is_reported():
    profile, views = lab_profile(need_real_data())
    empty, *visited = (Eye(profile).see(view.image).robots for view in views)
    assert empty == ()
    assert any(visited)
    for robots, shoes in zip(visited, [(425, 272), (415, 245)], strict=True):
        assert all(math.dist(robot.pixel, shoes) < 35 for robot in robots)
