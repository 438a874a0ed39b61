"""How often `calibrate auto` succeeds, and how well it places the ball, on POV-Ray renders at random unknown poses.

Run from the repository's root: python -m benchmarks.auto
"""

import math
import tempfile
import time
from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits

from calibration.auto import calibrate_auto
from calibration.lines.field import load_field
from onboard.profile import Profile
from onboard.support.errors import InputError
from tests.calibration.renders import SHAPES
from tests.calibration.trial import anywhere, ball_errors, named, percentile_90, photos, random_rig, scattered_balls


def cell(degrees: float, share: float) -> str:
    return f"{degrees:.2f}°, {share:.1%}" if math.isfinite(degrees) else "over a tenth not found"


def measure(shape: str, rigs: int, seed: int, folder: Path) -> str:
    errors, seconds, within = [], [], []
    for index in range(rigs):
        rng = np.random.default_rng([seed, list(SHAPES).index(shape), index])
        rig = random_rig(shape, rng)
        pictures = photos(folder, rig, anywhere(rig, rng, 3)[: 2 + index % 2])
        start = time.process_time()
        try:
            fit = calibrate_auto(Profile(), load_field("junior"), named(pictures))
        except InputError as error:
            click.echo(f"{shape} {index}: {error}", err=True)
            continue
        seconds.append(time.process_time() - start)
        errors.append(ball_errors(folder, rig, fit.profile, scattered_balls(rig, rng, 1)))
        within += (errors[-1] <= (math.degrees(fit.bearing_error), fit.range_error)).all(axis=1).tolist()
    if not errors:
        return f"| {shape} | 0 of {rigs} |"
    balls = np.vstack(errors)
    worst = np.max([each[np.isfinite(each[:, 0])].max(axis=0) for each in errors], axis=0)
    cells = [shape, f"{len(errors)} of {rigs}", cell(*percentile_90(balls)), cell(*worst)]
    cells += [f"{np.isfinite(balls[:, 0]).sum()} of {len(balls)}", f"{np.mean(within):.0%}", f"{max(seconds):.1f} s"]
    return f"| {' | '.join(cells)} |"


@click.command(help=__doc__)
@click.option("--rigs", default=6, show_default=True, help="Robots of each shape. Each takes about five seconds.")
@click.option("--seed", default=0, show_default=True)
@click.option("--renders", type=click.Path(path_type=Path, file_okay=False, exists=True), help="Keep renders here.")
def main(rigs: int, seed: int, renders: Path | None) -> None:
    click.echo("| Mirror | Accepted | 90th percentile | Worst ball | Found | Within the stated error | Slowest |")
    click.echo("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1, "blas"):  # as in the commands
        for shape in SHAPES:
            click.echo(measure(shape, rigs, seed, renders or Path(folder)))


if __name__ == "__main__":
    main()
