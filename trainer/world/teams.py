"""Any players in any world."""

from collections.abc import Sequence
from typing import cast

from onboard.brain.policy import AnyPolicy, MatchPolicy, Policy
from onboard.brain.settings import Guard
from onboard.brain.setup import Setup
from onboard.players.agent import Agent
from onboard.players.strategy import StrategyClass
from onboard.players.teams import Team
from trainer.scenarios.schema import AnyScenario, MatchScenario, Scenario
from trainer.world.batch import Batch, DrillBatch, Equipment, MatchBatch, table_equipment
from trainer.world.choosers import NO_MATCH_CHOOSER, chooser_of, match_chooser
from trainer.world.constants import match_setups
from trainer.world.outcomes import NOBODY, TEAM
from trainer.world.players.agents import AgentDriver
from trainer.world.players.guests import guest_driver
from trainer.world.players.strategies import PythonDriver, script_driver


def drill_for(
    team: Team, scenario: Scenario, seed: int = 0, alone: int = NOBODY, training: bool = False, record: bool = False
) -> DrillBatch:
    equipment, policy = _equipment(team, scenario.setups, scenario), team.policy
    if not isinstance(policy, Policy):
        batch = DrillBatch(scenario, seed, equipment=equipment, alone=alone, training=training)
        _drive(batch, team, 0, equipment.setups)
        return batch
    equipment = table_equipment(scenario, policy.brain)._replace(setups=equipment.setups)
    batch = DrillBatch(
        scenario, seed, brain=policy.brain, equipment=equipment, alone=alone, training=training, record=record
    )
    batch.choose_by(chooser_of(policy))
    return batch


def match_for(
    teams: Sequence[Team | None],
    scenario: MatchScenario,
    seed: int = 0,
    training: bool = False,
    guard: Guard | None = None,
) -> MatchBatch:
    """`teams` are home and away. None is a team that the caller drives, under `guard`."""
    sides, choosers = zip(teams, match_setups(scenario), strict=True), []
    equipment = [_equipment(team, setups, scenario) if team else Equipment(setups, guard) for team, setups in sides]
    batch = MatchBatch(scenario, seed, teams=equipment, training=training)
    for side, team in enumerate(teams):
        if team is None:
            choosers.append(NO_MATCH_CHOOSER)
        elif isinstance(policy := team.policy, MatchPolicy):
            choosers.append(match_chooser(policy.brain, policy.weights, scenario.camera.fps))
        else:
            choosers.append(NO_MATCH_CHOOSER)
            _drive(batch, team, side * TEAM, equipment[side].setups)
    batch.choose_by(*choosers)
    return batch


def _equipment(team: Team, setups: Sequence[Setup], scenario: AnyScenario) -> Equipment:
    own, guards = zip(*(team.equipped(setup, scenario.limits) for setup in setups), strict=True)
    return Equipment(own, guards[0])


def _drive(batch: Batch, team: Team, first: int, setups: Sequence[Setup]) -> None:
    memory, source = batch._memory, team.source
    if isinstance(source, AnyPolicy):
        batch.drivers.append(guest_driver(memory, first, source, batch.scenario.camera.fps))
    elif team.built_in:
        batch.drivers.append(script_driver(memory, first, [source(own) for own in setups]))
    elif isinstance(source, type) and issubclass(source, Agent):
        batch.drivers.append(AgentDriver(memory, first, source, setups, batch.scenario.camera.fps))
    else:
        batch.drivers.append(PythonDriver(memory, first, cast(StrategyClass, source), setups))
