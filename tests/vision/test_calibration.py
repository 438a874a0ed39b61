import contextlib
import math
from collections import Counter

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from calibration.colours import add_colour, learn_colours, remove_colour
from calibration.mirror import find_mirror
from onboard.images import read_image
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.eye import CLASSES, Eye
from onboard.vision.mixups import mixup
from onboard.vision.settings import Mirror
from tests.needs import need_real_data
from tests.vision.real import cluttered_marks, frame_sets, marks, taught_eye
from tests.vision.world import JUNIOR, MIDSIZE, ORANGE


@pytest.mark.parametrize("rig", [JUNIOR, MIDSIZE], ids=["junior", "midsize"])
def test_ring_and_struts_are_found_away_from_the_centre_spot(rig):
    mirror = find_mirror(rig.photo(field=np.multiply(rig.half_field, 0.5).tolist(), mate=(0, -4 * rig.robot_radius)))
    assert math.dist(mirror.centre, rig.centre) < 1
    assert mirror.inner_radius == pytest.approx(rig.mirror.inner_radius, abs=2)
    assert mirror.outer_radius == pytest.approx(230, abs=2)
    assert [direction for direction, _ in mirror.struts] == pytest.approx([80, 200, 320], abs=1)


def test_the_carpets_edge_is_not_taken_for_a_rim_that_has_left_the_frame():
    mirror = find_mirror(JUNIOR.photo(light=0.6)[90:390, 190:500])
    assert math.dist(mirror.centre, (326 - 190, 236 - 90)) < 2
    assert mirror.outer_radius > 200


def test_a_faint_rim_is_found_beyond_the_clear_edge_of_the_field():
    photo = JUNIOR.photo()
    rows, columns = np.mgrid[:480, :640]
    photo[np.hypot(columns - 326, rows - 236) > 226] = 157
    assert find_mirror(photo).outer_radius == pytest.approx(226, abs=6)


def test_a_photo_with_no_mirror_is_refused():
    noise = np.random.default_rng(0).integers(0, 255, (480, 640, 3), np.uint8)
    for photo in (noise, noise * 0, noise[:20, :20]):
        with pytest.raises(InputError, match="mirror"):
            find_mirror(photo)


def test_a_click_on_the_edge_or_a_highlight_teaches_the_same_ball(profile):
    photo, clicks = JUNIOR.teaching_scene()
    x, y = map(round, clicks["ball"])
    cv2.circle(photo, (x, y), 1, (255, 255, 255), cv2.FILLED)
    cv2.line(photo, (x - 6, y), (x - 40, y + 30), ORANGE, 2)
    for click in ((x, y), (x + 6, y)):
        size = learn_colours(photo, JUNIOR.mirror, {"ball": click}).ball_size
        assert size.width_px == pytest.approx(profile.here.colours.ball_size.width_px, abs=2)


@pytest.mark.parametrize(
    ("clicks", "cause"),
    [
        ({"ball": (700, 10)}, "outside the 640×480 photo"),
        ({"ball": JUNIOR.centre}, "outside the mirror's ring"),
        ({"ball": JUNIOR.pixel(0.5, 0, 0)}, "on the floor"),
        ({"yellow": JUNIOR.pixel(1.2, 0, 0.05), "blue": JUNIOR.pixel(1.2, 0.1, 0.05)}, "cannot be told apart"),
    ],
)
def test_a_stray_click_is_refused(clicks, cause):
    with pytest.raises(InputError, match=cause):
        learn_colours(JUNIOR.photo(), JUNIOR.mirror, clicks)


@pytest.mark.parametrize(
    ("clicked", "cause"),
    [
        ({"yellow": "blue", "blue": "yellow"}, "goals are swapped"),
        ({"yellow": "blue"}, "yellow goal was taught on something blue"),
        ({"blue": "yellow"}, "blue goal was taught on something yellow"),
        ({"yellow": "ball"}, "yellow goal was taught on something orange"),
        ({"blue": "marker"}, "blue goal was taught on something pink"),
        ({"ball": "yellow"}, "such as a goal"),
        ({"ball": "marker", "marker": "ball"}, "click for the ball"),
    ],
)
def test_a_click_on_the_wrong_thing_is_refused(clicked, cause):
    photo, clicks = JUNIOR.teaching_scene()
    with pytest.raises(InputError, match=cause):
        learn_colours(photo, JUNIOR.mirror, {name: clicks[thing] for name, thing in clicked.items()})


def test_the_other_goal_cannot_be_added_to_a_goal(profile):
    photo, clicks = JUNIOR.teaching_scene()
    with pytest.raises(InputError, match="taught on something blue"):
        add_colour(replace(profile.here.colours, blue=()), photo, JUNIOR.mirror, "yellow", clicks["blue"])


def test_stored_swapped_goals_are_noticed_and_can_be_taught_again_one_at_a_time(profile):
    (photo, clicks), right = JUNIOR.teaching_scene(), profile.here.colours
    colours = replace(right, yellow=right.blue, blue=right.yellow)
    assert mixup(replace(right, ball=right.marker, marker=right.ball)) == "The ball and the marker are swapped"
    assert mixup(colours) == "The yellow and blue goals are swapped"
    for name in ("yellow", "blue"):
        colours = learn_colours(photo, JUNIOR.mirror, {name: clicks[name]}, colours)
    assert (mixup(colours), colours.yellow, colours.blue) == (None, right.yellow, right.blue)


def test_a_click_that_just_misses_the_ball_never_teaches_its_green_fringe(profile):
    photo, clicks = JUNIOR.teaching_scene()
    for miss in range(7, 13):
        click = np.add(clicks["ball"], (miss, 1))
        with contextlib.suppress(InputError):
            shades = add_colour(profile.here.colours, photo, JUNIOR.mirror, "ball", click).ball
            assert all(shade[1:3] > shade[3:5] for shade in shades), shades


def test_a_shade_is_added_and_removed_by_clicks_on_another_frame(profile):
    photo, click = JUNIOR.photo(), JUNIOR.pixel(0.3, 0, 0.021)
    cv2.circle(photo, tuple(map(round, click)), 8, (50, 20, 200), cv2.FILLED)
    taught = profile.here.colours
    added = add_colour(taught, photo, JUNIOR.mirror, "ball", click)
    removed = remove_colour(added, photo, JUNIOR.mirror, click)
    eyes = [Eye(profile.with_here(colours=colours)) for colours in (taught, added, removed)]
    assert [eye.see(photo).ball is not None for eye in eyes] == [False, True, False]
    original, clicks = JUNIOR.teaching_scene()
    assert eyes[2].see(original).ball
    with pytest.raises(InputError, match="main shade of ball"):
        remove_colour(taught, original, JUNIOR.mirror, clicks["ball"])


def test_removed_shades_and_added_floor_outlast_teaching_again(profile):
    (photo, clicks), other = JUNIOR.teaching_scene(), JUNIOR.photo()
    cv2.circle(other, (326, 130), 9, (60, 125, 235), cv2.FILLED)
    cv2.circle(other, (326, 340), 9, (150, 150, 90), cv2.FILLED)
    assert Eye(profile).see(other).ball
    colours = remove_colour(profile.here.colours, other, JUNIOR.mirror, (326, 130))
    colours = add_colour(colours, other, JUNIOR.mirror, "floor", (326, 340))
    eye = Eye(profile.with_here(colours=learn_colours(photo, JUNIOR.mirror, clicks, colours)))
    assert [CLASSES[index] for index in eye.classify(other)[(130, 340), 326]] == ["nothing", "floor"]
    assert eye.see(photo).ball


def test_a_real_orange_object_leaves_the_mask_and_the_ball_stays():
    teach, frames = next(frame_sets(need_real_data()))
    photo = read_image(teach["file"])
    mirror = find_mirror(photo)
    colours = remove_colour(learn_colours(photo, mirror, teach["clicks"]), photo, mirror, (626, 567))
    eye = Eye(Profile(mirror=mirror).for_picture(photo.shape[1::-1], "photo").with_here(colours=colours))
    assert np.mean(eye.classify(photo)[560:575, 619:634] == CLASSES.index("ball")) < 0.05
    for label in [teach, *frames]:
        if label["ball"]:
            assert math.dist(eye.see(read_image(label["file"])).ball.pixel, label["ball"]["pixel"]) < 8


def test_real_balls_beside_an_obstacle_beat_a_spare_one():
    sets = [(teach, frames) for teach, frames in frame_sets(need_real_data()) if "minho" in str(teach["file"])]
    right = [mark for teach, frames in sets for mark in cluttered_marks(teach, frames, tries=3)]
    assert len(right) > 30
    assert np.mean(right) >= 0.95


def test_a_real_half_hidden_ball_that_the_robot_would_not_follow_is_refused():
    photo = read_image(need_real_data() / "cases/half-hidden-ball.png")
    clicks = {"ball": (331, 254), "yellow": (355, 326)}
    with pytest.raises(InputError, match="would follow the thing at 352,178"):
        taught_eye(photo, clicks, Mirror((339, 193), 1, 145))


def test_an_orange_part_of_the_robot_inside_too_wide_a_ring_is_blanked_out():
    photo, clicks = JUNIOR.teaching_scene()
    cv2.circle(photo, (326, 236 + 45), 8, ORANGE, cv2.FILLED)
    eye = taught_eye(photo, clicks, replace(JUNIOR.mirror, inner_radius=1))
    assert math.dist(eye.see(photo).ball.pixel, clicks["ball"]) < 2


def overexposed(ball):
    """A photo whose ball gets up to 2.2 times the light that its red channel can count."""
    photo = JUNIOR.photo(ball=ball)
    y = JUNIOR.pixel(*ball, 0.021)[1]
    on_ball = photo[..., 2] > 1.6 * photo[..., 1] + 30
    rows = np.nonzero(on_ball)[0]
    photo[on_ball] = np.clip(np.outer(1.5 + 0.7 * (y - rows) / np.ptp(rows) * 2, ORANGE), 0, 255)
    return photo


@pytest.mark.parametrize("down", [-5, 0, 6], ids=["on the glare", "in the middle", "on the dark side"])
def test_one_click_learns_all_of_a_ball_whose_red_clips(profile, down):
    taught_at, played_at = (0.27, -0.18), (-0.2, 0.3)
    click = np.add(JUNIOR.pixel(*taught_at, 0.021), (0, down))
    colours = learn_colours(overexposed(taught_at), JUNIOR.mirror, {"ball": click})
    assert colours.ball_size.length_px == pytest.approx(profile.here.colours.ball_size.length_px, abs=2)
    for photo in (overexposed(played_at), JUNIOR.photo(ball=played_at)):
        seen = Eye(profile.with_here(colours=colours)).see(photo).ball
        assert math.dist(seen.pixel, JUNIOR.pixel(*played_at, 0.021)) < 1.5


def test_wood_in_the_teaching_photo_stays_background_when_another_colour_is_taught(profile):
    wood = (70, 170, 215)
    photo, clicks = JUNIOR.teaching_scene()
    board = (0.1, -0.5, 0.15, 0, 0.12, wood)
    colours = learn_colours(JUNIOR.photo(posts=[board]), JUNIOR.mirror, {"yellow": clicks["yellow"]})
    assert colours.background
    colours = learn_colours(photo, JUNIOR.mirror, {"ball": clicks["ball"]}, colours)
    goal = Eye(profile.with_here(colours=colours)).see(JUNIOR.photo(posts=[board], heading=0.5)).yellow
    assert goal.bearing == pytest.approx(-0.5, abs=0.02)


def test_an_led_at_the_edge_of_the_robot_becomes_a_blind_spot(profile):
    photo, clicks = JUNIOR.teaching_scene()
    empty = JUNIOR.photo()
    for picture in (photo, empty):
        cv2.circle(picture, (326, 236 + 60), 7, ORANGE, cv2.FILLED)
    assert Eye(profile).see(empty).ball
    assert Eye(profile.with_here(colours=learn_colours(photo, JUNIOR.mirror, clicks))).see(empty).ball is None


@pytest.mark.parametrize("light", [1.0, 0.7, 1.3])
def test_other_teams_frames(light):
    sets = frame_sets(need_real_data())
    count = Counter(mark for teach, frames in sets for mark in marks(teach, frames, gain=(light,) * 3))
    assert count["centre", True] >= 6
    assert count["ball", True] >= (28 if light == 1 else 25)
    assert count["goal", True] >= 10
