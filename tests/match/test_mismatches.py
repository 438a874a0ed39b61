import math
from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

from onboard.brain.policy import load_policy
from onboard.match.launch.mismatches import mismatches
from onboard.match.pilot import Pilot
from onboard.match.settings import Limits
from onboard.match.ticks import Situation
from onboard.vision.geometry_settings import ROBOT_HEIGHTS, Heights, Range
from onboard.vision.sightings import Scene, Sighting
from tests.match.rig import make_profile
from tests.trained import trained
from trainer.scenarios import as_table, load_scenario


def policy_of(name="junior", calibrated_range=25):
    scenario = load_scenario(name, {"camera.calibrated_range": calibrated_range})
    return changed(load_policy(trained(name)), brain=scenario.brain, scenario=as_table(scenario))


def taped_to(metres, name="junior"):
    return replace(make_profile(), range=Range((40, 200), (0.1, metres)), heights=ROBOT_HEIGHTS[name])


@pytest.mark.parametrize(("name", "metres"), [("junior", 1.3), ("midsize", 4.5)])
def test_default_limits_and_a_curve_to_the_last_edge_suit_a_policy(name, metres):
    assert list(mismatches(policy_of(name), taped_to(metres, name))) == []


@pytest.mark.parametrize(
    ("changes", "setting"),
    [
        ({"limits": Limits(speed_m_s=0.6)}, "limits.speed_m_s"),
        ({"limits": Limits(turn_rad_s=2)}, "limits.turn_rad_s"),
        ({"limits": Limits(kick_power=0.8)}, "limits.kick_power"),
        ({"limits": Limits(full_kick_m_s=2)}, "limits.full_kick_m_s"),
    ],
)
def test_a_harmless_difference_names_its_setting(changes, setting):
    (mismatch,) = mismatches(policy_of(), replace(make_profile(), **changes))
    assert (setting in mismatch.remedy, mismatch.unfit) == (True, False)


@pytest.mark.parametrize(
    ("name", "metres", "unfit"),
    [("midsize", 4, False), ("midsize", 3.5, True), ("junior", 1.2, False), ("junior", 0.6, True)],
)
def test_a_curve_well_short_of_the_last_edge_is_unfit_until_the_policy_is_trained_for_it(name, metres, unfit):
    (mismatch,) = mismatches(policy_of(name), taped_to(metres, name))
    assert mismatch.unfit == unfit
    assert f"camera.calibrated_range = {metres}`" in mismatch.remedy
    retrained = policy_of(name, metres)
    assert not any(mismatch.unfit for mismatch in mismatches(retrained, taped_to(metres, name)))


@pytest.mark.parametrize(("marker", "unfit"), [(0.115, False), (0.14, True)])
def test_a_band_so_high_that_a_near_teammate_looks_far_is_unfit(marker, unfit):
    (mismatch,) = mismatches(policy_of(), replace(taped_to(1.3), heights=Heights(marker=marker)))
    assert ("heights.marker" in mismatch.remedy, mismatch.unfit) == (True, unfit)


def play(policy, limits, goal_range=1.0):
    player = Pilot(policy, "passer", replace(make_profile(), limits=limits))
    player.track(Situation(None, "yellow", Scene(yellow=Sighting((0, 0), 0, goal_range))))
    decision = player.decide()
    return decision.state, player.guard(decision).auto_kick


@pytest.mark.parametrize(("measured", "power"), [(None, 100), (4, 50)])
def test_the_kicker_is_the_trained_one_unless_the_profile_has_measured_it(measured, power):
    assert play(policy_of("midsize"), Limits(full_kick_m_s=measured))[1] == power


def test_a_longer_curve_than_the_trained_one_opens_no_untrained_cell():
    def states(policy):
        return len({play(policy, Limits(), metres)[0] for metres in (2, 2.6, 4, math.inf)})

    assert states(policy_of("midsize")) == 3
    assert states(policy_of("midsize", 2.5)) == 2
