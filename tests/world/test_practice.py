"""What practice mixes into a drill, and scoring leaves out."""

import numpy as np
import pytest

from tests.world.conftest import PERFECT
from trainer.compiler.records import LANES
from trainer.scenarios import load_scenario
from trainer.world.batch import DrillBatch, Phases


def keepers(training, changes=None):
    batch, found = DrillBatch(load_scenario("junior", changes), training=training), []
    for first in range(0, 2048, LANES):
        batch.schedule(first)
        batch.tick(Phases(kick_off=True))
        keeper = batch._memory.robots[2]
        found.append({"y": keeper["y"].copy()} | {name: keeper["drill"][name].copy() for name in SETTINGS})
    return {name: np.concatenate([part[name] for part in found]) for name in found[0]}


SETTINGS = ("x", "follow", "reach", "speed", "closing")


def test_practice_varies_every_setting_of_the_keeper_both_ways_and_parks_some():
    own, drawn = keepers(False), keepers(True, {"training.keepers": 0.5})
    for name in SETTINGS:
        assert np.ptp(own[name]) == 0
        assert drawn[name].min() < 0.8 * own[name][0] < 1.1 * own[name][0] < drawn[name].max(), name
    assert np.mean(drawn["x"] != own["x"]) == pytest.approx(0.5, abs=0.04)
    parked = drawn["y"][drawn["speed"] == 0]
    assert min(np.mean(parked == 0), np.mean(parked > 0.05), np.mean(parked < -0.05)) > 0.08


def test_a_drawn_keeper_never_starts_on_a_robot_with_a_fixed_start():
    drawn = keepers(True, {"start.shooter": {"x": [0.65, 0.65], "y": [0, 0]}, "training": {"alone": 0, "anywhere": 0}})
    assert np.hypot(drawn["x"] - 0.65, drawn["y"]).min() > 0.18


@pytest.mark.parametrize(("training", "stalled"), [(True, 0.5), (False, 1)])
def test_practice_stops_the_stall_timer_in_its_share_of_episodes(training, stalled):
    changes = {"training.no_stalls": 0.5, "training.alone": 0, **PERFECT}
    batch, found = DrillBatch(load_scenario("midsize", changes), training=training), []
    for first in range(0, 512, LANES):
        batch.schedule(first)
        most = np.zeros(LANES, int)
        for _ in range(40):
            batch.tick(Phases(kick_off=True, look=True, move=True))
            most = np.maximum(most, batch._memory.robots[0]["table"]["stalls"])
        found.append(most > 0)
    assert np.mean(found) == pytest.approx(stalled, abs=0.07)
