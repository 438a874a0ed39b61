import math

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from calibration.colours import learn_colours
from onboard.support.errors import InputError
from onboard.vision.eye import CLASSES, Eye
from onboard.vision.finders.blob import keep_one_thing
from onboard.vision.settings import Colours, Mirror
from onboard.vision.sightings import Scene
from tests.vision.world import BLACK, JUNIOR, MIDSIZE, ORANGE


def assert_at(seen, place, degrees=1.0, share=0.06):
    assert math.degrees(seen.bearing) == pytest.approx(math.degrees(math.atan2(place[1], place[0])), abs=degrees)
    assert seen.range == pytest.approx(math.hypot(*place), rel=share)


@pytest.mark.parametrize("light", [0.7, 1.3])
@pytest.mark.parametrize(
    "ball",
    [(0.111, 0), (-0.3, 0.4), (0.2, -0.888), (1.19, 0.1), (-1.19, 0.05), (0.3214, 0.383)],
    ids=["touching", "open", "against the wall", "in the yellow goal", "in the blue goal", "behind a strut"],
)
def test_the_ball_is_placed_in_changed_light(eye, ball, light):
    assert_at(eye.see(JUNIOR.photo(ball=ball, light=light)).ball, ball)


@pytest.mark.parametrize("light", [0.7, 1.0, 1.3])
def test_a_yellow_goal_that_was_not_taught_neither_hides_the_ball_nor_passes_for_it(profile, light, monkeypatch):
    # A gold that has nearly the hue of this ball's fringe on this carpet.
    for name, colour in {"ORANGE": (0, 80, 205), "GREEN": (49, 130, 25), "YELLOW": (19, 175, 201)}.items():
        monkeypatch.setattr(f"tests.vision.world.{name}", colour)
    photo, clicks = JUNIOR.teaching_scene()
    eye = Eye(profile.with_here(colours=learn_colours(photo, JUNIOR.mirror, {"ball": clicks["ball"]})))
    assert eye.see(JUNIOR.photo(field=(-0.6, 0), light=light)).ball is None
    assert_at(eye.see(JUNIOR.photo(ball=(0.59, 0.1), field=(-0.6, 0), light=light)).ball, (0.59, 0.1))


def test_a_middle_size_ball_is_placed_from_end_to_end():
    eye = Eye(MIDSIZE.profile())
    for ball in ((0.33, 0), (3, -1), (7.5, 1.5)):
        assert_at(eye.see(MIDSIZE.photo(ball=ball, field=(3.7, 0))).ball, ball)


@pytest.mark.parametrize("ranged", [True, False])
def test_a_ball_four_pixels_wide_is_found_wherever_it_falls_on_the_lattice(ranged):
    eye, rng = Eye(JUNIOR.profile(ranged)), np.random.default_rng(0)
    assert math.dist(JUNIOR.pixel(1.75, 0.021, 0.021), JUNIOR.pixel(1.75, -0.021, 0.021)) < 4.01
    for heading in rng.uniform(-0.7, 0.7, 12).tolist():
        seen = eye.see(JUNIOR.photo(ball=(1.75, 0), field=(0.9, 0), heading=heading, light=rng.uniform(0.7, 1.3))).ball
        assert seen.bearing == pytest.approx(-heading, abs=0.01)


def cable(photo):
    cv2.ellipse(photo, (326, 140), (50, 30), 0, 0, 250, ORANGE, 3)


def led_on_the_robot(photo):
    cv2.circle(photo, (346, 256), 9, ORANGE, cv2.FILLED)


def crumb_beside_the_robot(photo):
    cv2.circle(photo, (326, 170), 1, ORANGE, cv2.FILLED)


def ball_above_the_wall(photo):
    cv2.circle(photo, (326, 28), 3, ORANGE, cv2.FILLED)


def box(photo):
    cv2.rectangle(photo, (290, 90), (360, 140), ORANGE, cv2.FILLED)


def speckle(photo):
    photo[np.random.default_rng(0).random(photo.shape[:2]) < 0.03] = ORANGE


@pytest.mark.parametrize("decoy", [cable, led_on_the_robot, crumb_beside_the_robot, ball_above_the_wall, box, speckle])
def test_other_orange_things_are_not_the_ball_and_do_not_hide_it(eye, decoy):
    empty, with_ball = JUNIOR.photo(), JUNIOR.photo(ball=(-0.3, -0.3))
    decoy(empty)
    decoy(with_ball)
    assert eye.see(empty).ball is None
    assert_at(eye.see(with_ball).ball, (-0.3, -0.3))


def test_two_specks_beside_a_strut_are_not_joined_into_a_ball():
    mask = np.zeros((11, 9), np.uint8)
    mask[(3, 6, 7), (5, 4, 3)] = 1
    assert keep_one_thing(mask, may_be_cut=True)
    assert mask.sum() == 2


def test_the_nearer_of_two_balls_is_in_play(eye):
    photo, far = JUNIOR.photo(ball=(-0.3, -0.3)), JUNIOR.photo(ball=(0.9, 0))
    photo[:200] = far[:200]
    assert_at(eye.see(photo).ball, (-0.3, -0.3))


@pytest.mark.parametrize("side", [1, -1])
def test_a_ball_that_peeps_round_a_robot_beats_a_spare_one(eye, side):
    robot = (-0.3, -0.33, 0.09, 0, 0.18, BLACK)
    bearing = math.atan2(robot[1], robot[0]) + side * math.radians(12.5)
    ball = (0.55 * math.cos(bearing), 0.55 * math.sin(bearing))
    photo = JUNIOR.photo(ball=ball, posts=[robot])
    photo[:200] = JUNIOR.photo(ball=(0.7, 0.88))[:200]
    assert math.dist(eye.see(photo).ball.pixel, JUNIOR.pixel(*ball, 0.021)) < 4


def test_a_padded_read_only_frame_gives_the_same_scene(eye):
    photo = JUNIOR.teaching_scene()[0]
    padded = np.zeros((480, 704, 4), np.uint8)
    padded[:, :640, :3] = photo
    padded.flags.writeable = False
    first = eye.see(photo)
    eye.see(JUNIOR.photo(ball=(0.5, 0)))
    assert None not in first
    assert eye.see(padded[:, :640, :3]) == first == eye.see(np.asfortranarray(photo))


def test_frames_of_another_kind_are_refused(eye):
    with pytest.raises(InputError, match=r"320×240.*640×480"):
        eye.see(np.zeros((240, 320, 3), np.uint8))
    for wrong in (np.zeros((480, 640), np.uint8), np.zeros((480, 640, 3), np.float32)):
        with pytest.raises(InputError, match="8-bit BGR"):
            eye.see(wrong)


def test_a_frame_of_one_colour_shows_nothing(eye):
    for colour in ((0, 0, 0), (255, 255, 255), ORANGE, (30, 205, 225), (190, 50, 220)):
        assert eye.see(np.full((480, 640, 3), colour, np.uint8)) == Scene()


def test_any_ring_and_any_blotches_give_a_finite_scene(profile):
    rng = np.random.default_rng(0)
    palette = np.uint8([ORANGE, (55, 135, 45), (30, 205, 225), (200, 95, 25), (190, 50, 220)])
    seen = 0
    for trial in range(40):
        inner = float(rng.choice([0, 30, 200, 900]))
        mirror = Mirror(tuple(rng.uniform(0, (639, 479)).tolist()), inner, inner + float(rng.choice([8, 150, 5000])))
        edited = replace(profile, mirror=mirror)
        eye = Eye(edited if trial % 4 else edited.with_here(colours=Colours(ball=("#f56e14",), blue=("#195fc8",))))
        for side in (2, 9, 40, 160):
            blotches = palette[rng.choice(5, (480 // side, 640 // side), p=(0.05, 0.8, 0.05, 0.05, 0.05))]
            scene = eye.see(cv2.resize(blotches, (640, 480), interpolation=cv2.INTER_NEAREST))
            for sighting in filter(None, [*scene.targets().values(), *scene.robots]):
                seen += 1
                assert math.isfinite(sum(sighting.pixel) + sighting.bearing)
                assert 0 <= sighting.open_width <= math.pi
    assert seen > 40


def test_the_mask_names_each_thing(eye):
    photo, clicks = JUNIOR.teaching_scene()
    mask = eye.classify(photo)
    places = clicks | {"masked": JUNIOR.centre, "floor": JUNIOR.pixel(0.5, 0, 0), "nothing": (326, 20)}
    assert {name: CLASSES[mask[round(y), round(x)]] for name, (x, y) in places.items()} == {n: n for n in places}
