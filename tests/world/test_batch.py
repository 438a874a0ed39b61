"""Compiled code checks no bounds, so no use of a batch from Python may reach past one."""

import pytest

from onboard.brain.policy import load_policy
from tests.trained import trained
from trainer.scenarios import load_scenario
from trainer.world.batch import DrillBatch, Phases
from trainer.world.choosers import chooser_of

CHOOSER = chooser_of(load_policy(trained("midsize")))


def test_a_table_for_another_brain_is_refused():
    with pytest.raises(ValueError, match="brain"):
        DrillBatch(load_scenario("junior")).choose_by(CHOOSER)


def test_a_batch_with_no_table_chooses_nothing():
    batch = DrillBatch(load_scenario("midsize"), record=True)
    batch.tick()
    assert not batch._memory.robots["steps"].any()


def test_phases_in_any_order_record_no_more_than_there_is_room_for():
    batch = DrillBatch(load_scenario("midsize", {"attempt.time_limit": 1}), record=True)
    batch.choose_by(CHOOSER)
    batch.tick()
    batch.schedule(0)
    batch.tick(Phases(kick_off=True, choose=True))
    assert not batch._memory.robots["steps"].any()
    for _ in range(2000):
        batch.tick(Phases(look=True, choose=True))
    assert batch._memory.robots["steps"].max() == 30
