"""How well `calibrate forward` and `lines` place the ball, on POV-Ray renders of randomly built robots.

Run from the repository's root: python -m benchmarks.geometry
"""

import tempfile
import time
import timeit
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from onboard.support.errors import InputError
from onboard.vision.geometry import Geometry
from tests.calibration.renders import SHAPES, Rig
from tests.calibration.trial import ball_errors, calibrated, percentile_90, scattered_balls


def random_rig(shape: str, rng: np.random.Generator) -> Rig:
    """Up to 3 mm off the lens's axis and 2.5° askew each way. The calibration is not told its height."""
    offset, tilt = (tuple(rng.uniform(-limit, limit, 2).round(4).tolist()) for limit in (0.003, 2.5))
    return Rig(shape, offset, tilt, roll=round(rng.uniform(0, 360)), height=round(rng.uniform(0.135, 0.165), 3))


def random_poses(count: int, rng: np.random.Generator) -> list[tuple[float, ...]]:
    while True:
        poses = rng.uniform((-0.75, -0.55, 0), (0.75, 0.55, 360), (count, 3)).round(2)
        if np.linalg.norm(poses[0, :2] - poses[1, :2]) > 0.3:
            return [tuple(pose) for pose in poses.tolist()]


def measure(shape: str, rigs: int, rng: np.random.Generator, folder: Path) -> str:
    errors, relit, seconds, microseconds = [], [], [], []
    for index in range(rigs):
        rig = random_rig(shape, rng)
        poses, shots = random_poses(2 + index % 2, rng), scattered_balls(rig, rng, 2)
        started = time.process_time()
        try:
            profile = calibrated(folder, rig, rng, poses).profile
        except InputError as error:
            click.echo(f"{rig}: {error}", err=True)
            continue
        seconds.append(time.process_time() - started)
        errors.append(ball_errors(folder, rig, profile, shots))
        relit.append(ball_errors(folder, rig, profile, [replace(shots[0], light=(0.7, 1.3)[index % 2])]))
        scope = {"locate": Geometry(profile).locate}
        microseconds.append(1000 * min(timeit.repeat("locate(400, 300, 0.021)", number=1000, globals=scope)))
    if not errors:
        return f"| {shape} | 0 of {rigs} |"
    cells = [shape, f"{len(errors)} of {rigs}"]
    for degrees, share in (percentile_90(np.vstack(errors)), np.max([percentile_90(each) for each in errors], axis=0)):
        cells.append(f"{degrees:.2f}°, {share:.1%}" if np.isfinite(degrees) else "over a tenth not found")
    cells += [f"{np.isfinite(balls[:, 0]).sum()} of {len(balls)}" for balls in map(np.vstack, (errors, relit))]
    return f"| {' | '.join(cells)} | {np.median(seconds):.1f} s | {np.median(microseconds):.1f} µs |"


@click.command(help=__doc__)
@click.option("--rigs", default=4, show_default=True, help="Robots of each shape. Each takes about ten seconds.")
@click.option("--seed", default=0, show_default=True)
def main(rigs: int, seed: int) -> None:
    click.echo(
        "| Mirror | Fitted | 90th percentile | Worst robot's | Found | Found at ±30% light | Calibrate | locate |"
    )
    click.echo("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for index, shape in enumerate(SHAPES):
            click.echo(measure(shape, rigs, np.random.default_rng([seed, index]), Path(folder)))


if __name__ == "__main__":
    main()
