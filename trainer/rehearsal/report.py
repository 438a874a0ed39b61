"""What a rehearsal found, beside the simulator's score on the same episodes."""

from collections import Counter

import numpy as np

from trainer.rehearsal.eyesight import Pairs, eyesight_of, eyesight_table
from trainer.rehearsal.play import Take
from trainer.scores import Score


class Report:
    def __init__(self, simulated: Score) -> None:
        self.simulated, self.score, self.stops = simulated, Score(), Counter[str]()
        self._sightings: list[Pairs] = []
        self._times: list[float] = []

    def add(self, take: Take) -> tuple[int, str]:
        """Return how many episodes are done, and a note on them."""
        self.score += take.score
        self.stops += take.stops
        self._sightings.append(take.sightings)
        self._times += take.began, take.ended
        return self.score.episodes, f"{self.score.goal_rate:.0%} goals"

    def fields(self) -> dict[str, object]:
        """The keys of `--json`."""
        return {
            **self.score.fields(),
            "seconds": max(self._times) - min(self._times),
            "eval_goal_rate": self.simulated.goal_rate,
            "stops": self.stops,
            "vision": {name: row._asdict() for name, row in eyesight_of(np.concatenate(self._sightings)).items()},
        }

    def __str__(self) -> str:
        lines = [
            str(self.score),
            f"The misses: {self.score.misses()}",
            f"From the same starts, trainer eval scores {self.simulated.goal_rate:.1%}.",
            *(f"A loop stood still for {count:,} ticks: {reason}" for reason, count in self.stops.items()),
            eyesight_table(eyesight_of(np.concatenate(self._sightings))),
        ]
        return "\n".join(lines)
