"""Counting how episodes ended."""

import math
from dataclasses import dataclass

import numpy as np

from trainer.compiler.records import Records
from trainer.world.outcomes import NOT_YET, Ending

_Z_95 = 1.96
_MISS_NAMES = {
    Ending.COLLISION: "collision",
    Ending.FOUL: "foul",
    Ending.SAVED: "saved",
    Ending.OWN_GOAL: "own goal",
    Ending.UNEARNED: "in, but no pass or kick",
}
MISSES = (*_MISS_NAMES.values(), "time up, no pass", "time up after a pass")


def wilson_interval(rate: float, count: int) -> tuple[float, float]:
    """The 95% interval of a rate. Unlike the usual one, it stays right near 0 and 1."""
    pull = _Z_95**2 / count
    half = _Z_95 * math.sqrt(rate * (1 - rate) / count + pull / (4 * count))
    return max((rate + pull / 2 - half) / (1 + pull), 0.0), min((rate + pull / 2 + half) / (1 + pull), 1.0)


@dataclass(frozen=True)
class Score:
    endings: tuple[int, ...] = (0,) * len(Ending)
    passes: int = 0
    ticks: int = 0
    timeouts_after_pass: int = 0

    @classmethod
    def of(cls, outcomes: Records) -> "Score":
        endings = np.bincount(outcomes["ending"], minlength=len(Ending))
        passed = outcomes["pass_tick"] != NOT_YET
        wasted = passed & (outcomes["ending"] == Ending.TIMEOUT)
        return cls(tuple(endings.tolist()), int(passed.sum()), int(outcomes["ticks"].sum()), int(wasted.sum()))

    def __add__(self, other: "Score") -> "Score":
        endings = tuple(mine + theirs for mine, theirs in zip(self.endings, other.endings, strict=True))
        wasted = self.timeouts_after_pass + other.timeouts_after_pass
        return Score(endings, self.passes + other.passes, self.ticks + other.ticks, wasted)

    @property
    def episodes(self) -> int:
        return sum(self.endings)

    def rate(self, ending: Ending) -> float:
        return self.endings[ending] / max(self.episodes, 1)

    @property
    def goal_rate(self) -> float:
        return self.rate(Ending.GOAL)

    @property
    def goal_interval(self) -> tuple[float, float]:
        return wilson_interval(self.goal_rate, max(self.episodes, 1))

    def miss_rates(self) -> dict[str, float]:
        """Why episodes failed, as shares of them all."""
        wasted = self.timeouts_after_pass
        counts = *(self.endings[ending] for ending in _MISS_NAMES), self.endings[Ending.TIMEOUT] - wasted, wasted
        return {name: count / max(self.episodes, 1) for name, count in zip(MISSES, counts, strict=True)}

    def misses(self) -> str:
        return "; ".join(f"{rate:.2%} {name}" for name, rate in self.miss_rates().items() if rate) or "none"

    def fields(self) -> dict[str, float]:
        """The keys of `--json`, and of the score in a policy file."""
        low, high = self.goal_interval
        rates = {f"{ending.name.lower()}_rate": self.rate(ending) for ending in Ending if ending != Ending.RUNNING}
        return {
            "episodes": self.episodes,
            **rates,
            "goal_rate_low": low,
            "goal_rate_high": high,
            "pass_rate": self.passes / max(self.episodes, 1),
            "ticks": self.ticks,
        }

    def __str__(self) -> str:
        low, high = self.goal_interval
        return (
            f"{self.goal_rate:.1%} goals (95% interval {low:.1%} to {high:.1%}) in {self.episodes:,} episodes; "
            f"{self.passes / max(self.episodes, 1):.1%} passes, {self.rate(Ending.COLLISION):.1%} collisions, "
            f"{self.rate(Ending.FOUL):.1%} fouls"
        )
