"""Scoring any team on fresh episodes of a drill."""

from collections.abc import Callable
from functools import partial

from onboard.brain.policy import AnyPolicy, MatchPolicy
from onboard.brain.settings import ROLES
from onboard.players.teams import Team, as_team
from trainer.scenarios import AnyScenario, as_drill, load_scenario, scenario_of
from trainer.scores import Score
from trainer.workers import Workers
from trainer.world.batch import DrillBatch
from trainer.world.outcomes import NOBODY
from trainer.world.teams import drill_for

_MOST_AT_ONCE, _FIXED_SHARE = 20_000, 1024


def role_number(alone: str | None) -> int:
    return NOBODY if alone is None else ROLES.index(alone)


def evaluate(
    policy: Team | AnyPolicy,
    scenario: AnyScenario | None = None,
    episodes: int = 10_000,
    seed: int = 0,
    *,
    alone: str | None = None,
    workers: Workers | None = None,
    practice: bool = False,
) -> Score:
    """Play as a robot would. `practice` uses the training mix of episodes, which scoring never sees."""
    team = as_team(policy)
    drill = as_drill(scenario or (scenario_of(team.policy) if team.policy else load_scenario("junior")))
    workers = (workers or Workers()) if team.policy or team.built_in else Workers(1)
    # The radio and a match policy keep the batch's time, so their batches must not depend on the number of threads.
    in_step = drill.radio.rate > 0 or isinstance(team.policy, MatchPolicy)
    new_batch = partial(drill_for, team, drill, seed, role_number(alone), practice)
    return score_of(new_batch, episodes, workers, _FIXED_SHARE if in_step else None)


def score_of(new_batch: Callable[[], DrillBatch], episodes: int, workers: Workers, share: int | None = None) -> Score:
    size = share or min(-(-episodes // workers.threads), _MOST_AT_ONCE)

    def play(first: int) -> Score:
        batch = new_batch()
        batch.schedule(first, min(size, episodes - first))
        return Score.of(batch.play(size))

    return sum(workers.map(play, range(0, episodes, size)), Score())
