"""Teams that did not learn, to set beside one that did."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.players.scripts import script_class
from onboard.players.teams import Team
from trainer.drives import DRIVES
from trainer.evaluation import evaluate, role_number, score_of
from trainer.scenarios import AnyScenario, Scenario
from trainer.scores import Score
from trainer.workers import Workers
from trainer.world.batch import DrillBatch
from trainer.world.choosers import CERTAIN, Chooser, even_probabilities
from trainer.world.outcomes import TEAM


def baseline_scores(
    scenario: Scenario, episodes: int, seed: int, alone: str | None, workers: Workers
) -> Iterator[tuple[str, Score]]:
    """Play the same episodes that `evaluate` gives a policy."""
    yield "random", random_score(scenario, episodes, seed, alone, workers)
    yield "scripted", scripted_score(scenario, episodes, seed, alone, workers=workers)


def random_score(scenario: Scenario, episodes: int, seed: int, alone: str | None, workers: Workers) -> Score:
    """Draw one of the scenario's actions whenever a table would be consulted."""
    rows = scenario.state.size * ROWS_A_STATE
    chooser = Chooser(np.zeros((TEAM, rows), np.uint8), even_probabilities(rows, len(scenario.actions)), CERTAIN)

    def new_batch() -> DrillBatch:
        batch = DrillBatch(scenario, seed, alone=role_number(alone))
        batch.choose_by(chooser)
        return batch

    return score_of(new_batch, episodes, workers)


def script_for(scenario: AnyScenario) -> str:
    """The name of the script that suits this robot and game."""
    if not isinstance(scenario, Scenario):
        return "striker-keeper"
    can_dribble = DRIVES[scenario.robot.drive].sideways and scenario.dribbler.catch_speed > 0
    return "dribblers" if can_dribble else "strikers"


def scripted_team(scenario: AnyScenario, tuning: Any = None) -> Team:
    name = script_for(scenario)
    return Team(name, partial(script_class(name), tuning=tuning), built_in=True)


def scripted_score(
    scenario: Scenario,
    episodes: int,
    seed: int = 0,
    alone: str | None = None,
    tuning: Any = None,
    workers: Workers | None = None,
) -> Score:
    return evaluate(scripted_team(scenario, tuning), scenario, episodes, seed, alone=alone, workers=workers)
