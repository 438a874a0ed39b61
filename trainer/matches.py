"""A series of matches between two teams, and its statistics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from onboard.players.teams import Team
from trainer.compiler.records import LANES, Records
from trainer.scenarios import MatchScenario
from trainer.workers import Workers
from trainer.world.outcomes import AWAY, HOME, MATCH_COUNTS, TEAM_COUNTS
from trainer.world.teams import match_for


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

    def fields(self) -> dict[str, float]:
        """Counts, and the home team's means a match."""
        outcomes, margins = self.outcomes, self.margins
        results = {"wins": margins > 0, "draws": margins == 0, "losses": margins < 0}
        return {
            "matches": len(outcomes),
            **{name: int(result.sum()) for name, result in results.items()},
            "win_rate": self.win_rate,
            "goals_for": float(outcomes["goals"][:, HOME].mean()),
            "goals_against": float(outcomes["goals"][:, AWAY].mean()),
            **{name: float(outcomes[name][:, HOME].mean()) for name in TEAM_COUNTS if name != "goals"},
            **{name: float(outcomes[name].mean()) for name in MATCH_COUNTS},
            "ticks": int(outcomes["ticks"].sum()),
        }


def play_series(
    teams: Sequence[Team], scenario: MatchScenario, matches: int, seed: int = 0, workers: Workers | None = None
) -> Series:
    """`teams` are home and away. Each match depends only on them, the scenario, the seed and its number."""
    compiled = all(team.policy or team.built_in for team in teams)
    workers = (workers or Workers()) if compiled else Workers(1)
    # The radio and the referee keep the batch's time, so a lane plays only the match that it began with.
    batches = -(-matches // (LANES * workers.threads)) * workers.threads
    share = -(-matches // batches)

    def play(first: int) -> Records:
        batch = match_for(teams, scenario, seed)
        batch.schedule(first, min(share, matches - first))
        return batch.play(share).copy()

    return Series(np.sort(np.concatenate(workers.map(play, range(0, matches, share))), order="episode"))
