"""Measure the MuJoCo robots, train in our world on those numbers, and play the table in MuJoCo."""

from pathlib import Path

import click

from benchmarks.foreign import identified
from benchmarks.mujoco_transfer.match import MujocoDrill
from benchmarks.mujoco_transfer.measuring import measure
from onboard.brain.policy import load_policy, save_policy
from onboard.support.errors import InputError
from trainer.evaluation import evaluate
from trainer.fitting import fit
from trainer.identification import report
from trainer.scenarios import changed, load_drill

_TARGET = 0.93
_TRAINING = {"learners.reinforce.episodes": 1_200_000}
"""Twice the usual number, because a robot with weak motors is harder to steer."""


@click.command(help=__doc__)
@click.option("--episodes", type=click.IntRange(1), default=400, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--policy", "given", type=click.Path(exists=True, path_type=Path), help="Play this one, and train none.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the policy.")
def main(episodes: int, seed: int, given: Path | None, out: Path | None) -> None:
    if given:
        policy = load_policy(given)
    else:
        base = load_drill("midsize")
        findings = identified(measure(base, seed), base).findings
        click.echo(report.table(findings, base))
        policy = fit(changed(base, report.changes_of(findings, base) | _TRAINING), seed=seed)
    if out:
        save_policy(out, policy)
    click.echo(f"In our world: {evaluate(policy, seed=seed)}")
    score = MujocoDrill(policy, seed).score(episodes)
    click.echo(f"In MuJoCo: {score}\nThe misses: {score.misses()}")
    if score.goal_rate < _TARGET:
        raise click.ClickException(f"under the target of {_TARGET:.0%}")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        raise SystemExit(f"Error: {error}") from None
