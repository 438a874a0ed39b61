"""What a rehearsal found, beside the simulator's result from the same starts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from trainer.matches import Series
from trainer.rehearsal.play import EpisodeResult
from trainer.rehearsal.pose_errors import PoseErrors
from trainer.rehearsal.vision_errors import VisionErrors, vision_errors_of, vision_table
from trainer.reports import series_report
from trainer.scores import Score
from trainer.world.outcomes import HOME


class Findings:
    """What is reported of drills and matches alike."""

    def __init__(self) -> None:
        self.results: list[EpisodeResult] = []

    def add(self, result: EpisodeResult) -> tuple[int, str]:
        """Return how many are done, and a note on them."""
        self.results.append(result)
        return len(self.results), self._note()

    def fields(self) -> dict[str, object]:
        """The keys of `--json`."""
        pose = self._pose()
        return {"seconds": self._seconds(), "stops": self._stops(), "pose": pose._asdict() if pose else None}

    def __str__(self) -> str:
        stops = (f"A loop stood still for {count:,} ticks: {reason}" for reason, count in self._stops().items())
        return "\n".join([*stops, str(self._pose() or "The robots never knew where they were.")])

    def _note(self) -> str:
        return ""

    def _seconds(self) -> float:
        return max(result.ended for result in self.results) - min(result.began for result in self.results)

    def _stops(self) -> Counter[str]:
        return sum((result.stops for result in self.results), Counter[str]())

    def _pose(self) -> PoseErrors | None:
        return PoseErrors.of(np.concatenate([result.pose_errors for result in self.results]))


class DrillFindings(Findings):
    def __init__(self, simulated: Score) -> None:
        super().__init__()
        self.simulated, self.score = simulated, Score()

    def add(self, result: EpisodeResult) -> tuple[int, str]:
        self.score += Score.of(result.outcome)
        return super().add(result)

    def fields(self) -> dict[str, object]:
        vision = {name: row._asdict() for name, row in self._vision().items()}
        return {**self.score.fields(), **super().fields(), "eval_goal_rate": self.simulated.goal_rate, "vision": vision}

    def __str__(self) -> str:
        lines = [
            str(self.score),
            f"The misses: {self.score.misses()}",
            f"From the same starts, trainer eval scores {self.simulated.goal_rate:.1%}.",
        ]
        return "\n".join([*lines, super().__str__(), vision_table(self._vision())])

    def _note(self) -> str:
        return f"{self.score.goal_rate:.0%} goals"

    def _vision(self) -> dict[str, VisionErrors]:
        return vision_errors_of(np.concatenate([result.sightings for result in self.results]))


class MatchFindings(Findings):
    def __init__(self, simulated: Series, names: Sequence[str], tick: float) -> None:
        super().__init__()
        self.simulated, self._names, self._tick = simulated, names, tick

    @property
    def series(self) -> Series:
        return Series(np.concatenate([result.outcome for result in self.results]))

    def fields(self) -> dict[str, object]:
        shares = {"goal_share": goal_share(self.series), "play_goal_share": goal_share(self.simulated)}
        return {**self.series.fields(), **super().fields(), **shares, "times_real_time": self._speed()}

    def __str__(self) -> str:
        own, simulated = (f"{goal_share(series) or 0:.1%}" for series in (self.series, self.simulated))
        goals, matches = self.series.outcomes["goals"].sum(), len(self.simulated.outcomes)
        lines = [
            *series_report(self.series, self._names, self._tick),
            "",
            f"{self._names[HOME]} scored {own} of all goals ({goals:,} in total)." if goals else "Nobody scored.",
            f"In {matches} matches of trainer play, it scored {simulated}.",
            super().__str__(),
            f"The rehearsal ran at {self._speed():.1f} times real time.",
        ]
        return "\n".join(lines)

    def _note(self) -> str:
        return " : ".join(map(str, self.series.outcomes["goals"].sum(axis=0)))

    def _speed(self) -> float:
        return float(self.series.outcomes["ticks"].sum() * self._tick / self._seconds())


def goal_share(series: Series) -> float | None:
    goals = series.outcomes["goals"]
    return float(goals[:, HOME].sum() / goals.sum()) if goals.any() else None
