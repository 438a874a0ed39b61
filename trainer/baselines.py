"""Teams that did not learn, to set beside one that did."""

from collections.abc import Iterator

from trainer.scenarios import Scenario
from trainer.scores import Score
from trainer.workers import Workers


def baseline_scores(
    scenario: Scenario, episodes: int, seed: int, alone: str | None, workers: Workers
) -> Iterator[tuple[str, Score]]:
    yield from ()
