from contextlib import ExitStack, closing
from functools import cache

import pytest

from onboard.brain.policy import load_policy
from tests.trained import trained
from trainer.rehearsal.stage import Plan, Stage
from trainer.scenarios import changed, scenario_of


@pytest.fixture(scope="session")
def plan_of():
    @cache
    def calibrated(name):
        policy = load_policy(trained(name))
        return Plan.calibrated(policy, scenario_of(policy))

    def plan(name, changes=None, **fields):
        usual = calibrated(name)
        return usual._replace(scenario=changed(usual.scenario, changes or {}), **fields)

    return plan


@pytest.fixture
def stage_of(plan_of):
    with ExitStack() as stages:
        yield lambda *arguments, **fields: stages.enter_context(closing(Stage(plan_of(*arguments, **fields))))
