"""How well `calibrate forward` and `lines` place the ball, and how long they and the page take, on POV-Ray renders.

Run from the repository's root: python -m benchmarks.geometry
"""

import math
import statistics
import tempfile
import time
import timeit
from dataclasses import replace
from pathlib import Path

import click
import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.running import run
from calibration.lines.field import load_field
from calibration.page.app import make_app
from calibration.page.feed import PhotoFeed
from calibration.page.session import EditSession
from onboard.images import write_image
from onboard.profile import load_profile, save_profile
from onboard.support.errors import InputError
from onboard.vision.geometry import Geometry
from tests.calibration.renders import SHAPES, Rig, Shot
from tests.calibration.trial import (
    AHEAD,
    POSES,
    ball_errors,
    calibrated,
    orange_blobs,
    percentile_90,
    photos,
    random_rig,
    scattered_balls,
    taught,
)


def random_poses(count: int, rng: np.random.Generator) -> list[tuple[float, ...]]:
    while True:
        poses = rng.uniform((-0.75, -0.55, 0), (0.75, 0.55, 360), (count, 3)).round(2)
        if np.linalg.norm(poses[0, :2] - poses[1, :2]) > 0.3:
            return [tuple(pose) for pose in poses.tolist()]


def measure(shape: str, rigs: int, rng: np.random.Generator, folder: Path) -> str:
    errors, relit, microseconds = [], [], []
    for index in range(rigs):
        rig = random_rig(shape, rng)
        poses, shots = random_poses(2 + index % 2, rng), scattered_balls(rig, rng, 2)
        try:
            profile = calibrated(folder, rig, rng, poses).profile
        except InputError as error:
            click.echo(f"{rig}: {error}", err=True)
            continue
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
    return f"| {' | '.join(cells)} | {np.median(microseconds):.1f} µs |"


def time_command(*words: object) -> str:
    done = run("calibrate", *words)
    return f"{done.seconds:.1f} s, {done.processor_seconds:.1f} s of processor"


def time_commands(profile: Path, ahead: Path, left: Path, views: list[Path], copies: int = 1) -> dict[str, str]:
    poses = [",".join(map(str, pose)) for pose in POSES]
    given = [word for view, pose in zip(views, poses, strict=True) for word in ("--view", view, pose)]
    return {
        "`calibrate forward --left`": time_command("forward", ahead, "--left", left, "--profile", profile),
        "`calibrate lines`": time_command("lines", *given * copies, "--profile", profile),
    }


def time_page(path: Path, pictures: list[Path], ball: tuple[float, float]) -> dict[str, str]:
    """The median of three of each request, with no network. `pictures` are the ball ahead, then the views."""
    profile = load_profile(path)
    client = make_app(EditSession(path, profile, PhotoFeed(pictures), load_field("junior")), "token").test_client()

    def time_request(address: str, fields: dict | None = None, then: str = "", repeats: int = 3) -> str:
        walls, processors = [], []
        for _ in range(repeats):
            wall, processor = time.perf_counter(), time.process_time()
            answer = client.open(f"/token/{address}", method="GET" if fields is None else "POST", json=fields)
            assert answer.status_code == 200, answer.text
            if then:
                client.get(f"/token/{then}")
            walls.append(time.perf_counter() - wall)
            processors.append(time.process_time() - processor)
        return f"{1000 * statistics.median(walls):,.0f} ms, {1000 * statistics.median(processors):,.0f} ms of processor"

    for frame, (x, y, heading) in enumerate(POSES, 1):
        client.post("/token/do/AddView", json={"frame": frame, "x": x, "y": y, "heading_deg": heading})
    client.get("/token/live?frame=0")
    teach = {"frame": 0, "pixel": ball, "name": "ball", "mode": "teach"}
    return {
        "Page: a frame with its mask": time_request("live"),
        "Page: a frame from above": time_request("live?above"),
        "Page: Download": time_request("photo.png"),
        "Page: tolerance": time_request("do/SetTolerance", {"tolerance": 1.1}, "live"),
        "Page: teach a colour": time_request("do/ClickColour", teach, "live"),
        "Page: find the mirror": time_request("do/FindMirror", {"frame": 0}, "live"),
        "Page: the ball is ahead": time_request("do/PlaceBall", {"frame": 0, "side": "ahead"}, "live"),
        "Page: fit the lines": time_request("do/FitLines", {}, "live?above", repeats=1),
        "Page: Save": time_request("do/Save", {}, repeats=1),
    }


def time_all(folder: Path, scale: float, copies: int = 1) -> dict[str, str]:
    """Larger photos are the same ones enlarged, and more views are the same three again."""
    rendered = photos(folder, Rig("hyperbola"), [Shot(balls=((90, 0.4),)), AHEAD, *map(Shot, POSES)])
    pictures = [cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC) for photo in rendered]
    left, ahead, *views = paths = [folder / f"{index}.png" for index in range(len(pictures))]
    for path, picture in zip(paths, pictures, strict=True):
        write_image(path, picture)
    profile = folder / f"{scale}-{copies}.toml"
    save_profile(profile, taught(pictures[1]))
    times = time_commands(profile, ahead, left, views, copies)
    return times if copies > 1 else times | time_page(profile, [ahead, *views], orange_blobs(pictures[1])[0][0])


def print_speed(folder: Path) -> None:
    usual, larger, more = time_all(folder, 1), time_all(folder, math.sqrt(10)), time_all(folder, 1, copies=10)
    click.echo("| | 640×480 | Ten times the pixels |\n|---|---|---|")
    for name, cell in usual.items():
        click.echo(f"| {name} | {cell} | {larger[name]} |")
    click.echo(f"| `calibrate lines`, {10 * len(POSES)} views | {more['`calibrate lines`']} | |")


def print_accuracy(folder: Path, rigs: int, seed: int) -> None:
    click.echo("| Mirror | Fitted | 90th percentile | Worst robot's | Found | Found at ±30% light | locate |")
    click.echo("|---" * 7 + "|")
    for index, shape in enumerate(SHAPES):
        click.echo(measure(shape, rigs, np.random.default_rng([seed, index]), folder))


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(["speed", "accuracy"]))
@click.option("--rigs", default=4, show_default=True, help="Robots of each shape. Each takes about ten seconds.")
@click.option("--seed", default=0, show_default=True)
def main(only: str | None, rigs: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1, "blas"):  # as in the commands
        if only != "accuracy":
            print_speed(Path(folder))
        if only != "speed":
            print_accuracy(Path(folder), rigs, seed)


if __name__ == "__main__":
    main()
