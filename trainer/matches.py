"""A series of matches between two teams, and its statistics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np

from onboard.players.teams import Team
from trainer.compiler.records import LANES, Records
from trainer.scenarios import MatchScenario
from trainer.scores import wilson_interval
from trainer.workers import Workers
from trainer.world.batch import MatchBatch
from trainer.world.outcomes import AWAY, HOME, MATCH_COUNTS, MATCH_OUTCOME, TEAM_COUNTS
from trainer.world.state import WorldState
from trainer.world.teams import match_for

_TICKS_AT_A_TIME = 120


@dataclass(frozen=True)
class Series:
    outcomes: Records
    """One for each match, in order."""

    @property
    def margins(self) -> Records:
        return np.asarray(self.outcomes["goals"][:, HOME] - self.outcomes["goals"][:, AWAY])

    @property
    def win_rate(self) -> float:
        return float(np.mean(self.margins > 0))

    @property
    def margin_interval(self) -> tuple[float, float] | None:
        """Student's 95% interval of the mean goal difference. One match has none."""
        from scipy.special import stdtrit

        margins, count = self.margins, len(self.outcomes)
        if count < 2:
            return None
        half = stdtrit(count - 1, 0.975) * margins.std(ddof=1) / count**0.5
        return float(margins.mean() - half), float(margins.mean() + half)

    def __str__(self) -> str:
        told = self.fields()
        return (
            f"{told['wins']} wins, {told['draws']} draws and {told['losses']} losses; "
            f"{told['goals_for']:.1f} : {told['goals_against']:.1f} goals a match"
        )

    def swapped(self) -> "Series":
        """The same matches, as the away team tells them."""
        outcomes = self.outcomes.copy()
        for name in TEAM_COUNTS:
            outcomes[name] = self.outcomes[name][:, ::-1]
        return Series(outcomes)

    def means(self, side: int) -> dict[str, float]:
        """One team's means a match, besides its goals."""
        return {name: float(self.outcomes[name][:, side].mean()) for name in TEAM_COUNTS if name != "goals"}

    def fields(self) -> dict[str, float]:
        """Counts, and the home team's means a match."""
        outcomes, margins = self.outcomes, self.margins
        results = {"wins": margins > 0, "draws": margins == 0, "losses": margins < 0}
        low, high = wilson_interval(self.win_rate, len(outcomes))
        return {
            "matches": len(outcomes),
            **{name: int(result.sum()) for name, result in results.items()},
            "win_rate": self.win_rate,
            "win_rate_low": low,
            "win_rate_high": high,
            "goals_for": float(outcomes["goals"][:, HOME].mean()),
            "goals_against": float(outcomes["goals"][:, AWAY].mean()),
            **self.means(HOME),
            **{name: float(outcomes[name].mean()) for name in MATCH_COUNTS},
            "ticks": int(outcomes["ticks"].sum()),
        }


def play_series(
    teams: Sequence[Team],
    scenario: MatchScenario,
    matches: int,
    seed: int = 0,
    workers: Workers | None = None,
    told: Callable[[float], None] | None = None,
) -> Series:
    """`teams` are home and away. Each match depends only on them, the scenario, the seed and its number.

    `told` hears now and then how many matches have been played, with fractions for those that are still going on.
    """
    compiled = all(team.policy or team.built_in for team in teams)
    workers = (workers or Workers()) if compiled else Workers(1)
    # The radio and the referee keep the batch's time, so a lane plays only the match that it began with.
    batches = -(-matches // (LANES * workers.threads)) * workers.threads
    share = -(-matches // batches)
    played, stopped = dict.fromkeys(range(0, matches, share), 0.0), Event()

    def play(first: int) -> Records:
        batch, count = match_for(teams, scenario, seed), min(share, matches - first)
        batch.schedule(first, count)
        finished, playing = [np.empty(0, MATCH_OUTCOME)], set(range(count))
        while playing and not stopped.is_set():
            finished.append(_play_a_while(batch))
            playing -= set((finished[-1]["episode"] - first).tolist())
            time_left = len(playing) * (1 - share_played(batch.state(min(playing, default=0)), scenario))
            played[first] = max(played[first], count - time_left)
            if told:
                told(sum(played.values()))
        return np.concatenate(finished)

    try:
        return Series(np.sort(np.concatenate(workers.map(play, list(played))), order="episode"))
    finally:
        stopped.set()  # Ctrl-C reaches only this thread.


def share_played(state: WorldState, scenario: MatchScenario) -> float:
    return (state.half + min(state.clock_s / scenario.match.half_s, 1)) / 2


def _play_a_while(batch: MatchBatch) -> Records:
    if not batch.drivers:
        return batch.run(_TICKS_AT_A_TIME).copy()
    ended = [outcomes.copy() for _ in range(_TICKS_AT_A_TIME) if len(outcomes := batch.tick())]
    return np.concatenate([np.empty(0, MATCH_OUTCOME), *ended])
