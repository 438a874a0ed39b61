"""The measure of blur, on ray-traced and real mirror photos behind a lens that is out of focus."""

import cv2
import numpy as np
import pytest

from calibration.mirror import find_mirror
from onboard.cameras.blur import measure_blur
from onboard.images import read_image
from onboard.vision.settings import Mirror
from tests.calibration.renders import Rig, Shot, render
from tests.needs import need_real_data, need_tool
from tests.vision.real import frame_sets


def defocused(image, width_px, light=1.0, noise=2.5):
    """A lens spreads each point's light over a disc."""
    reach = int(width_px / 2 + 1)
    disc = np.clip(width_px / 2 + 0.5 - np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1]), 0, 1)
    spread = np.maximum(cv2.filter2D(image.astype(np.float32) ** 2.2, -1, disc / disc.sum()), 0) ** (1 / 2.2)
    return np.clip(light * spread + np.random.default_rng(0).normal(0, noise, image.shape), 0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    need_tool("povray")
    return read_image(render(tmp_path_factory.mktemp("blur"), Rig("hyperbola"), Shot((0.3, -0.15, 20))))


@pytest.mark.parametrize(("light", "noise"), [(1, 2.5), (0.5, 6)])
def test_the_measure_falls_all_the_way_to_the_best_focus(photo, light, noise):
    blurs = [measure_blur(defocused(photo, width, light, noise)) for width in (1, 4, 8, 15, 30)]
    assert blurs[0] < blurs[1] < blurs[2] < min(blurs[3:])
    assert [blurs[0].blurred, blurs[-2].blurred] == [False, True]


def test_a_larger_picture_gets_the_same_verdict(photo):
    for picture in photo, defocused(photo, 15):
        larger = cv2.resize(picture, None, fx=2.5, fy=2.5, interpolation=cv2.INTER_CUBIC)
        assert measure_blur(larger).blurred == measure_blur(picture).blurred


def test_a_sharp_ceiling_round_a_blurred_mirror_does_not_hide_the_blur(photo):
    mirror, picture = find_mirror(photo), defocused(photo, 15)
    rows, columns = np.indices(photo.shape[:2])
    outside = np.hypot(columns - mirror.centre[0], rows - mirror.centre[1]) > mirror.outer_radius
    picture[outside] = (255 * (columns // 20 % 2))[outside, None]
    assert measure_blur(picture, mirror).blurred


def test_a_picture_without_edges_gets_no_verdict(photo):
    assert measure_blur(defocused(photo, 1, light=0, noise=10)) is None
    assert measure_blur(photo, Mirror((5000, 5000), 10, 100)) is None
    assert measure_blur(photo[:16, :16]) is None


def test_teams_own_photos_are_sharp_until_the_lens_is_set_to_one_metre():
    for teach, _ in frame_sets(need_real_data()):
        photo = read_image(teach["file"])
        photo = cv2.resize(photo, (640, 640 * photo.shape[0] // photo.shape[1]), interpolation=cv2.INTER_AREA)
        mirror = find_mirror(photo)
        assert not measure_blur(photo, mirror).blurred, teach["file"]
        assert measure_blur(defocused(photo, 15), mirror).blurred, teach["file"]
