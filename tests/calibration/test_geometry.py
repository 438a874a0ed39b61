import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from calibration.forward import with_ahead, with_left
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry import Geometry
from onboard.vision.geometry_settings import Forward, Heights, Range, Tilt
from onboard.vision.settings import Mirror

MIRROR = Mirror((320, 240), 30, 230)
CURVE = Range((50, 100, 150, 200), (0.1, 0.25, 0.6, 2.0))
LEVEL = Profile(mirror=MIRROR, range=CURVE, heights=Heights(mirror=0.2, ball=0.02, marker=0.1))


def pairs(limit):
    return st.tuples(st.floats(-limit, limit), st.floats(-limit, limit))


tilts = st.builds(
    Tilt, st.just((324, 237)), st.just(0.16), st.just(1000), pairs(4), pairs(0.03), pairs(0.5), pairs(0.1)
)
forwards = st.builds(Forward, st.floats(-180, 180), st.booleans())


def test_seen_from_below_the_left_is_clockwise_from_ahead():
    geometry = Geometry(Profile(mirror=MIRROR))
    assert geometry.locate(320, 100) == (pytest.approx(0), None)
    assert geometry.locate(400, 240)[0] == pytest.approx(math.pi / 2)


def test_a_raised_thing_is_nearer_than_the_floor_behind_it():
    ranges = [Geometry(LEVEL).locate(320, 90, height)[1] for height in (0, 0.02, 0.1)]
    assert ranges == pytest.approx([0.6, 0.54, 0.3])


def test_a_tape_measured_to_the_ball_is_not_shortened_again():
    geometry = Geometry(replace(LEVEL, range=replace(CURVE, measured_to="ball")))
    assert [geometry.locate(320, 90, height)[1] for height in (0.02, 0)] == pytest.approx([0.6, 0.6 / 0.9])


def test_beyond_the_curve_is_infinitely_far():
    assert Geometry(LEVEL).locate(320, 39)[1] == Geometry(LEVEL).locate_all(320, 39)[1] == math.inf


def test_a_lean_moves_the_floor_by_its_angle():
    profile = replace(LEVEL, range=replace(CURVE, tilt=Tilt((320, 240), 0.2, lean_deg=(3, 0))))
    assert Geometry(profile).locate(470, 240)[1] == pytest.approx(0.2 * math.tan(math.atan(3) + math.radians(3)))


@settings(deadline=None, derandomize=True, max_examples=60)
@given(tilts, forwards, st.floats(-3.1, 3.1), st.floats(0.05, 0.35), st.floats(0, 0.1))
def test_pixel_and_both_forms_of_locate_agree(tilt, forward, bearing, distance, height):
    geometry = Geometry(replace(LEVEL, range=replace(CURVE, tilt=tilt), forward=forward))
    x, y = geometry.pixel(bearing, distance, height)
    assert geometry.locate(x, y, height) == pytest.approx((bearing, distance), abs=1e-6)
    assert np.ravel(geometry.locate_all([x], [y], height)) == pytest.approx((bearing, distance), abs=1e-6)


@settings(deadline=None, derandomize=True, max_examples=30)
@given(tilts)
def test_the_forward_ball_stays_dead_ahead_whatever_tilt_is_fitted_later(tilt):
    profile = replace(with_ahead(LEVEL, (250, 330), "photo"), range=replace(CURVE, tilt=tilt))
    assert Geometry(profile).locate(250, 330)[0] == pytest.approx(0, abs=5e-4)


@pytest.mark.parametrize(("left", "flipped"), [((330, 350), False), ((330, 130), True)])
def test_the_left_ball_sets_the_handedness_and_a_new_ahead_keeps_it(left, flipped):
    profile = with_left(with_ahead(LEVEL, (430, 240), "photo"), left, "photo")
    assert Geometry(profile).locate(*left)[0] == pytest.approx(math.radians(85), abs=0.01)
    assert with_ahead(profile, (430, 242), "photo").forward.flipped == flipped


def test_a_ball_still_ahead_cannot_tell_left():
    with pytest.raises(InputError, match="does not show which side is left"):
        with_left(with_ahead(LEVEL, (430, 240), "photo"), (430, 250), "photo")
