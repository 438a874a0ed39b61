import numpy as np
import pytest
from numpy.testing import assert_allclose

from onboard.brain.signals import FAR, NO_LINE
from trainer.compiler.records import LANES
from trainer.scenarios import load_scenario
from trainer.world.batch import DrillBatch, Phases
from trainer.world.outcomes import Ending


def test_bearing_and_range_run_centre_to_centre(table):
    world, bearing = table(), np.linspace(-3.1, 3.1, LANES)
    world.place(0, -2, 0, 1)
    world.roll(-2 + 0.9 * np.cos(1 + bearing), 0.9 * np.sin(1 + bearing))
    assert_allclose(world.look(0, "ball"), [bearing, np.full(LANES, 0.9)], atol=0.0011)


def test_noise_bias_and_drops_have_the_scenarios_sizes(table):
    world = table(perfect=False)
    world.place(0, -2, 0)
    world.roll(-1, 0)
    bearing, distance = np.array([world.look(0, "ball") for _ in range(500)]).swapaxes(0, 1)
    assert (distance == 0).mean() == pytest.approx(0.02, abs=0.003)
    assert np.degrees([abs(bearing).max(), bearing.std()]) == pytest.approx([2.3, 2.3 / 3**0.5], abs=0.03)
    bias = np.ma.masked_equal(distance, 0).mean(axis=0)
    assert 0.05 < abs(bias - 1).max() < 0.065
    assert (np.ma.masked_equal(distance, 0) / bias).std() == pytest.approx(0.06 / 3**0.5, abs=0.001)


def test_a_robot_hides_what_is_behind_it(table):
    world, y = table(), np.linspace(-1, 1, LANES)
    world.place(0, -2, 0)
    world.place(1, -1, 0)
    world.roll(0, y)
    assert ((world.look(0, "ball")[1] == 0) == (abs(np.arctan2(y, 2)) < np.arcsin(0.22))).all()
    world.roll(-1.5, 0)
    assert world.look(0, "ball")[1].all()


def test_a_range_beyond_the_curve_is_far(table):
    world = table(camera__calibrated_range=4)
    assert (world.look(0, "goal")[1] == FAR / 1000).all()
    assert (world.look(0, "ball")[1] < 4).all()


def test_the_opening_is_the_widest_gap_that_rays_find(table):
    world, random = table("junior"), np.random.default_rng(0)
    x, y = random.uniform(-0.8, 0.3, LANES), random.uniform(-0.7, 0.7, LANES)
    world.place(0, x, y)
    world.place(1, 0.55, random.uniform(-0.5, 0.5, LANES))
    world.place(2, 0.85, random.uniform(-0.3, 0.3, LANES))
    middles, widths = world.look(0, "opening")
    for lane in range(LANES):
        rays = np.linspace(*np.arctan2(np.array([-0.3, 0.3]) - y[lane], 1.095 - x[lane]), 2000)
        blockers = world.robots[1:]
        misses = np.outer(blockers["x"][:, lane] - x[lane], np.sin(rays))
        misses -= np.outer(blockers["y"][:, lane] - y[lane], np.cos(rays))
        starts, ends = np.flatnonzero(np.diff((abs(misses) > 0.09).all(axis=0), prepend=0, append=0)).reshape(-1, 2).T
        gaps = rays[ends - 1] - rays[starts]
        if gaps.max(initial=0) < 0.012:
            assert widths[lane] == 0
        elif gaps.max() > 0.02:
            assert widths[lane] == pytest.approx(gaps.max(), abs=0.004)
            assert abs(middles[lane] - (rays[ends - 1] + rays[starts]) / 2).min() < 0.003


def test_line_sensors_point_at_the_line(table):
    spots = {(0, 0): NO_LINE, (0, 0.72): 1571, (0, 0.8): -1571, (-0.8, 0): 3142, (1.0, -0.44): 1571, (1.03, 0.6): 0}
    world = table("junior")
    world.place(0, *np.resize(list(spots), (LANES, 2)).T)
    world.look(0, "ball")
    assert dict(zip(spots, world.robots[0]["senses"]["line"], strict=False)) == spots


TWO_WHEELS = {"robot__drive": "differential", "actions": [{"name": "go", "forward": 1}, {"name": "kick", "kick": 1}]}


@pytest.mark.parametrize("changes", [{}, {"errors__dropped": 1.0}, {"camera__calibrated_range": 0.5}, TWO_WHEELS])
def test_the_guard_stops_a_robot_that_drives_flat_out_in_any_direction(table, changes):
    world = table("junior-open", perfect=False, opponents=[], alone=0, **changes)
    heading, reach = np.linspace(0, 2 * np.pi, LANES), 0
    world.place(0, np.resize([-0.4, 0, 0.4], LANES), np.resize([-0.4, 0.4], LANES), heading - np.pi)
    world.roll(1.19, 0.88)
    for _ in range(200):
        world.order(0, forward=1)
        world.move(look=True, guard=True)
        reach = max(reach, abs(world.robots[0]["y"]).max())
    assert (world.endings != Ending.FOUL).all()
    assert reach > 0.7


def test_without_the_guard_the_same_drive_fouls(table):
    world, heading = table("junior", perfect=False, opponents=[], alone=0), np.linspace(0, 2 * np.pi, LANES)
    world.roll(1.19, 0.88)
    world.order(0, forward=np.cos(heading), left=np.sin(heading))
    world.move(200)
    assert (world.endings == Ending.FOUL).all()


def test_practice_mixes_in_steady_and_noisy_cameras_and_scoring_does_not():
    scenario = load_scenario("junior", {"training.steady": 0.5, "training.noisy": 0.25})

    def scales(training):
        batch, found = DrillBatch(scenario, training=training), []
        for first in range(0, 4096, 64):
            batch.schedule(first)
            batch.tick(Phases(kick_off=True))
            found.append(batch._memory.robots["noise_scale"][:2].copy())
        return np.array(found)

    practice = scales(True)
    assert [np.mean(practice < 1), np.mean(practice > 1)] == pytest.approx([0.5, 0.25], abs=0.02)
    assert [practice.min(), practice.max()] == pytest.approx([0, 3], abs=0.01)
    assert (scales(False) == 1).all()
