"""Results of matches, as a person reads them."""

from collections.abc import Sequence

from trainer.league import Standing
from trainer.matches import Series
from trainer.world.outcomes import AWAY, HOME

_COUNT_WORDS = {
    "goals": "Goals",
    "own_goals": "Own goals",
    "kicks": "Kicks",
    "passes": "Passes",
    "held_ticks": "Seconds holding the ball",
    "sent_off": "Robots sent off",
    "multiple_defence": "Multiple defence",
}


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Line up a table: the first column on the left, and the others on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows]


def series_report(series: Series, names: Sequence[str], tick: float) -> list[str]:
    fields, interval = series.fields(), series.margin_interval
    digits = 1 if interval else 0
    lines = [f"{names[HOME]} {fields['goals_for']:.{digits}f} : {fields['goals_against']:.{digits}f} {names[AWAY]}"]
    if interval:
        lines[0] += f" (the average score of {fields['matches']:,} matches)"
        lines += [
            f"{names[HOME]} won {fields['wins']:,}, drew {fields['draws']:,} and lost {fields['losses']:,}.",
            f"Wins: {series.win_rate:.0%} (95% interval {fields['win_rate_low']:.0%} to {fields['win_rate_high']:.0%})",
            f"Goal difference: {series.margins.mean():+.1f} (95% interval {interval[0]:+.1f} to {interval[1]:+.1f})",
        ]
    rows = [["Per match" if interval else "In this match", *names]]
    for name, words in _COUNT_WORDS.items():
        means = series.outcomes[name].mean(axis=0) * (tick if name == "held_ticks" else 1)
        rows.append([words, *(f"{mean:.{digits}f}" for mean in means)])
    stuck, pushed = (f"{fields[call]:.{digits}f}" for call in ("lack_of_progress", "pushing"))
    calls = f"The referee moved the ball {stuck} times for lack of progress, and {pushed} times for pushing."
    return [*lines, "", *columns(rows), calls]


def league_report(standings: Sequence[Standing]) -> list[str]:
    table = [["Team", "Points", "Won", "Drawn", "Lost", "Wins (95% interval)", "Goals per match", "Sent off"]]
    scores = [["Goals per match against team", *(str(standing.rank) for standing in standings)]]
    for standing in standings:
        name, total = f"{standing.rank}. {standing.name}", standing.total.fields()
        table.append(
            [
                name,
                f"{standing.points:,}",
                *(f"{total[result]:,}" for result in ("wins", "draws", "losses")),
                f"{total['win_rate']:.0%} ({total['win_rate_low']:.0%} to {total['win_rate_high']:.0%})",
                _score(standing.total),
                f"{total['sent_off']:.1f}",
            ]
        )
        against = (standing.against.get(other.name) for other in standings)
        scores.append([name, *(_score(series) if series else "-" for series in against)])
    return [*columns(table), "", *columns(scores)]


def _score(series: Series) -> str:
    return " : ".join(f"{goals:.1f}" for goals in series.outcomes["goals"].mean(axis=0))
