from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

from onboard.brain.policy import load_policy
from onboard.match.launch.mismatches import mismatches
from onboard.match.settings import Limits
from onboard.vision.geometry_settings import Range
from tests.match.rig import make_profile
from tests.trained import trained

SHORT_TAPE = Range((40, 200), (0.1, 0.6))


def remedies(profile, policy=None):
    return [mismatch.remedy for mismatch in mismatches(policy or load_policy(trained("junior")), profile)]


def test_the_default_limits_suit_a_junior_policy():
    assert remedies(make_profile()) == []


@pytest.mark.parametrize(
    ("changes", "setting"),
    [
        ({"limits": Limits(speed_m_s=0.6)}, "limits.speed_m_s"),
        ({"limits": Limits(turn_rad_s=2)}, "limits.turn_rad_s"),
        ({"limits": Limits(kick_power=0.8)}, "limits.kick_power"),
        ({"limits": Limits(full_kick_m_s=4)}, "limits.full_kick_m_s"),
        ({"range": SHORT_TAPE}, "camera.calibrated_range = 0.6"),
    ],
)
def test_each_difference_from_the_trained_robot_names_its_setting(changes, setting):
    (remedy,) = remedies(replace(make_profile(), **changes))
    assert setting in remedy


def test_a_policy_trained_for_a_short_tape_and_a_capped_kicker_fits_them():
    policy = load_policy(trained("junior"))
    policy = changed(policy, scenario=policy.scenario | {"camera": {"calibrated_range": 0.6}})
    profile = replace(make_profile(), range=SHORT_TAPE, limits=Limits(kick_power=0.75, full_kick_m_s=4))
    assert remedies(profile, policy) == []


def test_a_goal_without_a_colour_is_named():
    profile = make_profile()
    profile = profile.with_here(colours=replace(profile.here.colours, blue=()))
    (mismatch,) = mismatches(load_policy(trained("junior")), profile)
    assert "blue" in mismatch.found
