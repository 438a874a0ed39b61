"""Teams that did not learn, to set beside one that did."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from onboard.brain.drill.state import CHOICES
from trainer.baselines import dribblers, strikers
from trainer.baselines.scripts import Script, body_of
from trainer.compiler.records import LANES
from trainer.drives import DRIVES
from trainer.evaluation import role_number, score_of
from trainer.scenarios import Scenario
from trainer.scores import Score
from trainer.workers import Workers
from trainer.world.batch import DrillBatch, Phases
from trainer.world.choosers import CERTAIN, Chooser, even_probabilities
from trainer.world.outcomes import TEAM

_LOOK, _MOVE = Phases(kick_off=True, look=True), Phases(guard=True, move=True)


def baseline_scores(
    scenario: Scenario, episodes: int, seed: int, alone: str | None, workers: Workers
) -> Iterator[tuple[str, Score]]:
    """Play the same episodes that `evaluate` gives a policy."""
    yield "random", random_score(scenario, episodes, seed, alone, workers)
    yield "scripted", scripted_score(scenario, episodes, seed, alone)


def random_score(scenario: Scenario, episodes: int, seed: int, alone: str | None, workers: Workers) -> Score:
    """Draw one of the scenario's actions whenever a table would be consulted."""
    rows = scenario.state.size * CHOICES
    chooser = Chooser(np.zeros((TEAM, rows), np.uint8), even_probabilities(rows, len(scenario.actions)), CERTAIN)
    return score_of(chooser, partial(DrillBatch, scenario, seed, alone=role_number(alone)), episodes, workers)


def script_for(scenario: Scenario) -> Script:
    can_dribble = DRIVES[scenario.robot.drive].sideways and scenario.dribbler.catch_speed > 0
    return dribblers.SCRIPT if can_dribble else strikers.SCRIPT


def scripted_score(
    scenario: Scenario, episodes: int, seed: int = 0, alone: str | None = None, tuning: Any = None
) -> Score:
    script, batch = script_for(scenario), DrillBatch(scenario, seed, alone=role_number(alone))
    batch.schedule(0, episodes)
    notes = np.zeros((TEAM, LANES), script.notes)
    think = partial(script.play, batch.robots, batch.pitch["tick"], notes, body_of(scenario), tuning or script.tuning)
    outcomes = []
    while episodes > 0:
        batch.tick(_LOOK)
        think()
        if len(ended := batch.tick(_MOVE)):
            outcomes.append(ended.copy())
            episodes -= len(ended)
    return Score.of(np.concatenate(outcomes))
