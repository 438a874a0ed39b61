"""One arm of the experiment: learn with or without shaping, and report every episode."""

import time
from collections.abc import Iterator

from trainer.learners.gaussian.reinforce import GaussianLearner, GaussianSettings
from trainer.learners.gaussian.worlds import OUTCOME, Worlds

# With one world, a batch is one whole episode. The paper's "learning rate" of 0.99 is taken as RMSProp's decay, and
# as the discount for a step of 0.1 s.
PAPER_LEARNER = GaussianSettings(
    policy_layers=(810, 220, 60),
    value_layers=(810, 63, 5),
    policy_rate=2e-4,
    value_rate=3e-4,
    rmsprop_decay=0.99,
    discount=0.99**10,
    trace=1.0,
    batch_steps=1200,
    share_networks=True,
)


def learn(
    worlds: Worlds, settings: GaussianSettings, seed: int, episodes: int, minutes: float | None = None
) -> Iterator[dict[str, float]]:
    """Yield a row for each episode, until there are `episodes` or learning has used `minutes` of processor time.

    The time is this thread's, as a Dask worker may run several arms in one process. One episode is always played.
    """
    learner = GaussianLearner(worlds, settings, seed)
    start = time.thread_time()
    played, used = 0, 0.0
    while played < episodes and (minutes is None or not played or used < 60 * minutes):
        outcomes = learner.improve()
        used = time.thread_time() - start
        for outcome in outcomes[: episodes - played].tolist():
            played += 1
            yield {"episode": played, **dict(zip(OUTCOME.names or (), outcome, strict=True)), "processor_seconds": used}
