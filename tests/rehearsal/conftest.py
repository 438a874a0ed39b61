from contextlib import ExitStack, closing
from functools import cache

import pytest

from onboard.brain.policy import load_policy
from tests.trained import released
from trainer.rehearsal.plan import Plan
from trainer.rehearsal.play import world_of
from trainer.scenarios import changed, scenario_of


@pytest.fixture(scope="session")
def plan_of():
    @cache
    def calibrated(name):
        policy = load_policy(released(name))
        return Plan.calibrated(policy, scenario_of(policy))

    def plan(name, changes=None, **fields):
        usual = calibrated(name)
        return usual._replace(scenario=changed(usual.scenario, changes or {}), **fields)

    return plan


@pytest.fixture
def world_for(plan_of):
    with ExitStack() as worlds:
        yield lambda *arguments, **fields: worlds.enter_context(closing(world_of(plan_of(*arguments, **fields))))
