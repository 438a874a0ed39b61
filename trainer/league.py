"""Every team against every other, ranked as at a tournament."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from onboard.players.teams import Team
from trainer.matches import Series, play_series
from trainer.scenarios import MatchScenario
from trainer.workers import Workers

_WIN_POINTS, _DRAW_POINTS = 3, 1


class Standing(NamedTuple):
    """In each series, this team is the home team."""

    rank: int
    name: str
    points: int
    total: Series
    against: dict[str, Series]


def play_league(
    teams: Sequence[Team],
    scenario: MatchScenario,
    matches: int,
    seed: int = 0,
    workers: Workers | None = None,
    on_progress: Callable[[float], None] = lambda played: None,
) -> list[Standing]:
    """Each pair plays `matches`. The teams need different names. Their order does not affect the result."""
    teams = sorted(teams, key=lambda team: team.name)
    results: dict[str, dict[str, Series]] = {team.name: {} for team in teams}
    before = 0

    def report(played: float) -> None:
        on_progress(before + played)

    for home, away in combinations(teams, 2):
        series = play_series((home, away), scenario, matches, seed, workers, report)
        results[home.name][away.name], results[away.name][home.name] = series, series.swapped()
        before += matches
    return ranked(results)


def ranked(results: dict[str, dict[str, Series]]) -> list[Standing]:
    """By points, then by goal difference, then by goals scored."""
    standings = []
    for name, against in results.items():
        total = Series(np.concatenate([series.outcomes for series in against.values()]))
        points = _WIN_POINTS * np.sum(total.margins > 0) + _DRAW_POINTS * np.sum(total.margins == 0)
        standings.append(Standing(0, name, int(points), total, against))
    standings.sort(key=lambda s: (-s.points, -s.total.margins.sum(), -s.total.fields()["goals_for"]))
    return [standing._replace(rank=rank) for rank, standing in enumerate(standings, 1)]
