"""Train with default settings on five seeds, and print the tables of docs/reference/results.md.

Run: python -m benchmarks.learning [SCENARIO:METHOD ...] [--seeds N] [--keep FOLDER]
"""

import tempfile
from pathlib import Path

import click

from benchmarks.running import run

CASES = ("midsize:reinforce", "midsize:async-q", "junior:reinforce", "junior-open:reinforce")
VARIATIONS = ("--alone=passer", "--alone=shooter", "--mirror", "--swap")
# Nothing is trained, chosen or tuned on this seed.
FRESH = ("--seed", 999, "--json")


@click.command(help=__doc__)
@click.argument("cases", nargs=-1)
@click.option("--seeds", default=5)
@click.option("--keep", type=click.Path(path_type=Path, resolve_path=True), help="Keep the policies in this folder.")
def main(cases: tuple[str, ...], seeds: int, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases or CASES:
            scenario, method = case.split(":")
            for seed in range(seeds):
                path = (keep or Path(scratch)) / f"{scenario}-{method}-{seed}.msgpack"
                fit = run("trainer", "fit", scenario, "--method", method, "--seed", seed, "--out", path)
                score = run("trainer", "eval", path, *FRESH).objects[0]
                print(
                    f"{case} seed {seed}: {score['goal_rate']:.2%} goals, "
                    f"{score['foul_rate'] + score['collision_rate']:.2%} fouls and collisions, {fit.seconds:.0f} s "
                    f"({fit.processor_seconds:.0f} processor seconds), {path.stat().st_size / 1000:.0f} KB",
                    flush=True,
                )
                for flag in VARIATIONS:
                    print(f"    {flag}: {run('trainer', 'eval', path, flag, *FRESH).objects[0]['goal_rate']:.1%}")
            for team in run("trainer", "eval", path, "--baselines", *FRESH).objects[1:]:
                print(f"{scenario}, {team['team']} team: {team['goal_rate']:.2%} goals", flush=True)


if __name__ == "__main__":
    main()
