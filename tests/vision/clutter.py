"""Real frames made harder, in the ways that a match does it."""

import math

import cv2
import numpy as np


def _polar(mirror, angle, radius):
    return np.add(mirror.centre, (radius * math.cos(angle), radius * math.sin(angle)))


def _blend(photo, mask, paint, blur):
    share = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), blur)[..., None]
    return (photo * (1 - share) + paint * share).astype(np.uint8)


def beside_an_obstacle(photo, ball, rng):
    """Put a dark thing, with its shadow, against the ball. It hides up to a quarter of the ball's width."""
    size, way = ball["diameter_px"], rng.uniform(0, math.tau)
    radius = size * rng.uniform(1, 2)
    x, y = np.add(ball["pixel"], (radius + size * rng.uniform(0.25, 0.55)) * np.array([math.cos(way), math.sin(way)]))
    rows, columns = np.ogrid[: photo.shape[0], : photo.shape[1]]
    gap = np.hypot(columns - x, rows - y) - radius
    clipped = photo.max(axis=2, keepdims=True) > 220  # How these would look in less light is not known.
    photo = _blend(photo, gap < 0.6 * size, np.where(clipped, photo, photo * rng.uniform(0.45, 0.9)), 0.2 * size)
    return _blend(photo, gap < 0, np.float32([22, 20, 20]), 0.7)


def with_a_spare_ball(photo, source, ball, mirror, floor, rng):
    """Copy the ball from `source`, smaller, to the far edge of the carpet. If the ball is at the edge, do nothing."""
    (x, y), size = ball["pixel"], ball["diameter_px"]
    out, way = math.dist((x, y), mirror.centre), math.atan2(y - mirror.centre[1], x - mirror.centre[0])
    floor = cv2.erode(floor.astype(np.uint8), np.ones((5, 5), np.uint8))
    for turn in rng.uniform(1, math.tau - 1, 20):
        ray = [_polar(mirror, way + turn, radius).astype(int) for radius in range(int(1.2 * out), 500)]
        on_floor = [
            p for p in ray if 10 < p[0] < floor.shape[1] - 10 and 10 < p[1] < len(floor) - 10 and floor[p[1], p[0]]
        ]
        if len(on_floor) > 3:
            scale = rng.uniform(0.4, 0.65)
            move = cv2.getRotationMatrix2D((x, y), -math.degrees(turn), scale)
            move[:, 2] += on_floor[-1] - (x, y)
            disc = cv2.circle(np.zeros_like(floor), tuple(on_floor[-1].tolist()), round(scale * size / 2), 1, -1)
            return _blend(photo, disc, cv2.warpAffine(source, move, floor.shape[::-1]), 0.5)
    return photo
