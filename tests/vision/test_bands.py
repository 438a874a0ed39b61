import math

import cv2
import numpy as np
import pytest

from tests.vision.world import BLACK, BLUE, JUNIOR, PINK, YELLOW

FAR_WIDTH = 2 * math.atan(0.3 / 1.215)


def near(radians, degrees=1.2):
    return pytest.approx(radians, abs=math.radians(degrees))


@pytest.mark.parametrize("heading_deg", [0, -50, -90, 135], ids=["ahead", "behind a strut", "on the seam", "behind"])
def test_an_empty_goal_is_open_from_post_to_post(eye, heading_deg):
    photo = JUNIOR.photo(heading=math.radians(heading_deg))
    goal = eye.see(photo).yellow
    assert [goal.bearing, goal.open_bearing] == near([math.radians(-heading_deg)] * 2)
    assert [goal.width, goal.open_width] == near([FAR_WIDTH] * 2, 1.5)
    assert goal.range == pytest.approx(1.215, rel=0.05)


def test_a_close_goal_seen_aslant(eye):
    goal = eye.see(JUNIOR.photo(field=(-1.0, 0.2))).yellow
    left, right = math.atan2(0.5, 0.215), math.atan2(-0.1, 0.215)
    assert (goal.bearing, goal.width) == (near((left + right) / 2), near(left - right, 2))
    assert goal.range == pytest.approx(0.215 / math.cos((left + right) / 2), rel=0.05)


@pytest.mark.parametrize("side", [1, -1])
def test_a_keeper_splits_the_goal(eye, side):
    photo = JUNIOR.photo(field=(-0.5, 0), posts=[(0.5, -0.04 * side, 0.09, 0, 0.18, BLACK)])
    goal = eye.see(photo).yellow
    post, keeper = math.atan(0.3 / 0.715), math.asin(0.09 / math.hypot(0.5, 0.04)) - math.atan(0.04 / 0.5)
    assert (goal.bearing, goal.width) == (near(0), near(2 * post))
    assert (goal.open_bearing, goal.open_width) == (near(side * (post + keeper) / 2), near(post - keeper))
    assert goal.range == pytest.approx(0.715, rel=0.08)
    assert np.allclose(photo[round(goal.pixel[1]), round(goal.pixel[0])], YELLOW, atol=25)


def test_a_goal_that_shows_over_a_low_keeper_is_neither_open_nor_farther_there(eye):
    goal = eye.see(JUNIOR.photo(field=(-0.5, 0), posts=[(0.5, -0.04, 0.09, 0, 0.095, BLACK)])).yellow
    post, keeper = math.atan(0.3 / 0.715), math.asin(0.09 / math.hypot(0.5, 0.04)) - math.atan(0.04 / 0.5)
    assert (goal.open_bearing, goal.open_width) == (near((post + keeper) / 2, 2), near(post - keeper, 4))
    assert goal.range == pytest.approx(0.715, rel=0.08)


def test_the_ball_neither_closes_nor_moves_a_goal(eye):
    goal = eye.see(JUNIOR.photo(field=(-0.9, 0), ball=(0.285, 0))).yellow
    assert goal.open_width == goal.width == near(2 * math.atan(0.3 / 0.315), 2)
    assert goal.range == pytest.approx(0.315, rel=0.04)


def test_a_large_shirt_above_the_wall_is_not_the_goal(eye):
    shirt = (0.2, 1.6, 0.5, 0, 2, BLUE)
    assert abs(eye.see(JUNIOR.photo(posts=[shirt])).blue.bearing) == near(math.pi)
    assert eye.see(JUNIOR.photo(posts=[shirt, (-0.25, 0, 0.09, 0, 0.18, BLACK)])).blue is None


@pytest.mark.parametrize(
    "thing",
    [(0, 0.17, 0.012, 0, 0.05), (-0.1, -0.25, 0.02, 0, 0.3), (0.1, 0.4, 0.03, 0.02, 0.06)],
    ids=["lamp", "arm", "cuff"],
)
def test_a_narrow_thing_beside_the_robot_is_not_a_goal(eye, thing):
    keeper = (0.25, 0, 0.09, 0, 0.18, BLACK)
    assert eye.see(JUNIOR.photo(posts=[(*thing, YELLOW), keeper])).yellow is None
    assert eye.see(JUNIOR.photo(posts=[(*thing, YELLOW)], field=(0.9, 0))).yellow.bearing == near(0)


def test_a_narrow_part_of_a_near_goal_is_still_the_goal(eye):
    goal = eye.see(JUNIOR.photo(field=(-0.7, 0), posts=[(0.19, -0.02, 0.09, 0, 0.18, BLACK)])).yellow
    assert goal.width < math.radians(10)
    assert goal.bearing == near(math.atan(0.3 / 0.515) - goal.width / 2)


def test_the_robots_own_plug_and_marker_are_not_seen(eye):
    photo = JUNIOR.photo(posts=[(0.25, 0, 0.09, 0, 0.18, BLACK)])
    cv2.circle(photo, (326, 236), 58, PINK, cv2.FILLED)
    cv2.circle(photo, (326, 236 + 56), 8, YELLOW, cv2.FILLED)
    scene = eye.see(photo)
    assert (scene.yellow, scene.marker) == (None, None)


def test_the_balls_yellow_fringe_is_not_a_goal(eye):
    photo = JUNIOR.photo(ball=(0, -0.15), posts=[(0.25, 0, 0.09, 0, 0.18, BLACK)], light=1.3)
    scene = eye.see(cv2.GaussianBlur(photo, (0, 0), 2))
    assert scene.ball
    assert scene.yellow is None


@pytest.mark.parametrize("mate", [(0.19, 0.0), (0.3, -0.5), (2.0, 0.6)])
def test_the_teammates_range_runs_to_its_centre(eye, mate):
    marker = eye.see(JUNIOR.photo(mate=mate, field=(1.0, 0))).marker
    assert marker.bearing == near(math.atan2(mate[1], mate[0]))
    assert marker.range == pytest.approx(math.hypot(*mate), rel=0.07)
