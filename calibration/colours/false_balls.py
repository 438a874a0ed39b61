"""Things in the teaching photo that the robot would mistake for the ball."""

import math

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.colours.region import Region, widened
from onboard.images import Image, size_of
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.finders.ball import Ball, BallFinder
from onboard.vision.geometry import Geometry
from onboard.vision.labels import CLEAR_BALL, FLOOR, Labeller
from onboard.vision.lattice import Lattice
from onboard.vision.settings import Colours, Mirror

_MOST_FALSE_BALLS = 4
_SECOND_BALL = 0.6  # A thing with this score is a second real ball, so the colours are not at fault.


def find_leds(image: Image, mirror: Mirror, colours: Colours, rest: Region) -> tuple[tuple[float, float, float], ...]:
    """Return circles round the small ball-coloured things at the edge of the robot's body."""
    lit = widened(rest & (Labeller(colours)(image) >= CLEAR_BALL), 2)
    spots = []
    for outline in cv2.findContours(lit.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), reach = cv2.minEnclosingCircle(outline)
        if math.dist((x, y), mirror.centre) + reach < 1.35 * mirror.inner_radius and reach < 0.2 * mirror.inner_radius:
            spots.append(_circle(x, y, reach))
    return tuple(spots[:16])


def without_false_balls(image: Image, mirror: Mirror, colours: Colours, ball: Region) -> Colours:
    """Return colours with which nothing beats the clicked `ball`, or refuse. Parts of the robot become blind spots."""
    geometry, clicked = Geometry(Profile(mirror=mirror)), widened(ball, 3)
    for _ in range(_MOST_FALSE_BALLS):
        lattice = Lattice(mirror, colours, size_of(image))
        seen = BallFinder(lattice, geometry, colours.ball_size).find(lattice.glance(image))
        if seen is None or clicked[int(seen.y), int(seen.x)]:
            return colours
        if not _is_on_the_robot(image, lattice, seen):
            if seen.score >= _SECOND_BALL:
                return colours
            break
        colours = replace(colours, blind_spots=(*colours.blind_spots, _circle(seen.x, seen.y, seen.width + 2)))
    assert seen
    raise InputError(
        "The click for the ball",
        "is not on the thing that looks most like a ball. "
        f"The robot would follow the thing at {seen.x:.0f},{seen.y:.0f}",
        "Put the ball on open floor, where the robot sees all of it, and take another photo.",
    )


def _is_on_the_robot(image: Image, lattice: Lattice, seen: Ball) -> bool:
    """Whether a thing is near the mirror's centre, with hardly any floor between the two."""
    mirror = lattice.mirror
    if math.dist((seen.x, seen.y), mirror.centre) > max(1.35 * mirror.inner_radius, 0.25 * mirror.outer_radius):
        return False
    x, y = np.linspace(mirror.centre, (seen.x, seen.y), 30).astype(int).T
    return bool(np.mean(lattice.label(image[y, x][None]) & FLOOR) < 0.25)


def _circle(x: float, y: float, reach: float) -> tuple[float, float, float]:
    return float(round(x)), float(round(y)), float(math.ceil(reach))
