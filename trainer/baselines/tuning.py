"""Search for a scripted team's best numbers: python -m trainer.baselines.tuning SCENARIO"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import click
import numpy as np

from onboard.players.scripts import script_class
from onboard.players.teams import Team
from onboard.support.errors import InputError
from trainer.baselines import script_for, scripted_score, scripted_team
from trainer.matches import play_series
from trainer.scenarios import AnyScenario, MatchScenario, Scenario, changed, load_scenario

FIRST_SEED = 1000
"""Reported scores use seeds below this."""
_POPULATION, _PARENTS, _ALONE_SHARE = 24, 6, 0.25
_RIVALS = "wall", "hider", "chasers"
_SHORT_MATCH = {"match.half_s": 30.0, "match.restart_s": 0.0}
_SENDING_OFF = 0.5
"""In goals. A short match ends before a penalty has cost all that it would."""


def _goal_rate(scenario: Scenario, episodes: int, generation: int, present: Any, tuning: Any) -> float:
    alone, seed = round(episodes * _ALONE_SHARE), FIRST_SEED + generation
    together = scripted_score(scenario, episodes - alone, seed, None, tuning)
    return (together + scripted_score(scenario, alone, seed, "shooter", tuning)).goal_rate


def _goal_share(scenario: MatchScenario, matches: int, generation: int, present: Any, tuning: Any) -> float:
    """Half the matches are against the script's present self, and half against the other scripts in turn."""
    name, short, won, lost = _RIVALS[generation % len(_RIVALS)], changed(scenario, _SHORT_MATCH), 0.0, 0.0
    for rival in scripted_team(scenario, present), Team(name, script_class(name), built_in=True):
        series = play_series([scripted_team(scenario, tuning), rival], short, matches // 2, FIRST_SEED + generation)
        means = series.fields()
        won, lost = won + means["goals_for"], lost + means["goals_against"] + _SENDING_OFF * means["sent_off"]
    return won / (won + lost) if won else 0.0


def search(scenario: AnyScenario, generations: int, episodes: int, spread: float) -> Iterator[tuple[float, Any]]:
    """Yield each generation's mean score and the numbers so far. This is the cross-entropy method on their logs.

    The score is the goal rate in a drill, and the team's share of the goals in a match.
    """
    tuning, random = script_class(script_for(scenario)).TUNING, np.random.default_rng(FIRST_SEED)
    middle, spreads = np.log(tuning), np.full(len(tuning), spread)
    score = partial(_goal_rate, scenario) if isinstance(scenario, Scenario) else partial(_goal_share, scenario)
    for generation in range(generations):
        steps = random.normal(size=(_POPULATION // 2, len(tuning))) * spreads
        trials = middle + np.concatenate([steps, -steps])
        rates = np.array(
            [score(episodes, generation, tuning, tuning._make(trial.tolist())) for trial in np.exp(trials)]
        )
        parents = trials[np.argsort(rates)[-_PARENTS:]]
        spreads = np.sqrt(0.8 * spreads**2 + 0.2 * np.mean((parents - middle) ** 2, axis=0))
        middle = parents.mean(axis=0)
        tuning = tuning._make(float(f"{value:.3g}") for value in np.exp(middle))
        yield float(rates.mean()), tuning


@click.command()
@click.argument("scenario")
@click.option("--generations", type=click.IntRange(1), default=20, show_default=True)
@click.option("--episodes", type=click.IntRange(4), help="For each trial.  [default: 800, or 32 one-minute matches]")
@click.option("--spread", type=click.FloatRange(0, 2), default=0.2, show_default=True, help="Of the first trials.")
def main(scenario: str, generations: int, episodes: int | None, spread: float) -> None:
    """Tune the scripted team for SCENARIO, from its present numbers."""
    try:
        world = load_scenario(scenario)
        for rate, tuning in search(
            world, generations, episodes or (800 if isinstance(world, Scenario) else 32), spread
        ):
            click.echo(f"{rate:.1%} {tuning}")
    except InputError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
