"""Rehearse `onboard measure` on robots with hidden, random numbers, and see what `identify` gives back."""

import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import click
import numpy as np

from onboard.players.teams import as_team, open_team
from trainer.fitting import fit
from trainer.identification import identify, report
from trainer.identification.trace import read_trace
from trainer.matches import play_series
from trainer.rehearsal.measuring import plan_measuring, rehearse_measuring
from trainer.scenarios import AnyScenario, as_match, load_scenario

EXACT = {f"errors.{name}": 0 for name in ("speed", "kick", "friction", "acceleration")}
GENEROUS_LIMITS = {"robot.speed": 1.8, "robot.turn_rate": 8}
_OPPONENT, _MATCHES = "striker-keeper", 128
_ABSOLUTE = ("robot.lag", "delay", "lag + delay", "ball.friction", "ball.wall_bounce", "ball.robot_bounce")


def hidden_numbers(seed: int) -> dict[str, Any]:
    uniform = np.random.default_rng(seed).uniform
    grip, delay = uniform(1.5, 5), int(uniform(1, 4.99))
    spans = {
        "robot.speed": (0.8, 1.7),
        "robot.turn_rate": (3, 7.5),
        "robot.lag": (0.06, 0.2),
        "robot.acceleration": (3, 7),
        "kicker.speed": (1.8, 3.8),
        "ball.friction": (0.02, 0.15),
        "ball.drag": (0.3, 0.9),
        "ball.wall_bounce": (0.4, 0.75),
        "ball.robot_bounce": (0.2, 0.5),
    }
    numbers = {name: uniform(*span) for name, span in spans.items()}
    return numbers | {"dribbler.grip": [grip, grip], "errors.delay_ticks": [delay, delay]}


def hidden_robot(seed: int) -> AnyScenario:
    return load_scenario("junior-match", EXACT | hidden_numbers(seed))


def compare_policies(seed: int, measured: dict[str, Any], episodes: int) -> None:
    """Train on what was measured and on the truth. Both then play with the true robot."""
    truth = hidden_numbers(seed)
    delay = truth["errors.delay_ticks"][0]
    truth["errors.delay_ticks"] = [delay - 1, delay + 1]  # As wide as the base's, like the measured one.
    for name, numbers in (("measured", measured), ("true", truth)):
        policy = fit(load_scenario("junior-match", numbers | {"learners.self-play.episodes": episodes}), seed=seed)
        series = play_series((as_team(policy), open_team(_OPPONENT)), as_match(hidden_robot(seed)), _MATCHES)
        click.echo(f"Robot {seed}, trained on the {name} numbers: {series.win_rate:.1%}. {series}")


def true_numbers(real: AnyScenario) -> dict[str, float]:
    robot, ball, delay = real.robot, real.ball, real.setup().delay
    return {
        **{f"robot.{name}": getattr(robot, name) for name in ("speed", "turn_rate", "acceleration", "lag")},
        "delay": delay,
        "lag + delay": robot.lag + delay,
        "kicker.speed": real.kicker.speed,
        "slowing at 1 m/s": ball.friction + ball.drag,
        **{f"ball.{name}": getattr(ball, name) for name in ("friction", "drag", "wall_bounce", "robot_bounce")},
        "dribbler.grip": real.dribbler.grip[0],
    }


@click.command(help=__doc__)
@click.option("--robots", type=click.IntRange(1), default=10, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=100, show_default=True, help="The first robot's.")
@click.option("--logs", type=click.Path(path_type=Path), help="Keep the logs here, and use those that are there.")
@click.option("--policies", type=click.IntRange(0), default=0, help="Train and compare policies for so many robots.")
@click.option("--episodes", type=click.IntRange(1), default=60_000, show_default=True, help="Of each training.")
def main(robots: int, seed: int, logs: Path | None, policies: int, episodes: int) -> None:
    base, plan = load_scenario("junior-match"), None
    errors, held = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(seed, seed + robots):
            real, folder = hidden_robot(number), (logs or Path(scratch)) / f"r{number}"
            if not (paths := sorted(folder.glob("*.mcap"))):
                plan = plan or plan_measuring(load_scenario("junior-match", GENEROUS_LIMITS))
                paths = [rehearse_measuring(plan._replace(seed=number), real, folder)]
            findings = identify(read_trace(paths), base).findings
            if number < seed + policies:
                compare_policies(number, report.changes_of(findings, base), episodes)
            for name, truth in true_numbers(real).items():
                if found := findings[name].estimate:
                    errors[name].append(abs(found.value - truth) / (1 if name in _ABSOLUTE else truth))
                    held[name].append(found.low <= truth <= found.high)
    click.echo(f"{'':20}{'told':>6}{'median error':>14}{'worst':>8}{'interval holds':>16}")
    for name in filter(errors.get, true_numbers(base)):
        middle, worst = (
            f"{size:.3f}" if name in _ABSOLUTE else f"{size:.1%}" for size in np.quantile(errors[name], [0.5, 1])
        )
        click.echo(f"{name:20}{len(errors[name]):6}{middle:>14}{worst:>8}{sum(held[name]):16}")
    click.echo(f"{sum(map(sum, held.values()))} of {sum(map(len, held.values()))} intervals hold the truth.")


if __name__ == "__main__":
    main()
