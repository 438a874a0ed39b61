"""Scoring a policy on fresh episodes."""

from collections.abc import Callable
from functools import partial

from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES
from trainer.scenarios import Scenario, scenario_of
from trainer.scores import Score
from trainer.workers import Workers
from trainer.world.batch import Batch, chooser_of
from trainer.world.engine import Chooser
from trainer.world.layout import NOBODY

_MOST_AT_ONCE = 20_000


def role_number(alone: str | None) -> int:
    return NOBODY if alone is None else ROLES.index(alone)


def evaluate(
    policy: Policy,
    scenario: Scenario | None = None,
    episodes: int = 10_000,
    seed: int = 0,
    *,
    alone: str | None = None,
    workers: Workers | None = None,
    practice: bool = False,
) -> Score:
    """Play the table as a robot would. `practice` uses the training mix of episodes, which scoring never sees."""
    world = scenario or scenario_of(policy)
    new_batch = partial(Batch, world, seed, brain=policy.brain, alone=role_number(alone), training=practice)
    return score_of(chooser_of(policy), new_batch, episodes, workers or Workers())


def score_of(chooser: Chooser, new_batch: Callable[[], Batch], episodes: int, workers: Workers) -> Score:
    share = min(-(-episodes // workers.threads), _MOST_AT_ONCE)

    def play(first: int) -> Score:
        batch = new_batch()
        batch.schedule(first, min(share, episodes - first))
        return Score.of(batch.play(chooser, share).outcomes)

    return sum(workers.map(play, range(0, episodes, share)), Score())
