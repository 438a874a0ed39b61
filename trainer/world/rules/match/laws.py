"""A match's settings as compiled code reads them."""

from typing import NamedTuple

import numpy as np

from trainer.compiler.records import NARROW, Records, packed
from trainer.scenarios.schema import MatchScenario
from trainer.world.choosers import decision_ticks
from trainer.world.constants import steps_a_tick
from trainer.world.outcomes import MATCH_OUTCOME

HOME_BITS, AWAY_BITS = 0b0011, 0b1100
"""Which robots are on each team."""
CALLS_EVERY_S = 0.1


class Laws(NamedTuple):
    period: int
    """The ticks between the referee's calls. A match policy chooses just after them."""
    half_ticks: int
    restart_ticks: int
    penalty_ticks: int
    pushed_steps: int
    least_patience: float
    """In steps of physics, like `most_patience`."""
    most_patience: float
    progress_distance: float
    kick_off_gap: float
    pass_distance: float
    spot_x: float
    spot_y: float
    home_robots: int
    away_robots: int
    practice: int
    """Whether an episode ends at its first goal."""
    silent: float
    blind: float


class Rules(NamedTuple):
    laws: Records
    outcomes: Records


def rules_of(scenario: MatchScenario, training: bool) -> Rules:
    rules, mix, fps = scenario.match, scenario.training, scenario.camera.fps
    steps = fps * steps_a_tick(scenario)
    laws = Laws(
        period=decision_ticks(CALLS_EVERY_S, fps),
        half_ticks=round((mix.episode_s if training else rules.half_s) * fps),
        restart_ticks=round(rules.restart_s * fps),
        penalty_ticks=round(rules.penalty_s * fps),
        pushed_steps=round(rules.pushed_s * steps),
        least_patience=rules.progress_s[0] * steps,
        most_patience=rules.progress_s[1] * steps,
        progress_distance=rules.progress_distance,
        kick_off_gap=rules.kick_off_gap,
        pass_distance=rules.pass_distance,
        spot_x=rules.spot[0],
        spot_y=rules.spot[1],
        home_robots=rules.home_robots,
        away_robots=rules.away_robots,
        practice=training,
        silent=mix.silent * training,
        blind=mix.blind * training,
    )
    return Rules(packed(laws, NARROW), np.empty(0, MATCH_OUTCOME))
