"""Calibrate a rendered robot as a team would, then measure where it puts the ball."""

import math
from dataclasses import replace as changed

import cv2
import msgspec
import numpy as np

from calibration.auto import Photo
from calibration.colours import learn_colours
from calibration.forward import find_ball, with_ahead
from calibration.lines.field import load_field
from calibration.lines.fit import fit_lines
from calibration.lines.model import Pose, View
from calibration.mirror import find_mirror
from onboard.images import read_image
from onboard.profile import Profile
from onboard.vision.eye import Eye
from tests.calibration.renders import Rig, Shot, render_all

POSES = ((0, 0, 0), (0.6, 0.4, 100), (-0.55, -0.45, 215))
AHEAD = Shot(POSES[0], balls=((0, 0.4),))
NEAREST_M = {"cone": 0.36}
"""The cone shows nothing nearer."""


def random_rig(shape, rng):
    """Up to 3 mm off the lens's axis and 2.5° askew each way. The calibration is not told its height."""
    offset, tilt = (tuple(rng.uniform(-limit, limit, 2).round(4).tolist()) for limit in (0.003, 2.5))
    return Rig(shape, offset, tilt, roll=round(rng.uniform(0, 360)), height=round(rng.uniform(0.135, 0.165), 3))


def anywhere(rig, rng, count):
    """Shots for `calibrate auto`: the ball ahead, the ball roughly on the left, then no ball, each at a random pose."""
    shots = []
    while len(shots) < count:
        x, y, heading = rng.uniform((-0.9, -0.65, 0), (0.9, 0.65, 360)).round(2).tolist()
        distance = round(rng.uniform(NEAREST_M.get(rig.shape, 0.26) + 0.04, 0.5), 2)
        bearing = round(rng.uniform(78, 102)) if shots else 0
        way = math.radians(heading + bearing)
        if abs(x + distance * math.cos(way)) < 1.05 and abs(y + distance * math.sin(way)) < 0.85:
            shots.append(Shot((x, y, heading), ((bearing, distance),) if len(shots) < 2 else ()))
    return shots


def orange_blobs(image):
    """The middle and the outline's box of each ball, largest first, found with no help from the product."""
    blue, green, red = cv2.split(image.astype(np.float32))
    orange = (red > 45) & (green < 0.72 * red) & (blue < 0.45 * red)
    _, _, stats, middles = cv2.connectedComponentsWithStats(orange.astype(np.uint8))
    order = [index for index in 1 + np.argsort(-stats[1:, 4]) if stats[index, 4] >= 4]
    return [(tuple(middles[index].tolist()), stats[index, :4]) for index in order]


def taught(photo):
    """A profile with mirror, ball colour and forward, from one photo with the ball ahead."""
    mirror = find_mirror(photo)
    profile = Profile(mirror=mirror).for_picture(photo.shape[1::-1], "photo")
    profile = profile.with_here(colours=learn_colours(photo, mirror, {"ball": orange_blobs(photo)[0][0]}))
    forward = with_ahead(profile, find_ball(profile, photo, "photo"), "photo").forward
    return msgspec.structs.replace(profile, forward=msgspec.structs.replace(forward, left_checked=True))


def misplaced(pose, rng, metres=0.03, degrees=5):
    way = rng.uniform(0, math.tau)
    heading = pose[2] + degrees * rng.choice((-1, 1))
    return Pose(pose[0] + metres * math.cos(way), pose[1] + metres * math.sin(way), math.radians(heading))


def photos(folder, rig, shots):
    return [read_image(path) for path in render_all(folder, rig, shots)]


def named(pictures):
    return [Photo(f"photo {number}", picture) for number, picture in enumerate(pictures, 1)]


def calibrated(folder, rig, rng, poses=POSES, **wrong):
    ahead, *empty = photos(folder, rig, [AHEAD, *map(Shot, poses)])
    views = [View(f"view {i}", empty[i], misplaced(pose, rng, **wrong)) for i, pose in enumerate(poses)]
    return fit_lines(taught(ahead), load_field("junior"), views)


def scattered_balls(rig, rng, count):
    """Shots of balls all round the robot out to 1 m, on the carpet and clear of the struts."""
    shots = []
    for pose in ((0, 0, 20), (0.3, 0.2, 115), (-0.3, -0.2, 290), (0.1, -0.25, 200))[:count]:
        balls = []
        for bearing in np.arange(15, 360, 30) + rng.uniform(-4, 4, 12):
            way = math.radians(bearing + pose[2])
            distances = rng.permutation(np.linspace(NEAREST_M.get(rig.shape, 0.2), 1, 17))
            fits = (abs(pose[0] + distances * math.cos(way)) < 1.05) & (abs(pose[1] + distances * math.sin(way)) < 0.85)
            balls.append((round(float(bearing), 1), round(float(distances[fits][0]), 3)))
        shots.append(Shot(pose, tuple(balls)))
    return shots


def ball_errors(folder, rig, profile, shots):
    """Degrees of bearing and share of range by which `Eye` misses each ball. A ball not seen misses infinitely.

    One render holds many balls. Each is shown to the eye alone, pasted into the same scene without balls.
    """
    eye, errors = Eye(profile), []
    pictures = photos(folder, rig, [*shots, *(changed(shot, balls=()) for shot in shots)])
    for shot, full, empty in zip(shots, pictures, pictures[len(shots) :], strict=False):
        seen = []
        for _, (x, y, width, height) in orange_blobs(full):
            frame, box = empty.copy(), np.s_[max(y - 5, 0) : y + height + 5, max(x - 5, 0) : x + width + 5]
            frame[box] = full[box]
            seen.append(eye.see(frame).ball)
        for bearing, distance in shot.balls:
            misses = [
                (abs(math.remainder(math.degrees(ball.bearing) - bearing, 360)), abs(ball.range / distance - 1))
                for ball in seen
                if ball
            ]
            errors.append(min((miss for miss in misses if miss[0] < 10), default=(math.inf, math.inf)))
    return np.array(errors)


def percentile_90(errors):
    return np.percentile(errors, 90, axis=0, method="higher")
