"""`trainer eval`."""

import time
from pathlib import Path

import click

from onboard.support.cli import PATH, json_option, print_json, say
from onboard.support.files import refuse_to_overwrite
from onboard.support.shell import quoted
from trainer.commands import _options as options


@click.command(epilog="Example: trainer eval policy.msgpack --stress --plot stress.png")
@options.policy_argument
@options.scenario_option
@options.alone_option
@options.episodes_option(10_000)
@options.seed_option
@options.threads_option
@options.set_option
@click.option("--mirror", is_flag=True, help="Mirror the starts left to right.")
@click.option("--swap", is_flag=True, help="Give each role the other's start.")
@click.option("--baselines", is_flag=True, help="Also score a random and a scripted team.")
@click.option("--stress", is_flag=True, help="Show how the score falls with larger errors and with other keepers.")
@click.option("--plot", type=PATH, help="Run --stress, and draw its plot here.  [default: stress.png]")
@json_option
def command(
    policy_path: Path,
    scenario_name: str | None,
    alone: str | None,
    episodes: int,
    seed: int,
    threads: int | None,
    assignments: tuple[str, ...],
    mirror: bool,
    swap: bool,
    baselines: bool,
    stress: bool,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Score a policy on fresh episodes."""
    from onboard.brain.policy import Policy
    from trainer import variations
    from trainer.baselines import baseline_scores
    from trainer.evaluation import evaluate
    from trainer.pictures.formats import check_picture
    from trainer.scenarios import Scenario
    from trainer.scenarios.checks import other_kick_power
    from trainer.scores import Score
    from trainer.workers import Workers

    player, scenario = options.open_drill(policy_path, scenario_name, assignments)
    scenario = variations.mirrored(scenario) if mirror else scenario
    scenario = variations.swapped(scenario) if swap else scenario
    if isinstance(player.policy, Policy) and (cause := other_kick_power(scenario, player.policy)):
        say(f"This policy was trained for another kicker: {cause}. Train one for this kicker with `trainer fit`.")
    workers = Workers(threads)
    if plot := plot or (Path("stress.png") if stress else None):
        check_picture(plot)
        refuse_to_overwrite([plot], [policy_path])

    def score_in(world: Scenario, count: int = episodes) -> Score:
        return evaluate(player, world, count, seed, alone=alone, workers=workers)

    score_in(scenario, 1)  # Loads or compiles the world, which `seconds` leaves out.
    start = time.perf_counter()
    score = score_in(scenario)
    if as_json:
        print_json({**score.fields(), "seconds": time.perf_counter() - start})
    else:
        click.echo(f"{score}\nThe misses: {score.misses()}")
    for team, other in baseline_scores(scenario, episodes, seed, alone, workers) if baselines else ():
        print_json({"team": team, **other.fields()}) if as_json else click.echo(f"{team} team: {other}")
    if plot:
        from trainer.pictures.charts import draw_stress

        results = [(trial, score_in(trial.scenario)) for trial in variations.stress_trials(scenario)]
        for trial, result in results if as_json else ():
            print_json({"stress": trial.factor, "level": trial.level, **result.fields()})
        if not as_json:
            click.echo(variations.stress_table(results))
        draw_stress(plot, results)
        say(f"Wrote {plot}.")
    say(f"Next, through the robot's own vision and serial link: trainer rehearse {quoted(policy_path)}")
