"""Time vision beside the usual OpenCV pipeline, and measure how often it is right.

Run from the repository's root: python -m benchmarks.vision [--real FOLDER] [--only robots]
"""

import math
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import click
import cv2
import numpy as np
from msgspec.structs import replace

from calibration.mirror import find_mirror
from onboard.images import read_image
from onboard.vision.eye import Eye
from tests.vision.opponents import BUILDS, GREYS, HUES, RIGS, calibrated_eye, is_of, judge, played
from tests.vision.real import cluttered_marks, frame_sets, marks, roughly_ranged, taught_profile
from tests.vision.world import JUNIOR, MIDSIZE, ORANGE, Rig, scatter

FRAMES = 120  # Each in memory of its own: over 100 MB in all, so that none stays in a cache.
ROUNDS = 3
PACED_FRAMES = 60
HSV_BOXES = [((low, 90, 60), (high, 255, 255)) for low, high in ((3, 18), (20, 35), (95, 120), (140, 170))]
KERNEL = np.ones((3, 3), np.uint8)
CHANGES = {
    "as taken": {},
    "30% darker": {"gain": (0.7,) * 3},
    "30% brighter": {"gain": (1.3,) * 3},
    "red up 5%, blue down 5%": {"gain": (0.95, 1, 1.05)},
    "blue up 5%, red down 5%": {"gain": (1.05, 1, 0.95)},
    "clicks moved by (3, -3)": {"nudge": (3, -3)},
    "scaled by 0.6": {"scale": 0.6},
    "scaled by 1.5": {"scale": 1.5},
}


def usual_pipeline(shape):
    """The pipeline at its best: its buffers are made once, which spares it the page faults of large arrays."""
    blurred, hsv, raw, mask = (np.empty(size, np.uint8) for size in (shape, shape, shape[:2], shape[:2]))

    def see(frame):
        cv2.cvtColor(cv2.GaussianBlur(frame, (5, 5), 0, blurred), cv2.COLOR_BGR2HSV, hsv)
        found = []
        for low, high in HSV_BOXES:
            cv2.morphologyEx(cv2.inRange(hsv, low, high, raw), cv2.MORPH_OPEN, KERNEL, mask)
            contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            found.append(max(contours, key=cv2.contourArea, default=None))
        return found

    return see


def milliseconds(sees, frames):
    """Return each function's median processor time a frame, in the quietest of several rounds taken in turn."""
    frames = [frames[index % len(frames)].copy() for index in range(FRAMES)]
    best = [math.inf] * len(sees)
    for _ in range(ROUNDS):
        for index, see in enumerate(sees):
            times = []
            for frame in frames:
                start = time.thread_time()
                see(frame)
                times.append(time.thread_time() - start)
            best[index] = min(best[index], 1000 * statistics.median(times))
    return best


def paced_milliseconds(sees, frames):
    """Return each function's median processor time when it waits for every frame, so that the caches go cold."""
    times = [[] for _ in sees]
    for index in range(PACED_FRAMES):
        for see, taken in zip(sees, times, strict=True):
            frame = frames[index % len(frames)].copy()
            time.sleep(1 / 30)
            start = time.thread_time()
            see(frame)
            taken.append(time.thread_time() - start)
    return [1000 * statistics.median(taken) for taken in times]


def race(name, eye, frames):
    sees, size = [eye.see, usual_pipeline(frames[0].shape)], "{1}x{0}".format(*frames[0].shape)
    results = {"flat out": milliseconds(sees, frames), "at 30 a second": paced_milliseconds(sees, frames)}
    said = (
        f"{how} {ours:.2f} ms, usual {usual:.2f}: {usual / ours:4.1f} times" for how, (ours, usual) in results.items()
    )
    print(f"{name:16} {size:9}", "; ".join(said), flush=True)
    return results["flat out"][0]


def speckled(frame, share, side, rng):
    dots = (rng.random((frame.shape[0] // side, frame.shape[1] // side)) < share).repeat(side, 0).repeat(side, 1)
    return np.where(dots[..., None], np.uint8(ORANGE), frame)


def time_rendered(rng):
    for scale in (1, 2):
        rig = Rig(**vars(JUNIOR) | {"scale": scale})
        profile, frames = rig.profile(), [rig.photo(**scatter(rig, rng)) for _ in range(30 // scale)]
        ball_only = profile.with_here(colours=replace(profile.here.colours, yellow=(), blue=(), marker=()))
        for name, eye in (("rendered", Eye(profile)), ("ball only", Eye(ball_only))):
            normal = race(name, eye, frames)
            worst, share, side = max(
                (milliseconds([eye.see], [speckled(frame, share, side, rng) for frame in frames[:5]])[0], share, side)
                for share in (0.003, 0.02, 0.1, 0.3, 0.5, 0.9)
                for side in (1, 4, 8)
            )
            print(f"  worst speckle, {share:.1%} in {side}-pixel dots: {worst / normal:.1f} times a normal frame")


def time_real(data):
    for teach, labels in frame_sets(data):
        photos = [read_image(label["file"]) for label in [teach, *labels]]
        for width, height in ((640, 480), (1280, 960)):
            scale = min(width / photos[0].shape[1], height / photos[0].shape[0])
            zoom = np.float32([[scale, 0, 0], [0, scale, 0]])
            frames = [cv2.warpAffine(photo, zoom, (width, height)) for photo in photos]
            mirror = find_mirror(photos[0])
            centre, inner, outer = (
                np.multiply(size, scale) for size in (mirror.centre, mirror.inner_radius, mirror.outer_radius)
            )
            mirror = replace(
                mirror, centre=tuple(centre.tolist()), inner_radius=float(inner), outer_radius=float(outer)
            )
            clicks = {name: (x * scale, y * scale) for name, (x, y) in teach["clicks"].items()}
            profile = roughly_ranged(taught_profile(frames[0], clicks, mirror), teach, scale)
            race(teach["file"].parent.name, Eye(profile), frames)


def mark_real(data):
    for name, change in CHANGES.items():
        count = Counter(mark for teach, frames in frame_sets(data) for mark in marks(teach, frames, **change))
        kinds = ("centre", "ball", "goal")
        print(f"{name:25}", ", ".join(f"{k} {count[k, True]}/{count[k, True] + count[k, False]}" for k in kinds))
    right = [mark for teach, frames in frame_sets(data) for mark in cluttered_marks(teach, frames, tries=6)]
    print(f"beside an obstacle, with a spare ball: ball {sum(right)}/{len(right)}")


def mark_rendered(rng, scenes=200):
    """Errors of ball and teammate at random places and in changing light, whether or not something hides them."""
    for name, rig in (("junior", JUNIOR), ("midsize", MIDSIZE)):
        eye, errors = Eye(rig.profile()), defaultdict(list)
        for _ in range(scenes):
            play = scatter(rig, rng)
            scene = eye.see(rig.photo(**play, light=rng.uniform(0.7, 1.3)))
            for thing, seen in (("ball", scene.ball), ("mate", scene.marker)):
                if seen:
                    x, y = play[thing]
                    turn = math.remainder(seen.bearing + play["heading"] - math.atan2(y, x), math.tau)
                    errors[thing].append((abs(math.degrees(turn)), abs(seen.range / math.hypot(x, y) - 1)))
        for thing, rows in errors.items():
            turn, share = np.percentile(rows, 90, axis=0)
            print(f"{name} {thing}: seen in {len(rows)}/{scenes}, 90th percentile {turn:.1f} deg and {share:.1%}")


def mark_robots(folder, seed, scenes=100):
    """The share of robots in clear view that are found, and their errors, on POV-Ray renders of each mirror."""
    rows, false = [], []
    for number, rig in enumerate(RIGS):
        eye = calibrated_eye(folder, rig)
        judged = [
            judge(robots, eye.see(photo).robots) for photo, _, robots in played(folder, rig, seed + number, scenes)
        ]
        own = [row for clear, _ in judged for row in clear]
        near = [gap <= 0.1 for robot, _, gap in own if robot.distance <= 0.7]
        rows, false = rows + own, false + [bool(wrong) for _, wrong in judged]
        print(f"{rig.shape}: {sum(near)}/{len(near)} within 0.7 m, false in {sum(false[-scenes:])}/{scenes} frames")
    for least, most in pairwise((0, 0.4, 0.7, 0.85, 1.0, 1.2)):
        band = [row for row in rows if least < row[0].distance <= most]
        seen = [(robot, sighting) for robot, sighting, _ in band if sighting and is_of(robot, sighting)]
        shares = np.array([sighting.range / robot.distance - 1 for robot, sighting in seen])
        turns = [math.remainder(math.degrees(sighting.bearing) - robot.bearing, 360) for robot, sighting in seen]
        print(
            f"{least} to {most} m: {len(band)} robots, {len(seen) / len(band):.0%} seen,",
            f"{np.mean([gap <= 0.1 for _, _, gap in band]):.0%} within 0.1 m;",
            f"range {shares.mean():+.1%} ± {shares.std():.1%}, bearing ± {np.std(turns):.1f} deg",
        )
    near = [(robot, gap <= 0.1) for robot, _, gap in rows if robot.distance <= 0.7]
    for kind in (*GREYS, *HUES, *BUILDS):
        found = [right for robot, right in near if kind in (robot.colour, robot.build)]
        print(f"{kind} {sum(found)}/{len(found)}", end=", ")
    print(f"all {sum(right for _, right in near)}/{len(near)}; a false robot in {sum(false)}/{len(false)} frames")


@click.command(help=__doc__)
@click.option("--real", type=click.Path(exists=True, path_type=Path), help="A folder that holds frames/labels.json.")
@click.option("--renders", type=click.Path(exists=True, path_type=Path), help="A folder to keep POV-Ray's renders in.")
@click.option("--seed", default=100, help="For the rendered robots.")
@click.option("--only", type=click.Choice(["speed", "accuracy", "robots"]))
def main(real, renders, seed, only):
    cv2.setNumThreads(1)
    if only in (None, "speed"):
        time_rendered(np.random.default_rng(0))
        if real:
            time_real(real)
    if only in (None, "accuracy"):
        mark_rendered(np.random.default_rng(1))
        if real:
            mark_real(real)
    if only == "robots" or (renders and not only):
        with tempfile.TemporaryDirectory() as scratch:
            mark_robots(renders or Path(scratch), seed)


if __name__ == "__main__":
    main()
