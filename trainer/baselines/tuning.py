"""Search for a scripted team's best numbers: python -m trainer.baselines.tuning SCENARIO"""

from collections.abc import Iterator
from typing import Any

import click
import numpy as np

from onboard.support.errors import InputError
from trainer.baselines import script_for, scripted_score
from trainer.scenarios import Scenario, load_drill

FIRST_SEED = 1000
"""Reported scores use seeds below this."""
_POPULATION, _PARENTS, _ALONE_SHARE = 24, 6, 0.25


def search(scenario: Scenario, generations: int, episodes: int, spread: float) -> Iterator[tuple[float, Any]]:
    """Yield each generation's mean goal rate and the numbers so far. This is the cross-entropy method on their logs."""
    start, random = script_for(scenario).tuning, np.random.default_rng(FIRST_SEED)
    middle, spreads = np.log(start), np.full(len(start), spread)
    alone_episodes = round(episodes * _ALONE_SHARE)

    def goal_rate(logs: Any, seed: int) -> float:
        tuning = start._make(np.exp(logs).tolist())
        together = scripted_score(scenario, episodes - alone_episodes, seed, None, tuning)
        return (together + scripted_score(scenario, alone_episodes, seed, "shooter", tuning)).goal_rate

    for generation in range(generations):
        steps = random.normal(size=(_POPULATION // 2, len(start))) * spreads
        trials = middle + np.concatenate([steps, -steps])
        rates = np.array([goal_rate(trial, FIRST_SEED + generation) for trial in trials])
        parents = trials[np.argsort(rates)[-_PARENTS:]]
        spreads = np.sqrt(0.8 * spreads**2 + 0.2 * np.mean((parents - middle) ** 2, axis=0))
        middle = parents.mean(axis=0)
        yield float(rates.mean()), start._make(float(f"{value:.3g}") for value in np.exp(middle))


@click.command()
@click.argument("scenario")
@click.option("--generations", type=click.IntRange(1), default=20, show_default=True)
@click.option("--episodes", type=click.IntRange(4), default=800, show_default=True, help="For each trial.")
@click.option("--spread", type=click.FloatRange(0, 2), default=0.2, show_default=True, help="Of the first trials.")
def main(scenario: str, generations: int, episodes: int, spread: float) -> None:
    """Tune the scripted team for SCENARIO, from its present numbers."""
    try:
        for rate, tuning in search(load_drill(scenario), generations, episodes, spread):
            click.echo(f"{rate:.1%} {tuning}")
    except InputError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
