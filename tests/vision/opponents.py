"""Robots of many colours and builds on the junior field, drawn by POV-Ray, and how well they are found."""

import colorsys
import math
from typing import NamedTuple

import numpy as np

from calibration.colours import learn_colours
from onboard.vision.eye import Eye
from onboard.vision.geometry import Geometry
from tests.calibration.renders import Rig, Shot, at
from tests.calibration.trial import calibrated, photos

RIGS = Rig("hyperbola"), Rig("sphere", tilt=(-1, 0.5), height=0.17), Rig("cone", tilt=(0.5, -0.5), roll=-70)
GREYS = {"black": 0.08, "carbon": 0.2, "aluminium": 0.65, "white": 0.93}
HUES = {"red": 355, "green": 140, "purple": 285, "pink": 325}
BUILDS = ("plates", "frame", "shell", "box")


class Robot(NamedTuple):
    bearing: float
    """Degrees."""
    distance: float
    radius: float
    colour: str
    build: str
    solid: str
    """In POV-Ray's language."""

    @property
    def half_angle(self):
        return math.degrees(math.asin(self.radius / self.distance))


def _paint(colour, rng):
    if colour in GREYS:
        rgb = [GREYS[colour] * rng.uniform(0.9, 1.07)] * 3
    else:
        rgb = colorsys.hsv_to_rgb((HUES[colour] + rng.uniform(-8, 8)) / 360 % 1, *rng.uniform((0.6, 0.4), (0.95, 0.9)))
    return "pigment {{ srgb <{:.2f},{:.2f},{:.2f}> }} finish {{ specular 0.3 }}".format(*rgb)


def _solid(build, colour, radius, rng):
    """Wheels and motors under a deck, and above it plates on posts, a shell or a box. Most carry a mirror's tube."""
    paint, dark = _paint(colour, rng), _paint("black", rng)
    clearance, wheel, top = rng.uniform((0.006, 0.022, 0.09), (0.02, 0.03, 0.15))
    parts = []
    for turn in np.linspace(0, 360, rng.integers(3, 5), endpoint=False):
        hub = _paint(rng.choice(["black", "aluminium"]), rng)
        parts.append(f"cylinder {{ {at(turn, radius - 0.02, wheel)},{at(turn, radius - 0.006, wheel)},{wheel} {hub} }}")
        parts.append(f"cylinder {{ {at(turn, 0.02, wheel)},{at(turn, radius - 0.02, wheel)},0.011 {dark} }}")
        parts.append(f"cylinder {{ {at(turn + 40, radius - 0.01, 0.02)},{at(turn + 40, radius - 0.01, top)},0.003 }}")
    if build == "shell":
        parts.append(f"cylinder {{ y*{clearance},y*{top},{radius} {paint} }}")
    elif build == "box":
        side = 0.76 * radius
        parts.append(f"box {{ <{-side},{clearance},{-side}>,<{side},{top},{side}> {paint} }}")
    else:
        # A frame has no bottom plate, so the floor shows right under it.
        decks = (clearance, 2 * wheel + 0.004, top) if build == "plates" else (2 * wheel + 0.004, top)
        parts += [f"cylinder {{ y*{deck},y*{deck + 0.003},{radius} {paint} }}" for deck in decks]
        for _ in range(3):
            (x, z), inside = rng.uniform(-0.04, 0.04, 2), _paint(rng.choice([*GREYS, *HUES]), rng)
            parts.append(f"box {{ <-0.02,0,-0.015>,<0.02,0.025,0.015> translate <{x},{2 * wheel},{z}> {inside} }}")
    if rng.random() < 0.7:
        parts.append(f"cylinder {{ y*{top},y*{top + 0.03},0.015 }} cone {{ y*0.16,0,y*0.18,0.03 {dark} }}")
    return " ".join(parts)


def moment(rng, count):
    """Return a shot from anywhere on the field, and up to `count` robots within 1.3 m, some against a wall."""
    x, y, heading = rng.uniform((-0.95, -0.75, 0), (0.95, 0.75, 360)).round(3).tolist()
    places, robots, balls = [(x, y)], [], ()
    while len(places) < count + 2:
        distance, bearing = rng.uniform((0.2, 0), (1.3, 360)).round(3).tolist()
        way = math.radians(heading + bearing)
        place = x + distance * math.cos(way), y + distance * math.sin(way)
        in_goal = abs(place[0]) > 0.98 and abs(place[1]) < 0.41
        if in_goal or abs(place[0]) > 1.12 or abs(place[1]) > 0.82 or min(math.dist(place, p) for p in places) < 0.19:
            continue
        places.append(place)
        if len(robots) == count:
            balls = ((bearing, distance),)
            break
        colour, build, radius = rng.choice([*GREYS, *HUES]), rng.choice(BUILDS), rng.uniform(0.08, 0.095)
        solid = _solid(build, colour, radius, rng)
        placed = f"union {{ {solid} rotate y*{rng.uniform(0, 360)} translate {at(bearing, distance, 0)} }}"
        robots.append(Robot(bearing, distance, radius, str(colour), str(build), placed))
    solids = tuple(robot.solid for robot in robots)
    return Shot((x, y, heading), balls, light=round(rng.uniform(0.6, 1.4), 2), solids=solids), robots


def played(folder, rig, seed, count):
    """Return photos of random moments, each with its shot and its robots. One in four has no robot."""
    rng = np.random.default_rng(seed)
    moments = [moment(rng, 3 if number % 4 else 0) for number in range(count)]
    pictures = photos(folder, rig, [shot for shot, _ in moments])
    return [(picture, *pair) for picture, pair in zip(pictures, moments, strict=True)]


def calibrated_eye(folder, rig):
    """Calibrate as a team would: from the lines, with one click on the ball and on each goal."""
    profile = calibrated(folder, rig, np.random.default_rng(0)).profile
    colours, goal = profile.here.colours, Geometry(profile).pixel(0, 0.549, 0.03)
    for name, pose in {"yellow": (0.6, 0, 0), "blue": (-0.6, 0, 180)}.items():
        colours = learn_colours(photos(folder, rig, [Shot(pose)])[0], profile.mirror, {name: goal}, colours)
    return Eye(profile.with_here(colours=colours))


def _gap(robot, seen):
    way = math.radians(robot.bearing) - seen.bearing
    return math.hypot(robot.distance * math.cos(way) - seen.range, robot.distance * math.sin(way))


def _turn(robot, degrees):
    return abs(math.remainder(robot.bearing - degrees, 360))


def judge(robots, sightings):
    """Return each robot in clear view with its nearest sighting and the gap between them, and the false sightings.

    A robot is in clear view when no nearer one overlaps it. A sighting is false when no robot stands in its
    direction, within a third of its range or 0.2 m.
    """
    rows = []
    for robot in robots:
        nearer = (other for other in robots if other.distance < robot.distance)
        if all(_turn(robot, other.bearing) > robot.half_angle + other.half_angle for other in nearer):
            seen = min(sightings, key=lambda seen: _gap(robot, seen), default=None)
            rows.append((robot, seen, _gap(robot, seen) if seen else math.inf))
    return rows, [seen for seen in sightings if not any(is_of(robot, seen) for robot in robots)]


def is_of(robot, seen):
    aimed = _turn(robot, math.degrees(seen.bearing)) < robot.half_angle + 2
    return aimed and _gap(robot, seen) < max(0.2, robot.distance / 3)
